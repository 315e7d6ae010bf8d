//! A run of Stack: the round in play, and what earlier rounds earned.

use serde::{Deserialize, Serialize};

use super::{
    diff::{Advance, Diff, Round},
    moves::{Change, Move, Refusal},
    rule::Rule,
    scoring::Points,
    slabs::Slabs,
    solver,
};
use crate::{flat::Malformed, game::Moment};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    rule: Rule,
    slabs: Slabs,
    par: u32,
    /// The round's [`solver::lower_bound`] when it was dealt, which progress is measured against.
    disorder_dealt: u32,
    round_moves: u32,
    round_started_ms: u32,
    /// Counted from 1.
    round: u8,
    /// More than 1 in Tower mode.
    rounds: u8,
    banked: Points,
}

impl Board {
    pub fn new(rule: Rule, Round { slabs, par }: Round, rounds: u8) -> Self {
        Self {
            rule,
            disorder_dealt: solver::lower_bound(rule, &slabs),
            slabs,
            par,
            round_moves: 0,
            round_started_ms: 0,
            round: 1,
            rounds,
            banked: Points::default(),
        }
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn slabs(&self) -> &Slabs {
        &self.slabs
    }

    /// The par of the round in play.
    pub fn par(&self) -> u32 {
        self.par
    }

    pub fn round_moves(&self) -> u32 {
        self.round_moves
    }

    /// Counted from 1.
    pub fn round(&self) -> u8 {
        self.round
    }

    pub fn rounds(&self) -> u8 {
        self.rounds
    }

    pub fn is_won(&self) -> bool {
        self.slabs.is_sorted() && self.round >= self.rounds
    }

    /// The score of the rounds that are sorted.
    pub fn score(&self, at: Moment) -> u64 {
        if self.slabs.is_sorted() { self.live_score(at) } else { self.banked.total(at.was_paused) }
    }

    /// The score to show during play: what it would be if the round ended now, or at par if that
    /// is still to come.
    pub fn live_score(&self, at: Moment) -> u64 {
        self.banked.plus(self.round_points(self.round_moves, at)).total(at.was_paused)
    }

    /// Thousandths of the sorting that is done, over all rounds.
    pub fn progress(&self) -> u64 {
        let dealt = u64::from(self.disorder_dealt.max(1));
        let done = dealt.saturating_sub(solver::lower_bound(self.rule, &self.slabs).into());
        let rounds_done = u64::from(self.round.saturating_sub(1));
        ((rounds_done * 1_000 + done * 1_000 / dealt) / u64::from(self.rounds.max(1))).min(1_000)
    }

    pub fn play(&self, mv: Move) -> Result<Change, Refusal> {
        if self.slabs.is_sorted() {
            return Err(Refusal::AlreadySorted);
        }
        self.rule.decide(self.slabs.widths().len(), mv)
    }

    pub fn patch(&mut self, diff: &Diff) -> Result<(), Malformed> {
        self.slabs.apply(diff.change)?;
        self.round_moves += 1;
        if let Some(Advance { points, clock_ms, next }) = &diff.advance {
            *self = Self {
                round: self.round.saturating_add(1),
                round_started_ms: *clock_ms,
                banked: self.banked.plus(*points),
                ..Self::new(self.rule, next.clone(), self.rounds)
            };
        }
        Ok(())
    }

    pub fn legal_moves(&self) -> impl Iterator<Item = Move> {
        let size = self.slabs.size();
        let moves = (0..size).flat_map(move |from| (0..size).map(move |to| Move { from, to }));
        moves.filter(|&mv| self.play(mv).is_ok())
    }

    /// The step to the next of the `later` rounds, if `change` sorts this one.
    pub(super) fn advance(&self, change: Change, later: &[Round], at: Moment) -> Option<Advance> {
        let next = later.get(usize::from(self.round.checked_sub(1)?))?;
        let mut slabs = self.slabs.clone();
        slabs.apply(change).ok()?;
        slabs.is_sorted().then(|| Advance {
            points: self.round_points(self.round_moves + 1, at),
            clock_ms: at.clock_ms.try_into().unwrap_or(u32::MAX),
            next: next.clone(),
        })
    }

    fn round_points(&self, moves: u32, at: Moment) -> Points {
        let elapsed_ms = at.clock_ms.saturating_sub(self.round_started_ms.into());
        Points::of_round(self.slabs.size(), self.par, moves, elapsed_ms)
    }
}

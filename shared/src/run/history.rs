//! Earlier boards, kept as one board and the diffs since, which is far smaller than the boards.

use super::action::Hint;
use crate::{
    flat::{Ints, Malformed},
    game::{Advice, AnyBoard, Terms, Undo},
};

/// An undo patches at most this many moves again, so that a long log is read in linear time.
const MOVES_PER_MILESTONE: usize = 64;

#[derive(Debug, Clone)]
pub(super) struct History {
    /// The earliest board that the player can go back to.
    pub base: Box<dyn AnyBoard>,
    /// The moves that lead from `base` to the present board.
    pub trail: Vec<Ints>,
    /// The board after each [`MOVES_PER_MILESTONE`] moves, as far as an undo has needed them.
    milestones: Vec<Box<dyn AnyBoard>>,
}

impl PartialEq for History {
    fn eq(&self, other: &Self) -> bool {
        *self.base == *other.base && self.trail == other.trail
    }
}

impl History {
    pub fn new(base: Box<dyn AnyBoard>, trail: Vec<Ints>) -> Self {
        Self { base, trail, milestones: Vec::new() }
    }

    /// `None` where the terms never lead back.
    pub fn begin(board: &dyn AnyBoard, terms: &Terms) -> Option<Self> {
        let is_needed = terms.undo != Undo::Never || terms.restarts > 0;
        is_needed.then(|| Self::new(board.boxed(), Vec::new()))
    }

    pub fn record(&mut self, diff: &Ints, terms: &Terms) -> Result<(), Malformed> {
        let keeps_every_move = terms.undo == Undo::AllMoves || terms.restarts > 0;
        if !keeps_every_move && let Some(previous) = self.trail.pop() {
            self.patch_base(&previous)?;
        }
        self.trail.push(diff.clone());
        Ok(())
    }

    pub fn patch_base(&mut self, diff: &[u32]) -> Result<(), Malformed> {
        self.milestones.clear();
        self.base.patch(diff)
    }

    /// Forgets all but the first `moves` moves and returns the board that they lead to.
    pub fn rewind_to(&mut self, moves: usize) -> Result<Box<dyn AnyBoard>, Malformed> {
        let passed = moves / MOVES_PER_MILESTONE;
        self.milestones.truncate(passed);
        for number in self.milestones.len() + 1..=passed {
            self.milestones.push(self.board_after(number * MOVES_PER_MILESTONE)?);
        }
        let board = self.board_after(moves)?;
        self.trail.truncate(moves);
        Ok(board)
    }

    /// The way out of a lost position. Every board before a solvable one is solvable too, so
    /// the last of them is found by bisection.
    pub fn way_back(&self) -> Option<Hint> {
        let mut solvable = 0;
        let mut lost = self.trail.len();
        while lost - solvable > 1 {
            let middle = solvable + (lost - solvable) / 2;
            match self.board_after(middle).ok()?.advise() {
                Advice::Line { .. } => solvable = middle,
                Advice::Lost | Advice::Unknown => lost = middle,
            }
        }
        let times = (self.trail.len() - solvable) as u32;
        (times > 0).then_some(Hint::Undo { times })
    }

    fn board_after(&self, moves: usize) -> Result<Box<dyn AnyBoard>, Malformed> {
        let passed = self.milestones.len().min(moves / MOVES_PER_MILESTONE);
        let mut board = self.milestones[..passed].last().unwrap_or(&self.base).clone();
        let mut since = self.trail.iter().take(moves).skip(passed * MOVES_PER_MILESTONE);
        since.try_for_each(|diff| board.patch(diff))?;
        Ok(board)
    }
}

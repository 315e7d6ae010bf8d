//! Chooses the ghosts of a heat on the daily, if it will have empty lanes.

use parlor_shared::{day::Timestamp, protocol::RunKind};

use super::{
    LANES, SHORTEST_COUNTDOWN_MS,
    store::{self, Roster},
};
use crate::{
    features::{leaderboards::LeaderboardKey, play::OpenRun, runs::Seat},
    platform::{error::Result, node::Node, population::Population},
};

pub struct GhostChoice {
    heat: String,
    leaderboard: LeaderboardKey,
    /// It ends at the start, since ghosts never come into a race that has begun.
    due: std::ops::Range<Timestamp>,
    is_made: bool,
}

impl GhostChoice {
    /// `None` unless the run is in a public heat on the daily.
    pub fn of(population: Population, seat: &Seat, run: &OpenRun) -> Option<Self> {
        let info = &run.info;
        let is_public = !seat.is_private() && !seat.is_against_a_replay();
        let day = info.day.filter(|_| info.kind == RunKind::Daily && is_public)?;
        // Later heats are a crowd's, and all but one of them will be full when the gate closes.
        let gate_closes_at = info.starts_at - SHORTEST_COUNTDOWN_MS;
        let due_at = if seat.is_in_first_heat() { 0 } else { gate_closes_at };
        Some(Self {
            heat: seat.heat.clone(),
            leaderboard: LeaderboardKey { population, game: info.game.clone(), name: day.into() },
            due: due_at..info.starts_at,
            is_made: false,
        })
    }

    pub fn is_due(&self, node: &Node) -> bool {
        !self.is_made && self.due.contains(&node.clock.now())
    }

    /// Returns whether it has stored any. Racers fill lanes from the first, so the friends of the
    /// first racer get the last.
    pub async fn make_if_due(&mut self, node: &Node, roster: &Roster) -> Result<bool> {
        self.is_made |= roster.racers.len() == LANES as usize || !roster.ghosts.is_empty();
        let first = roster.racers.iter().min_by_key(|racer| racer.lane);
        let Some(first) = first.filter(|_| self.is_due(node)) else { return Ok(false) };
        let [mut runs, others] =
            store::ghost_candidates(&node.db, &self.leaderboard, first.player.id, LANES - 1)
                .await?;
        for run in others {
            if !runs.contains(&run) {
                runs.push(run);
            }
        }
        let has_ghosts = !runs.is_empty();
        if has_ghosts {
            let lanes = (1..LANES).rev().zip(runs).collect();
            store::add_ghosts(&node.db, &self.heat, lanes, node.clock.now()).await?;
        }
        self.is_made = true;
        Ok(has_ghosts)
    }
}

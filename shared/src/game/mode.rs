//! Ways to play a game, and the deals made for them.

use serde::{Deserialize, Serialize};

use super::{Document, terms::Terms};
use crate::{day::Day, rng::Seed};

/// The mode of dailies and races.
pub const DAILY: &str = "daily";

/// Begins the mode of a race with a size or time limit of its own, such as `race-easy`.
const RACED: &str = "race-";

pub fn race_mode(dealt: &str) -> String {
    [RACED, dealt].concat()
}

/// The mode that a race was dealt in; `None` for a mode of free play.
pub fn dealt_mode(mode: &str) -> Option<&str> {
    if mode == DAILY { Some(DAILY) } else { mode.strip_prefix(RACED) }
}

/// One way to play a game. A player has one open run and one personal best per mode.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mode {
    /// Lower-case letters, digits and hyphens. A mode with a setup adds the setup's fingerprint.
    pub name: String,
    pub terms: Terms,
    /// Whether personal bests in this mode form a leaderboard.
    pub has_leaderboard: bool,
    /// A mode in which the player must first hold a personal best, such as the level before.
    pub requires: Option<String>,
}

impl Mode {
    pub fn new(name: &str, terms: Terms) -> Self {
        Self { name: name.to_owned(), terms, has_leaderboard: false, requires: None }
    }

    pub fn with_leaderboard(self) -> Self {
        Self { has_leaderboard: true, ..self }
    }
}

/// What to deal.
#[derive(Debug, Clone, Copy)]
pub struct DealRequest<'a> {
    pub mode: &'a str,
    pub setup: Option<&'a Document>,
    pub seed: Seed,
    /// For dailies whose rules change by the day.
    pub day: Day,
}

impl<'a> DealRequest<'a> {
    /// An order for a mode that has no setup and does not depend on the day.
    pub fn plain(mode: &'a str, seed: Seed) -> Self {
        Self { mode, setup: None, seed, day: Day::containing(0) }
    }
}

/// A starting position and whatever is hidden, as it is stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Deal {
    pub rules_version: u32,
    pub terms: Terms,
    pub board: Document,
    pub secret: Document,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DealError {
    #[error("this game has no such mode")]
    NoSuchMode,
    #[error("{0}")]
    BadSetup(String),
    #[error("this board cannot be solved")]
    Unsolvable,
    #[error("the solver ran out of budget before it found a solution")]
    OverBudget,
}

/// A steady opponent for those who race alone: equal steps from no progress to `goal`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pace {
    pub goal: u64,
    pub steps: u64,
    pub step_ms: u64,
}

impl Pace {
    pub fn finish_ms(&self) -> u64 {
        self.steps * self.step_ms
    }

    pub fn progress_at(&self, clock_ms: u64) -> u64 {
        let taken = (clock_ms / self.step_ms.max(1)).min(self.steps);
        self.goal * taken / self.steps.max(1)
    }
}

//! Dailies, leaderboards and where a player stands in a game.

use serde::{Deserialize, Serialize};

use crate::{
    day::{Day, Timestamp},
    game::{Document, Outcome},
    protocol::model::{Review, RunId, RunInfo, Standing},
};

/// Today's dailies, as they stand for the player. It holds nothing of the deals.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Dailies {
    pub day: Day,
    pub now: Timestamp,
    pub next_at: Timestamp,
    /// There are no dailies before this day.
    pub first_day: Day,
    pub games: Vec<Daily>,
    /// Days in a row with a finished daily, up to today or yesterday.
    pub streak: u32,
    /// Those of the last seven days that had a finished daily, oldest first.
    pub recent_days: Vec<Day>,
    /// How many people had a run on show a moment ago.
    #[serde(default)]
    pub playing: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Daily {
    pub game: String,
    pub attempt: Attempt,
    /// How many players are on the day's leaderboard; `None` if it cannot be reached.
    pub finishers: Option<u64>,
    pub rank: Option<u64>,
    /// The player's unfinished public race, which `race` would continue. It may be unranked, or
    /// on the day before.
    pub open_race: Option<RunId>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Attempt {
    Unused,
    Running {
        run: RunId,
    },
    Finished {
        run: RunId,
        outcome: Outcome,
        /// Set while the result is kept off the leaderboards.
        review: Option<Review>,
    },
    /// Traded for a look at another player's board.
    GivenUp,
    #[serde(other)]
    Other,
}

/// Where the player stands in one game.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Record {
    /// The balance, which all games share.
    pub coins: u64,
    /// The personal best in each mode that has one.
    pub bests: Vec<Best>,
    /// Unfinished runs, newest first.
    pub open: Vec<RunInfo>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Best {
    pub mode: String,
    pub outcome: Outcome,
    pub run: RunId,
}

/// One page of a leaderboard.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Leaderboard {
    /// Its name, with the date in place of `today`.
    #[serde(default)]
    pub board: String,
    pub total: u64,
    pub rows: Vec<Standing>,
    /// The player's own row and two on each side; empty if they are not on it.
    pub neighbours: Vec<Standing>,
    /// The live rankings cannot be reached, so the newest results may be missing.
    pub stale: bool,
}

/// A player's own board, as `start` would take it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Puzzle {
    pub game: String,
    pub mode: String,
    /// The board, in its game's form.
    pub setup: Document,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Solution {
    /// `None` if the solver ran out of budget.
    pub solvable: Option<bool>,
    /// Whether the moves are proven shortest.
    pub optimal: bool,
    /// The game's moves in flat form.
    #[cfg_attr(feature = "schema", schemars(with = "Vec<Vec<u32>>"))]
    pub moves: Vec<crate::flat::Ints>,
}

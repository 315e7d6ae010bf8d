//! What a player has played.

use serde::{Deserialize, Serialize};

use super::{people::Relationship, playing::Best};
use crate::{
    day::{Day, Timestamp},
    game::Outcome,
    protocol::model::{Player, RunId, RunInfo, RunResult},
};

/// Finished runs, newest first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RunPage {
    pub runs: Vec<FinishedRun>,
    /// Pass as `before` for the next page.
    pub next: Option<RunId>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FinishedRun {
    pub run: RunInfo,
    pub result: RunResult,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Profile {
    pub player: Player,
    pub tie: Relationship,
    pub created_at: Timestamp,
    pub today: Day,
    /// Days in a row with a finished daily, up to today or yesterday.
    pub streak: u32,
    pub longest_streak: u32,
    /// The days of the last year that count for the streak, oldest first.
    pub days: Vec<Day>,
    pub games: Vec<GameProfile>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GameProfile {
    pub game: String,
    /// The best in each mode that has a leaderboard.
    pub bests: Vec<Best>,
    /// How many other modes have a best, such as levels won.
    pub other_bests: u32,
    /// The last thirty ranked attempts, oldest first.
    pub dailies: Vec<DayResult>,
    /// Those of the last twelve weeks that have a ranked result, oldest first.
    #[serde(default)]
    pub weeks: Vec<WeekResult>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct WeekResult {
    pub monday: Day,
    /// The middle one of its results, or the better of two.
    pub typical: Outcome,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DayResult {
    pub day: Day,
    pub run: RunId,
    pub outcome: Outcome,
}

/// Past dailies, newest first. It holds nothing of the deals.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Archive {
    pub days: Vec<ArchiveDay>,
    /// Pass as `before` for the next page.
    pub next: Option<Day>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ArchiveDay {
    pub day: Day,
    /// For each game that the player has played: the ranked attempt, or else the best practice.
    pub played: Vec<FinishedRun>,
}

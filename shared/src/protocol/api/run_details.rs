//! What became of a run, for whoever must answer a player who misses a result. It holds no board.

use serde::{Deserialize, Serialize};

use crate::{
    day::Timestamp,
    protocol::model::{Player, RunInfo, RunResult},
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RunDetails {
    pub player: Player,
    pub run: RunInfo,
    /// When its time runs out, or ran out.
    pub deadline: Option<Timestamp>,
    pub last_move: Option<SavedMove>,
    /// A score, or thousandths of the work done.
    pub progress: u64,
    /// `None` while it is open.
    pub result: Option<RunResult>,
    pub ranking: Ranking,
}

/// The last that reached the database.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SavedMove {
    /// Among the run's moves, from 1, counting those that were undone.
    pub number: u32,
    pub seq: u32,
    pub at: Timestamp,
}

/// Why a run is, or is not, on a leaderboard.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::EnumIter, strum::IntoStaticStr,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Ranking {
    Ranked,
    /// It counts, but the player has a better result there.
    Outdone,
    /// It is open, and can still be ranked.
    Unfinished,
    /// It ended without a result that has a place, such as an unsolved board.
    NoPlace,
    Assisted,
    Held,
    Struck,
    Banned,
    /// The player traded their rank for a look at another's board.
    GivenUp,
    /// A race that was not the player's ranked attempt at a daily.
    UnrankedRace,
    Practice,
    Offline,
    NoLeaderboard,
    /// The load tester's bots have leaderboards of their own.
    Bot,
    /// A reason from a later release.
    #[serde(other)]
    Other,
}

//! Reports, and what moderators see of players and results, under `/admin`.

use serde::{Deserialize, Serialize};

use crate::{
    day::Timestamp,
    protocol::{
        model::{Player, PlayerId, RunId, RunInfo, RunResult},
        site::Role,
    },
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PlayerSummary {
    pub player: Player,
    pub created_at: Timestamp,
    pub is_banned: bool,
    /// How many players have reported their name.
    pub reports: u32,
    /// A name that was reported, if the player has changed it since.
    pub reported_as: Option<String>,
    pub role: Option<Role>,
    /// The name that a moderator has replaced. While it is set, the present one is locked.
    pub replaced_name: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewName {
    /// Without one, a name is generated.
    pub name: Option<String>,
}

/// A finished run with its player.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PlayerRun {
    pub player: Player,
    pub run: RunInfo,
    pub result: RunResult,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Report {
    pub player: PlayerId,
    /// A result of theirs on a leaderboard. Without it, their name is reported.
    pub run: Option<RunId>,
}

/// How much waits for a moderator.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Queue {
    pub names: u32,
    pub results: u32,
    pub held_runs: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct BarredWord {
    pub word: String,
}

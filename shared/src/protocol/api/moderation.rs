//! What the operator sees, under `/admin`.

use serde::{Deserialize, Serialize};

use crate::{
    day::Timestamp,
    protocol::model::{Player, RunInfo, RunResult},
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PlayerSummary {
    pub player: Player,
    pub created_at: Timestamp,
    pub is_banned: bool,
    /// How many players have reported the present name.
    pub reports: u32,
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

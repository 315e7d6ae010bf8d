//! Requests about other players.

use serde::{Deserialize, Serialize};

use crate::protocol::model::{Player, PlayerId};

/// What one player is to the one who asks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Relationship {
    Own,
    Friend,
    /// They have asked, and wait for an answer.
    Asking,
    /// They have been asked.
    Asked,
    /// They are blocked by the one who asks.
    Blocked,
    #[serde(other)]
    Stranger,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FriendCodeOwner {
    pub player: Player,
    pub tie: Relationship,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PlayerRef {
    pub player: PlayerId,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Block {
    /// The name to list a stranger under, since a block does not look it up.
    pub name: Option<String>,
}

//! Friends and watchers.

use serde::{Deserialize, Serialize};

use super::model::{Player, RunKind};

/// All that a watcher can say.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::EnumIter, strum::IntoStaticStr,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cheer {
    Clap,
    Fire,
    Heart,
    Star,
    Wow,
    /// A cheer from a later release.
    #[serde(other)]
    Other,
}

/// A player's friends, and all that waits for their answer.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FriendList {
    /// Whoever has this code can ask to be the player's friend, at `/friend/<code>`.
    pub friend_code: String,
    pub friends: Vec<Friend>,
    /// Those who have asked to be friends.
    pub asking: Vec<Player>,
    /// Those whom the player has asked.
    pub asked: Vec<Player>,
    /// Each under the name that they were blocked by, which is empty if none was known.
    pub blocked: Vec<Player>,
    pub invitations: Vec<Invitation>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Friend {
    pub player: Player,
    /// False if their audience is nobody.
    pub can_watch: bool,
    /// Known only over the socket.
    pub is_online: bool,
    /// What they have open, if they can be watched. Known only over the socket.
    pub playing: Option<Activity>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Activity {
    pub game: String,
    pub mode: String,
    pub kind: RunKind,
}

/// A friend's call to a private race.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Invitation {
    pub code: String,
    pub game: String,
    pub from: Player,
}

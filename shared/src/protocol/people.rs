//! Friends, watchers and private races.

use serde::{Deserialize, Serialize};

use super::model::{Player, PlayerId, RunId, RunKind};
use crate::{
    day::{Day, Timestamp},
    game::Outcome,
};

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

/// A private race, in its present round.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Lobby {
    /// Whoever has this code can join, at `/race/<code>`.
    pub code: String,
    pub game: String,
    /// Whether the round is on the daily, as each racer's ranked attempt.
    pub is_daily: bool,
    /// From 1; each rematch adds one.
    pub round: u32,
    /// Set once the round is called. From then on, `enter_race` takes a lane.
    pub starts_at: Option<Timestamp>,
    /// The earliest arrival who is present, and so may call the start.
    pub host: Option<PlayerId>,
    /// In order of arrival: those who are present or have a run in this round.
    pub racers: Vec<Entrant>,
    /// The day whose daily, or whose rule, the round is on.
    pub day: Day,
    /// The host has kept most racers waiting for a minute, so any who is ready may call the start.
    pub is_overdue: bool,
    /// Those who had a run in the round before, of whom some may still be racing.
    pub last_round: Vec<Entrant>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Entrant {
    pub player: Player,
    pub is_present: bool,
    pub is_ready: bool,
    /// Their run in this round, once they have taken a lane.
    pub run: Option<RunId>,
    pub outcome: Option<Outcome>,
    /// They take no place: they had seen the deal, or their result is held or struck.
    pub unplaced: bool,
}

//! The things that messages speak of.

use serde::{Deserialize, Serialize};

use super::site::Role;
use crate::{
    day::{Day, Timestamp},
    game::Outcome,
};

macro_rules! id {
    ($name:ident) => {
        #[derive(
            Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
        )]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        pub struct $name(pub i64);

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

id!(ClubId);
id!(PlayerId);
id!(RunId);

/// A player as others see them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Player {
    pub id: PlayerId,
    pub name: String,
}

/// A player as they see themselves.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Me {
    pub id: PlayerId,
    pub name: String,
    /// While the audience is `link`, whoever has this code can watch, at `/watch/<code>`.
    pub watch_code: String,
    pub audience: Audience,
    #[serde(default)]
    pub role: Option<Role>,
    /// False if they have never joined a club, or asked to.
    #[serde(default)]
    pub has_clubs: bool,
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum RunKind {
    /// A deal of the player's own, in any mode but the daily.
    Free,
    /// The day's one ranked attempt, raced in a heat.
    Daily,
    /// An unranked heat: on a fresh deal, or against a replay.
    Race,
    /// A daily played again, unranked.
    Practice,
    /// Dealt or played to its end on the player's device, and so never ranked.
    Offline,
    /// A kind from a later release.
    #[serde(other)]
    Other,
}

/// What never changes about a run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RunInfo {
    pub id: RunId,
    pub game: String,
    pub mode: String,
    pub kind: RunKind,
    /// The day whose daily is played, also if the player brought it as a board of their own.
    pub day: Option<Day>,
    /// When the run's clock starts. The times of its actions count from here.
    pub starts_at: Timestamp,
    pub rules_version: u32,
}

/// A finished run's result, as it was stored.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RunResult {
    pub outcome: Outcome,
    pub ended_at: Timestamp,
    /// The leaderboard that the run counted for: a day, or a mode's name.
    pub leaderboard: Option<String>,
    /// Whether it became the player's best on its daily or in its mode.
    pub is_best: bool,
    pub coins_paid: u32,
    /// Set while the result is kept off the leaderboards.
    #[serde(default)]
    pub review: Option<Review>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Review {
    /// It was too fast for a person, and waits for the operator.
    Held,
    /// The operator has taken it off.
    #[serde(other)]
    Struck,
}

/// One racer in a heat.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lane {
    /// From 0, in order of arrival.
    pub number: u32,
    /// `None` is the pace-setter, which is not a person and must be labelled so.
    pub player: Option<Player>,
    /// A score, or thousandths of the work done, by game.
    pub progress: u64,
    /// Set once the racer has finished. Places follow `merit.rank_key`.
    pub outcome: Option<Outcome>,
    /// The lane plays back an earlier run of `player`, and must be labelled so.
    pub ghost: bool,
    /// The racer takes no place: they had seen the deal, or their result is held or struck.
    pub unplaced: bool,
}

/// One row of a leaderboard.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Standing {
    /// From 1. Equal results are ordered by player id, so no two rows share a rank.
    pub rank: u64,
    pub player: Player,
    /// On a week's board, that of the player's latest daily in it.
    pub outcome: Outcome,
    pub run: RunId,
    /// Set on a week's board.
    pub points: Option<u32>,
}

/// Who may watch a player, and see their replays.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Audience {
    /// Friends; and in a private race, its other racers.
    #[default]
    Friends,
    /// Those, and anyone who has the player's `watch_code`.
    Link,
    Nobody,
}

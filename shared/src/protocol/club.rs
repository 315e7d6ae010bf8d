//! A club's page.

use serde::{Deserialize, Serialize};

use super::{
    model::{ClubId, Player, RunId},
    race::RaceSummary,
};
use crate::day::Day;

/// From the least say to the most.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ClubRole {
    Barred,
    /// Waits for a host's approval.
    Asking,
    Member,
    Host,
    Owner,
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Period {
    Week,
    Month,
}

impl Period {
    /// The first day of the week or month that has this day.
    pub fn start(self, day: Day) -> Day {
        match self {
            Self::Week => day.monday(),
            Self::Month => day.plus(1 - i32::from(day.of_month())),
        }
    }

    /// The first day of the one after it.
    pub fn end(self, day: Day) -> Day {
        self.start(self.start(day).plus(if self == Self::Week { 7 } else { 31 }))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ClubPage {
    pub id: ClubId,
    pub name: String,
    /// Whoever has it can join, or ask to, at `/club/<code>`.
    pub code: String,
    pub needs_approval: bool,
    pub day: Day,
    /// The order of each member's `today`, `week` and `month`.
    pub games: Vec<String>,
    /// In order of joining. Only hosts get those who are asking or barred.
    pub members: Vec<ClubMember>,
    /// The latest first.
    pub champions: Vec<Champion>,
    /// Its latest tournaments, newest first.
    pub races: Vec<RaceSummary>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ClubMember {
    /// With the name that they have in the club.
    pub player: Player,
    pub role: ClubRole,
    /// Whether they let the club watch them and see their replays.
    pub may_watch: bool,
    /// The game that they have open, if they may be watched. Known only over the socket.
    pub playing: Option<String>,
    pub today: Vec<Option<ClubResult>>,
    /// Points: one for each daily that they finished, and one for each member whom they beat on it.
    pub week: Vec<u32>,
    pub month: Vec<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ClubResult {
    pub run: RunId,
    /// Within the club, from 1. Equal results share it.
    pub place: u32,
    pub score: Option<u64>,
    pub race_time_ms: Option<u64>,
}

/// Who had the most points over all games. A tie makes several.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Champion {
    pub period: Period,
    pub first_day: Day,
    pub player: Player,
    pub points: u32,
}

//! Making and running a private race.

use serde::{Deserialize, Serialize};

use crate::{
    day::Timestamp,
    game::Document,
    protocol::{ClubId, Lobby, Pacing, Player, RoundResult},
};

/// With only `game`, it is a race that plays on by rematches.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct RaceRequest {
    /// The game of its first round, if `rounds` is empty.
    pub game: Option<String>,
    /// With `game`: race today's daily, as each racer's ranked attempt, in place of a fresh deal.
    pub is_daily: bool,
    /// Up to 20.
    pub rounds: Vec<RoundPlan>,
    /// Whether more rounds follow those. By default they do only if `rounds` is empty.
    pub plays_on: Option<bool>,
    pub pacing: Pacing,
    /// Between rounds that follow by themselves: from 5 seconds to 10 minutes, and 30 seconds by default.
    pub break_ms: Option<u32>,
    /// When its first round starts, within 28 days.
    pub starts_at: Option<Timestamp>,
    pub title: Option<String>,
    /// A club of which its maker is a host.
    pub club: Option<ClubId>,
    /// Whether a newcomer must give a name before `join_lobby`.
    pub asks_names: bool,
    /// Whether its maker races too. By default they do.
    pub host_plays: Option<bool>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RoundPlan {
    pub game: String,
    /// The size or difficulty, as a mode of free play. By default the round is like the daily.
    pub mode: Option<String>,
    /// The host's own board or rules, for a mode that takes them.
    pub setup: Option<Document>,
    /// From 10 seconds to 30 minutes. By default it is the daily's.
    pub limit_ms: Option<u32>,
    /// The daily itself, which takes no `mode`.
    #[serde(default)]
    pub is_daily: bool,
}

/// What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct RaceChange {
    pub is_locked: Option<bool>,
    /// Whether the big screen shows boards while they could spoil a racer.
    pub shows_boards: Option<bool>,
    /// Between `host` and `auto`. A break that is under way stops, or begins again.
    pub pacing: Option<Pacing>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Entering {
    /// For this race only.
    pub name: String,
}

/// What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct EntrantChange {
    /// The entrant cannot change it back.
    pub name: Option<String>,
    pub is_removed: Option<bool>,
    /// A host says this of themselves.
    pub plays: Option<bool>,
}

/// An entrant as a host sees them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct EntrantRow {
    pub player: Player,
    pub is_present: bool,
    pub is_removed: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RaceResults {
    /// With no racers, and the whole table.
    pub lobby: Lobby,
    /// Those that are scored.
    pub rounds: Vec<RoundSummary>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RoundSummary {
    pub round: u32,
    pub game: String,
    pub mode: String,
    pub is_daily: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RoundResults {
    /// In order of place.
    pub results: Vec<RoundResult>,
}

//! A private race, which has rounds: its lobby, its table and its big screen.

use serde::{Deserialize, Serialize};

use super::model::{ClubId, Player, PlayerId, RunId};
use crate::{
    day::{Day, Timestamp},
    game::Outcome,
};

pub const MAX_ENTRANTS: u32 = 1_000;
/// That are planned beforehand.
pub const MAX_ROUNDS: usize = 20;
/// A lobby with more entrants lists only its leaders and whoever reads it.
pub const MAX_LISTED_ENTRANTS: usize = 100;

/// What starts a round, besides a host.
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
pub enum Pacing {
    /// Everyone is ready.
    #[default]
    Ready,
    /// Nothing else.
    Host,
    /// Each round follows the one before, after a break.
    Auto,
}

/// A private race, in its present round.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Lobby {
    /// Whoever has this code can join, at `/race/<code>`.
    pub code: String,
    pub title: Option<String>,
    pub club: Option<ClubId>,
    pub pacing: Pacing,
    /// How many rounds it has; `None` if it plays on round by round.
    pub rounds: Option<u32>,
    /// How many of them the table adds up.
    pub scored: u32,
    /// Its last round has been played, or a host has ended it.
    pub is_over: bool,
    /// It takes no new entrants.
    pub is_locked: bool,
    /// A host has said that the racers cannot see the big screen.
    pub shows_boards: bool,
    /// Its maker and its club's hosts, who may change it.
    pub hosts: Vec<PlayerId>,
    /// The first of those who is present. If all must be ready, any earliest arrival stands in.
    pub host: Option<PlayerId>,

    /// From 1.
    pub round: u32,
    pub game: String,
    /// That of its runs: `daily`, or `race-` and the mode that it is dealt in.
    pub mode: String,
    pub limit_ms: u64,
    /// Whether the round is on the daily, as each racer's ranked attempt.
    pub is_daily: bool,
    /// The day whose daily, or whose rule, the round is on.
    pub day: Day,
    /// When a round that is not called yet will start by itself.
    pub planned_at: Option<Timestamp>,
    /// Set once the round is called. From then on, `enter_race` takes a lane.
    pub starts_at: Option<Timestamp>,
    /// Set if the round ends for all at once.
    pub ends_at: Option<Timestamp>,
    /// The host has kept most racers waiting, so any who is ready may call the start.
    pub is_overdue: bool,

    pub counts: Counts,
    /// In order of arrival: those who are present or have a run in this round.
    pub racers: Vec<Entrant>,
    /// Those who had a run in the round before, of whom some may still be racing.
    pub last_round: Vec<Entrant>,
    /// In order of place.
    pub table: Vec<TableRow>,
}

impl Lobby {
    pub fn is_tournament(&self) -> bool {
        is_tournament(self.pacing, self.rounds)
    }
}

/// Whether the server ends each round and keeps the results, so that no rematch is needed.
pub fn is_tournament(pacing: Pacing, rounds: Option<u32>) -> bool {
    pacing != Pacing::Ready || rounds.is_some()
}

/// Of all who play, also where the lists are cut short.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Counts {
    pub present: u32,
    pub ready: u32,
    pub racing: u32,
    pub finished: u32,
    /// The rows of the whole table.
    pub ranked: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Entrant {
    /// Under their name in this race.
    pub player: Player,
    /// False for a host who only runs the race.
    pub plays: bool,
    pub is_present: bool,
    pub is_ready: bool,
    /// Their run in this round, once they have taken a lane.
    pub run: Option<RunId>,
    pub outcome: Option<Outcome>,
    /// They take no place: they had seen the deal, or their result is held or struck.
    pub unplaced: bool,
}

/// One player's sum over the rounds that are scored.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TableRow {
    /// Those whom no round tells apart share one.
    pub place: u32,
    pub player: Player,
    pub points: u32,
    /// The points of the latest round.
    pub gained: u32,
    /// Their place before it, if they had one.
    pub last_place: Option<u32>,
}

/// How one racer did in a round that is scored.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RoundResult {
    /// `None` if they took none.
    pub place: Option<u32>,
    pub player: Player,
    pub points: u32,
    /// `None` if the round ended before their daily did.
    pub outcome: Option<Outcome>,
    /// Its replay opens with the race's code. `None` if there is none to show.
    pub run: Option<RunId>,
}

/// What a race's big screen shows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Screen {
    /// With no racers, and the top of the table.
    pub lobby: Lobby,
    /// The latest of those who are present, while the round is not under way.
    pub arrivals: Vec<Player>,
    /// In order of place. Of a crowd, the leaders and those about to finish.
    pub runners: Vec<Runner>,
    /// Of a crowd, everyone's progress, in order of arrival.
    pub field: Vec<u64>,
    /// Of the latest round that is scored, with its game.
    pub winner: Option<(String, RoundResult)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Runner {
    /// As things stand, from 1.
    pub place: u32,
    pub player: Player,
    pub progress: u64,
    pub outcome: Option<Outcome>,
}

/// A race as a club's page lists it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RaceSummary {
    pub code: String,
    pub title: Option<String>,
    /// When its first round started, or is planned to.
    pub starts_at: Option<Timestamp>,
    pub has_begun: bool,
    pub is_over: bool,
}

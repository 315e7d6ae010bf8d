//! A private race as it is stored, with one of its rounds.

use parlor_shared::{
    day::{Day, Timestamp},
    game::{AnyGame, DAILY, Terms},
    protocol::{self, ClubId, Pacing},
};

use crate::{
    features::runs::PRIVATE,
    platform::{error::Result, node::Node, population::Population, pubsub::Topic},
};

/// From the call of a round to its start.
pub const COUNTDOWN_MS: i64 = 5_000;
/// From when a race was made, or its last round was called. A tournament with results is kept.
pub const LIFETIME_MS: i64 = 24 * 60 * 60_000;
pub const LONGEST_LIMIT_MS: u32 = 30 * 60_000;

#[derive(Debug, Clone)]
pub struct PrivateRace {
    pub code: String,
    pub population: Population,
    pub title: Option<String>,
    pub club: Option<ClubId>,
    pub pacing: Pacing,
    /// `None` if it plays on.
    pub last_round: Option<u32>,
    pub break_ms: u32,
    pub asks_names: bool,
    pub is_locked: bool,
    pub shows_boards: bool,
    pub is_over: bool,
    pub scored_rounds: u32,
    /// The present one, unless another was asked for.
    pub round: Round,
}

#[derive(Debug, Clone, Default)]
pub struct Round {
    pub number: u32,
    pub game: String,
    pub mode: String,
    pub is_daily: bool,
    /// `None` is the daily's.
    pub limit_ms: Option<u32>,
    pub planned_at: Option<Timestamp>,
    pub starts_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
}

/// Says only that the private race has changed.
pub fn lobby_topic(code: &str) -> Topic<()> {
    Topic::new(format!("lobby:{code}"))
}

impl PrivateRace {
    pub fn is_tournament(&self) -> bool {
        protocol::is_tournament(self.pacing, self.last_round)
    }

    pub fn heat(&self) -> String {
        self.heat_of(self.round.number)
    }

    pub fn heat_of(&self, round: u32) -> String {
        format!("{PRIVATE}{}/{round}", self.code)
    }

    pub fn publish_change(&self, node: &Node) {
        node.pubsub.publish(&lobby_topic(&self.code), &());
    }
}

impl Round {
    pub fn game(&self, node: &Node) -> Result<&'static dyn AnyGame> {
        node.game(&self.game)
    }

    /// Those of the game's daily, with the round's own limit.
    pub fn terms(&self, node: &Node) -> Result<Terms> {
        let daily = self.game(node)?.mode(DAILY, None)?.terms;
        Ok(Terms { time_limit_ms: Some(self.limit_ms(node)?.into()), ..daily })
    }

    pub fn limit_ms(&self, node: &Node) -> Result<u32> {
        let of_daily = self.game(node)?.mode(DAILY, None)?.terms.time_limit_ms;
        Ok(self.limit_ms.or(of_daily.map(|ms| ms as u32)).unwrap_or(LONGEST_LIMIT_MS))
    }

    /// A daily is that of the moment of the call, since that is what the racers have agreed to.
    pub fn day(&self, node: &Node) -> Day {
        let before_start = if self.is_daily { COUNTDOWN_MS } else { 0 };
        let moment = self.starts_at.map_or(node.clock.now(), |at| at - before_start);
        node.site().calendar.day_at(moment)
    }

    pub fn has_ended(&self, now: Timestamp) -> bool {
        self.ends_at.is_some_and(|end| end <= now)
    }
}

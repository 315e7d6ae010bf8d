//! What a load test does, and what it takes to pass.

mod endpoint;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::endpoint::{Endpoint, Stream};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Scenario {
    /// Run after run of all three games; one bot in ten begins with the daily race
    Free,
    /// Everyone races the daily, and then heat after heat
    Daily,
    /// Midnight: as daily, but everyone presses "Race now" in the same moment
    Rush,
    /// Free play, with all the spectators on one player
    Crowd,
    /// Free play, with each bot dropping its socket about every 10 seconds
    Churn,
    /// Free play for 30 minutes with a new socket each minute; the server's memory must stay flat
    Soak,
    /// Free play with more and more players, to find the most that pass
    Ramp,
    /// One long run of Pour each, back and forth between two cups: the cost of a move alone
    Pour,
    /// Everyone enters one tournament and plays its rounds; the spectators follow its big screen
    Tournament,
}

impl Scenario {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Debug, Clone)]
pub struct Plan {
    pub scenario: Scenario,
    /// Bots are spread over these, and move on to the next when they reconnect.
    pub endpoints: Vec<Endpoint>,
    pub operator_token: String,
    pub players: u32,
    pub spectators: u32,
    /// Moves a second per player; 0 sends each as soon as the last is answered.
    pub rate: f64,
    pub duration: Duration,
    /// The start of `duration`, whose moves are checked but not timed.
    pub warm_up: Duration,
    pub reconnect_every: Option<Duration>,
    /// Whether the stored runs, results and ranks are checked at the end.
    pub audits: bool,
    /// In `daily` and `rush`, has every bot race this game once, and leave when its result shows.
    pub single_race: Option<&'static str>,
    pub thresholds: Thresholds,
}

/// Each time is a limit on the 99th percentile. A mismatch or a lost move always fails.
#[derive(Debug, Clone)]
pub struct Thresholds {
    pub latency: Duration,
    pub join: Option<Duration>,
    pub board: Option<Duration>,
    pub watch: Option<Duration>,
    pub standings: Option<Duration>,
    pub errors: u64,
    pub reconnects: Option<u64>,
    pub memory_growth_percent: Option<f64>,
}

impl Plan {
    /// The scenario as it is when nothing else is asked for.
    pub fn new(scenario: Scenario, endpoints: Vec<Endpoint>, operator_token: String) -> Self {
        let is_soak = scenario == Scenario::Soak;
        let races = matches!(scenario, Scenario::Daily | Scenario::Rush | Scenario::Tournament);
        Self {
            scenario,
            endpoints,
            operator_token,
            players: 100,
            spectators: if scenario == Scenario::Crowd { 1000 } else { 0 },
            rate: 1.0,
            duration: Duration::from_secs(match scenario {
                Scenario::Soak => 30 * 60,
                // A round of each game.
                Scenario::Tournament => 130,
                _ => 30,
            }),
            warm_up: Duration::ZERO,
            reconnect_every: match scenario {
                Scenario::Churn => Some(Duration::from_secs(10)),
                Scenario::Soak => Some(Duration::from_secs(60)),
                _ => None,
            },
            audits: true,
            single_race: None,
            thresholds: Thresholds {
                latency: Duration::from_millis(250),
                // No move is due while a race is being joined, so only this would show a stall there.
                join: races.then_some(Duration::from_secs(10)),
                board: None,
                watch: None,
                standings: None,
                errors: 0,
                reconnects: None,
                memory_growth_percent: is_soak.then_some(10.0),
            },
        }
    }

    pub(crate) fn bots(&self) -> u32 {
        self.players + self.spectators
    }

    /// Between one player's moves; `None` in a closed loop.
    pub(crate) fn interval(&self) -> Option<Duration> {
        (self.rate > 0.0).then(|| Duration::from_secs_f64(1.0 / self.rate))
    }
}

//! The result of a load test. As JSON, it holds all that is needed to merge it with others.

mod comparison;
mod diagnosis;
mod html;
mod limits;
mod merge;
mod nodes;
mod plot;
mod text;
mod timings;
mod verdict;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::{
    comparison::Comparison,
    limits::Limits,
    nodes::{BackEnds, NodeMoment, NodeReport, NodeState},
    timings::{Spread, Timings},
};
use crate::plan::Scenario;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Fail,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub verdict: Verdict,
    /// The thresholds that were missed.
    pub failures: Vec<String>,
    /// The likely cause of a failure, in a sentence.
    pub cause: Option<String>,
    /// What else went wrong on the server's side, also in a test that passed.
    #[serde(default)]
    pub findings: Vec<String>,
    pub label: Option<String>,
    /// A random one for each test that went into it.
    #[serde(default)]
    pub test_ids: Vec<String>,
    /// The same for all nodes on one database.
    pub installation: Option<String>,
    pub thresholds: Option<Limits>,
    /// One for each URL.
    #[serde(default)]
    pub nodes: Vec<NodeReport>,
    pub scenario: Scenario,
    pub players: u32,
    pub spectators: u32,
    pub rate: f64,
    /// When the first move was due, in seconds of Unix time.
    pub began_at: u64,
    pub seconds: f64,
    /// All that were confirmed.
    pub moves: u64,
    /// Moves that reached a spectator.
    pub moves_watched: u64,
    pub runs_finished: u64,
    /// Read back at the end, and found right.
    pub results_checked: u64,
    pub ranks_checked: u64,
    /// Of a tournament whose table is the bots' own sums.
    #[serde(default)]
    pub rounds_checked: u64,
    pub errors: u64,
    pub reconnects: u64,
    /// Diffs, boards, results and ranks that differed from the bots' own.
    pub mismatches: u64,
    /// Moves that were never answered, or were called saved and then missing.
    pub lost_moves: u64,
    /// From when a move was due until its answer, so that a stalled server cannot hide.
    pub latency_ms: Spread,
    /// From wanting a run, with a new socket if need be, until its board or countdown.
    pub join_ms: Spread,
    /// From when a move was due until a spectator had it.
    pub watch_ms: Spread,
    /// From a daily's result until it showed on the live leaderboard.
    pub standings_ms: Spread,
    /// From a race's start until its board arrived, with the clock running. Reports of release 0.1
    /// lack this and the next three.
    #[serde(default)]
    pub board_ms: Spread,
    /// Of the HTTP requests that a browser makes.
    #[serde(default)]
    pub http_ms: Spread,
    /// How often the bots made each request, apart from actions.
    #[serde(default)]
    pub requests: BTreeMap<String, u64>,
    /// In the messages that all sockets were sent.
    #[serde(default)]
    pub bytes_received: u64,
    pub generator: Generator,
    /// Each cause of an error, mismatch or lost move, and how often it was seen.
    pub problems: BTreeMap<String, u64>,
    pub timeline: Vec<Moment>,
    /// The steps of a ramp, in order. The rest of the report is of one of them.
    pub ramp: Vec<Step>,
}

/// How the load tester itself coped.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Generator {
    /// If so, the times say more about this machine than about the server.
    pub is_bottleneck: bool,
    /// How late it sent moves that nothing else held up.
    pub lag_ms: Spread,
    /// Of its threads' time, from 0 to 1.
    pub busy_share: f64,
}

/// The stretch of a test since the moment before.
#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// Of its end, counted from the first move.
    pub second: f64,
    pub moves_per_second: f64,
    pub p50_ms: f64,
    pub p99_ms: f64,
    pub faults: u64,
    /// Of all the nodes that were named, if they say.
    pub server_mib: Option<f64>,
    /// Of the busiest node's cores, from 0 to 1.
    pub server_busy_share: Option<f64>,
    /// The worst that any node said.
    pub back_ends: Option<BackEnds>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub players: u32,
    pub verdict: Verdict,
    pub failures: Vec<String>,
    pub cause: Option<String>,
    pub p99_ms: f64,
    pub is_generator_the_bottleneck: bool,
}

impl Step {
    pub(crate) fn not_run(players: u32, cause: &anyhow::Error) -> Self {
        let failures = vec![format!("it could not be run: {cause:#}")];
        Self {
            players,
            verdict: Verdict::Fail,
            failures,
            cause: None,
            p99_ms: 0.0,
            is_generator_the_bottleneck: false,
        }
    }

    pub(crate) fn of(report: &Report) -> Self {
        Self {
            players: report.players,
            verdict: report.verdict,
            failures: report.failures.clone(),
            cause: report.cause.clone(),
            p99_ms: report.latency_ms.p99,
            is_generator_the_bottleneck: report.generator.is_bottleneck,
        }
    }
}

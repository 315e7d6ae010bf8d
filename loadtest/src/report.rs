//! The result of a load test, as JSON and for people.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Fail,
}

/// From when a move was due until its answer, so that a stalled server cannot hide.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Latency {
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    pub verdict: Verdict,
    pub players: u32,
    pub spectators: u32,
    pub seconds: f64,
    /// All that were confirmed.
    pub moves: u64,
    /// Moves that reached a spectator.
    pub moves_watched: u64,
    pub runs_finished: u64,
    pub errors: u64,
    pub reconnects: u64,
    /// Diffs, boards and results that differed from a bot's own replica.
    pub mismatches: u64,
    /// Moves that were never answered, or were answered and then missing.
    pub lost_moves: u64,
    pub latency_ms: Latency,
    /// Why the test failed, and how often each cause was seen.
    pub problems: BTreeMap<String, u64>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { players, spectators, seconds, moves, moves_watched, runs_finished, .. } = self;
        let Self { errors, reconnects, mismatches, lost_moves, .. } = self;
        let Latency { p50, p99, max } = self.latency_ms;
        let verdict = if self.verdict == Verdict::Pass { "PASS" } else { "FAIL" };
        writeln!(f, "{verdict}: {players} players and {spectators} spectators for {seconds} s")?;
        writeln!(
            f,
            "  moves    {moves} confirmed, {moves_watched} watched, {runs_finished} runs finished"
        )?;
        writeln!(f, "  latency  p50 {p50:.2} ms, p99 {p99:.2} ms, max {max:.2} ms")?;
        write!(
            f,
            "  faults   {errors} errors, {mismatches} mismatches, {lost_moves} lost moves, {reconnects} reconnects"
        )?;
        self.problems.iter().try_for_each(|(problem, count)| write!(f, "\n  {count} × {problem}"))
    }
}

//! The thresholds that a test was held to, as its report states them.

use std::{fmt, time::Duration};

use serde::{Deserialize, Serialize};

use crate::plan::Thresholds;

/// Each time is a limit on the 99th percentile.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub latency_ms: f64,
    pub join_ms: Option<f64>,
    pub board_ms: Option<f64>,
    pub watch_ms: Option<f64>,
    pub standings_ms: Option<f64>,
    pub errors: u64,
    pub reconnects: Option<u64>,
    pub memory_growth_percent: Option<f64>,
}

impl Limits {
    pub(crate) fn of(thresholds: &Thresholds) -> Self {
        let millis = |time: Duration| time.as_micros() as f64 / 1000.0;
        Self {
            latency_ms: millis(thresholds.latency),
            join_ms: thresholds.join.map(millis),
            board_ms: thresholds.board.map(millis),
            watch_ms: thresholds.watch.map(millis),
            standings_ms: thresholds.standings.map(millis),
            errors: thresholds.errors,
            reconnects: thresholds.reconnects,
            memory_growth_percent: thresholds.memory_growth_percent,
        }
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = |what, limit: Option<f64>| limit.map(|ms| format!("{what} p99 under {ms} ms"));
        let limits = [
            time("move", Some(self.latency_ms)),
            time("join", self.join_ms),
            time("board", self.board_ms),
            time("watch", self.watch_ms),
            time("standings", self.standings_ms),
            Some(format!("{} errors", self.errors)),
            self.reconnects.map(|most| format!("{most} reconnects")),
            self.memory_growth_percent.map(|most| format!("{most}% more memory")),
        ];
        f.write_str(&Vec::from_iter(limits.into_iter().flatten()).join(", "))
    }
}

//! Whether a test passed, and whether its times can be trusted.

use super::{Generator, Moment, Report, Verdict, timings::Spread};
use crate::plan::Thresholds;

/// Below this, lag is the ordinary jitter of a machine.
const NOTABLE_LAG_MS: f64 = 20.0;
pub(super) const BUSIEST_SHARE: f64 = 0.9;
pub(super) const INTERRUPTED: &str = "the test was interrupted";

impl Generator {
    pub(crate) fn judged(lag_ms: Spread, busy_share: f64, latency_ms: &Spread) -> Self {
        let explains_the_latency = lag_ms.p99 >= NOTABLE_LAG_MS.max(latency_ms.p99 / 2.0);
        let is_bottleneck = explains_the_latency || busy_share >= BUSIEST_SHARE;
        Self { is_bottleneck, lag_ms, busy_share }
    }
}

impl Report {
    pub(crate) fn judged(self, limits: &Thresholds, was_cut_short: bool) -> Self {
        let mut failures = Vec::new();
        if was_cut_short {
            failures.push(INTERRUPTED.to_owned());
        }
        if self.latency_ms.count == 0 {
            failures.push("no move was timed".to_owned());
        }
        for (what, count, most) in [
            ("errors", self.errors, Some(limits.errors)),
            ("mismatches", self.mismatches, Some(0)),
            ("lost moves", self.lost_moves, Some(0)),
            ("reconnects", self.reconnects, limits.reconnects),
        ] {
            if let Some(most) = most.filter(|&most| count > most) {
                failures.push(format!("{what}: {count}, where {most} may be"));
            }
        }
        for (what, times, limit) in [
            ("move latency", &self.latency_ms, Some(limits.latency)),
            ("join time", &self.join_ms, limits.join),
            ("board delay", &self.board_ms, limits.board),
            ("watch delay", &self.watch_ms, limits.watch),
            ("standings delay", &self.standings_ms, limits.standings),
        ] {
            let Some(limit) = limit else { continue };
            if times.p99 >= limit.as_secs_f64() * 1000.0 {
                failures.push(format!("{what}: the p99 is {} ms, not under {limit:?}", times.p99));
            } else if times.count == 0 && self.latency_ms.count > 0 {
                failures.push(format!("{what}: it has a limit, but nothing was timed"));
            }
        }
        match (limits.memory_growth_percent, self.memory_growth_percent()) {
            (Some(_), None) => failures.push("memory: /metrics did not give it".to_owned()),
            (Some(most), Some(growth)) if growth > most => {
                failures.push(format!("memory: it grew by {growth:.1}%, where {most}% may be"));
            }
            _ => {}
        }
        let verdict = if failures.is_empty() { Verdict::Pass } else { Verdict::Fail };
        Self { verdict, failures, ..self }
    }

    /// The server's, from the second quarter of the test to the last. The first is its warm-up.
    pub fn memory_growth_percent(&self) -> Option<f64> {
        growth_percent(&self.timeline)
    }
}

fn growth_percent(timeline: &[Moment]) -> Option<f64> {
    let quarter = timeline.len() / 4;
    let median = |moments: &[Moment]| {
        let mut sizes: Vec<_> = moments.iter().filter_map(|moment| moment.server_mib).collect();
        sizes.sort_by(f64::total_cmp);
        sizes.get(sizes.len() / 2).copied()
    };
    let early = median(&timeline[quarter..2 * quarter])?;
    Some((median(&timeline[timeline.len() - quarter..])? / early - 1.0) * 100.0)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::report::timings::Timings;

    #[test]
    fn growth_leaves_out_the_warm_up_and_finds_a_leak() {
        let growth = |sizes: &[f64]| {
            let moment = Moment::default();
            let moments = sizes.iter().map(|&size| Moment { server_mib: Some(size), ..moment });
            growth_percent(&moments.collect::<Vec<_>>())
        };
        assert_eq!(growth(&[10.0, 80.0, 80.0, 80.0]), Some(0.0));
        assert_eq!(growth(&[60.0, 80.0, 100.0, 120.0]), Some(50.0));
        assert_eq!(growth(&[60.0, 80.0]), None);
    }

    #[test]
    fn the_generator_is_blamed_only_for_delays_of_its_own() {
        let taking = |millis| {
            let mut timings = Timings::default();
            timings.add(Duration::from_millis(millis));
            timings.spread()
        };
        let is_blamed = |lag, busy_share, latency| {
            Generator::judged(taking(lag), busy_share, &taking(latency)).is_bottleneck
        };
        assert!(is_blamed(300, 0.5, 400) && is_blamed(0, 0.95, 1));
        assert!(!is_blamed(30, 0.5, 400) && !is_blamed(2, 0.5, 3));
    }
}

//! One report from those of several machines that tested a server together.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, ensure};

use super::{
    BackEnds, Generator, Moment, NodeMoment, NodeReport, Report, Verdict,
    timings::{Spread, Timings},
};

/// Of the longest part. With less, the sum of the players was hardly ever on the server.
const LEAST_SHARE_TOGETHER: f64 = 0.75;

impl Report {
    /// It passes only if every part did. Its `seconds` are those in which all parts ran.
    pub fn merge(parts: &[Self]) -> anyhow::Result<Self> {
        let first = parts.first().context("there is no report to merge")?;
        ensure!(parts.iter().all(|part| part.ramp.is_empty()), "a ramp cannot be merged");
        refuse_unless_alike(parts)?;
        let seconds = seconds_together(parts)?;
        let sum = |count: fn(&Self) -> u64| parts.iter().map(count).fold(0, u64::saturating_add);
        let bots = |count: fn(&Self) -> u32| parts.iter().map(count).fold(0, u32::saturating_add);
        let spread = |times: fn(&Self) -> &Spread| Timings::of(parts.iter().map(times)).spread();
        let began_at = parts.iter().map(|part| part.began_at).min().unwrap_or(first.began_at);
        let totals = |counts: fn(&Self) -> &BTreeMap<String, u64>| {
            let mut totals = BTreeMap::<_, u64>::new();
            for (name, &count) in parts.iter().flat_map(counts) {
                let total = totals.entry(name.clone()).or_default();
                *total = total.saturating_add(count);
            }
            totals
        };
        let failures = (1..).zip(parts).flat_map(|(number, part)| {
            part.failures.iter().map(move |failure| format!("in report {number}, {failure}"))
        });
        let labels: BTreeSet<_> = parts.iter().filter_map(|part| part.label.clone()).collect();
        let has_passed = parts.iter().all(|part| part.verdict == Verdict::Pass);
        let merged = Self {
            verdict: if has_passed { Verdict::Pass } else { Verdict::Fail },
            failures: failures.collect(),
            cause: None,
            findings: Vec::new(),
            label: (!labels.is_empty()).then(|| Vec::from_iter(labels).join(", ")),
            test_ids: parts.iter().flat_map(|part| part.test_ids.clone()).collect(),
            installation: first.installation.clone(),
            thresholds: first.thresholds.clone(),
            nodes: merge_nodes(parts, began_at),
            scenario: first.scenario,
            players: bots(|part| part.players),
            spectators: bots(|part| part.spectators),
            rate: first.rate,
            began_at,
            seconds,
            moves: sum(|part| part.moves),
            moves_watched: sum(|part| part.moves_watched),
            runs_finished: sum(|part| part.runs_finished),
            results_checked: sum(|part| part.results_checked),
            ranks_checked: sum(|part| part.ranks_checked),
            rounds_checked: sum(|part| part.rounds_checked),
            errors: sum(|part| part.errors),
            reconnects: sum(|part| part.reconnects),
            mismatches: sum(|part| part.mismatches),
            lost_moves: sum(|part| part.lost_moves),
            latency_ms: spread(|part| &part.latency_ms),
            join_ms: spread(|part| &part.join_ms),
            watch_ms: spread(|part| &part.watch_ms),
            standings_ms: spread(|part| &part.standings_ms),
            board_ms: spread(|part| &part.board_ms),
            http_ms: spread(|part| &part.http_ms),
            requests: totals(|part| &part.requests),
            bytes_received: sum(|part| part.bytes_received),
            generator: Generator {
                is_bottleneck: parts.iter().any(|part| part.generator.is_bottleneck),
                lag_ms: spread(|part| &part.generator.lag_ms),
                busy_share: parts.iter().map(|part| part.generator.busy_share).fold(0.0, f64::max),
            },
            problems: totals(|part| &part.problems),
            timeline: merge_timelines(parts, began_at),
            ramp: Vec::new(),
        };
        Ok(merged.diagnosed())
    }
}

fn refuse_unless_alike(parts: &[Report]) -> anyhow::Result<()> {
    for (later, other) in parts.iter().enumerate() {
        for (earlier, one) in parts[..later].iter().enumerate() {
            let both = format!("reports {} and {}", earlier + 1, later + 1);
            ensure!(
                one != other && !one.test_ids.iter().any(|id| other.test_ids.contains(id)),
                "{both} hold the same test, whose players must not count twice"
            );
            ensure!(
                (one.scenario, one.rate) == (other.scenario, other.rate),
                "{both} are of different tests: {}; and {}",
                one.headline(),
                other.headline()
            );
            ensure!(one.installation == other.installation, "{both} are of different servers");
            ensure!(one.thresholds == other.thresholds, "{both} had different thresholds");
        }
    }
    Ok(())
}

fn seconds_together(parts: &[Report]) -> anyhow::Result<f64> {
    let last_start = parts.iter().map(|part| part.began_at).max().unwrap_or(0);
    let ends = parts.iter().map(|part| part.seconds - (last_start - part.began_at) as f64);
    let together = ends.fold(f64::INFINITY, f64::min).max(0.0);
    let longest = parts.iter().map(|part| part.seconds).fold(0.0, f64::max);
    ensure!(
        together >= longest * LEAST_SHARE_TOGETHER,
        "the tests ran together for only {together:.0} s of {longest:.0}, by their machines' clocks; \
         start them at once, or use `compare` for tests of different times"
    );
    Ok(together)
}

/// A node that several parts name has the times of all, and the first one's timeline.
fn merge_nodes(parts: &[Report], began_at: u64) -> Vec<NodeReport> {
    let mut merged = Vec::<NodeReport>::new();
    for part in parts {
        let delay = (part.began_at - began_at) as f64;
        let delayed = |moment: &NodeMoment| NodeMoment { second: moment.second + delay, ..*moment };
        for node in &part.nodes {
            match merged.iter_mut().find(|known| known.url == node.url) {
                Some(known) => {
                    known.latency_ms = Timings::of([&known.latency_ms, &node.latency_ms]).spread()
                }
                None => {
                    let timeline = node.timeline.iter().map(delayed).collect();
                    merged.push(NodeReport { timeline, ..node.clone() });
                }
            }
        }
    }
    merged
}

/// By the machines' clocks. Rates add up, and each time is that of the worst part.
fn merge_timelines(parts: &[Report], began_at: u64) -> Vec<Moment> {
    let steps = parts.iter().filter_map(|part| Some(part.timeline.first()?.second.round()));
    let step = steps.fold(1.0, f64::max);
    let mut merged = BTreeMap::<u64, Moment>::new();
    for part in parts {
        let mut last_place = None;
        for moment in &part.timeline {
            let place = (((part.began_at - began_at) as f64 + moment.second) / step).round() as u64;
            // A part's rate counts once in each step, however many moments it has there.
            let is_repeat = last_place.replace(place) == Some(place);
            let join = |all: &mut Moment| {
                all.moves_per_second += if is_repeat { 0.0 } else { moment.moves_per_second };
                all.p50_ms = all.p50_ms.max(moment.p50_ms);
                all.p99_ms = all.p99_ms.max(moment.p99_ms);
                all.faults = all.faults.saturating_add(moment.faults);
                all.server_mib = all.server_mib.or(moment.server_mib);
                all.server_busy_share = all.server_busy_share.or(moment.server_busy_share);
                all.back_ends =
                    all.back_ends.into_iter().chain(moment.back_ends).reduce(BackEnds::worse);
            };
            let alone = Moment { second: place as f64 * step, ..*moment };
            merged.entry(place).and_modify(join).or_insert(alone);
        }
    }
    merged.into_values().collect()
}

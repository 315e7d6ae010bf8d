//! One report from those of several machines that tested a server together.

use std::collections::BTreeMap;

use anyhow::{Context, ensure};

use super::{
    Generator, Moment, Report, Verdict,
    timings::{Spread, Timings},
};

impl Report {
    /// It passes only if every part did. The first part gives the scenario and the rate.
    pub fn merge(parts: &[Self]) -> anyhow::Result<Self> {
        let first = parts.first().context("there is no report to merge")?;
        ensure!(parts.iter().all(|part| part.ramp.is_empty()), "a ramp cannot be merged");
        let sum = |count: fn(&Self) -> u64| parts.iter().map(count).fold(0, u64::saturating_add);
        let bots = |count: fn(&Self) -> u32| parts.iter().map(count).fold(0, u32::saturating_add);
        let spread = |times: fn(&Self) -> &Spread| Timings::of(parts.iter().map(times)).spread();
        let began_at = parts.iter().map(|part| part.began_at).min().unwrap_or(first.began_at);
        let ends = parts.iter().map(|part| (part.began_at - began_at) as f64 + part.seconds);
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
        let has_passed = parts.iter().all(|part| part.verdict == Verdict::Pass);
        Ok(Self {
            verdict: if has_passed { Verdict::Pass } else { Verdict::Fail },
            failures: failures.collect(),
            scenario: first.scenario,
            players: bots(|part| part.players),
            spectators: bots(|part| part.spectators),
            rate: first.rate,
            began_at,
            seconds: ends.fold(0.0, f64::max),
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
        })
    }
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
            };
            let alone = Moment { second: place as f64 * step, ..*moment };
            merged.entry(place).and_modify(join).or_insert(alone);
        }
    }
    merged.into_values().collect()
}

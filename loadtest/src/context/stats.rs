//! What the bots have counted.

use std::{
    collections::BTreeMap,
    time::{Duration, SystemTime},
};

use parking_lot::Mutex;
use parlor_shared::day::Timestamp;
use tokio::time::Instant;

use crate::{
    api::NodeStatus,
    plan::Plan,
    report::{
        BackEnds, Generator, Limits, Moment, NodeMoment, NodeReport, Report, Timings, Verdict,
    },
};

const MAX_DISTINCT_PROBLEMS: usize = 20;

pub struct Stats(Mutex<Counts>);

struct NodeCounts {
    latency: Timings,
    recent_latency: Timings,
    report: NodeReport,
}

#[derive(Default)]
pub struct Counts {
    pub reconnects: u64,
    pub runs_finished: u64,
    pub bytes_received: u64,
    pub results_checked: u64,
    pub ranks_checked: u64,
    pub rounds_checked: u64,
    pub join: Timings,
    pub standings: Timings,
    pub http: Timings,
    pub busy_share: f64,
    moves: u64,
    moves_watched: u64,
    errors: u64,
    mismatches: u64,
    lost_moves: u64,
    watch: Timings,
    lag: Timings,
    board: Timings,
    requests: BTreeMap<&'static str, u64>,
    /// A time on the server's clock, and when it was: of all messages, the one that came quickest.
    server_time: Option<(Timestamp, Instant)>,
    /// Since the last moment of the timeline.
    recent_faults: u64,
    timeline: Vec<Moment>,
    nodes: Vec<NodeCounts>,
    installation: Option<String>,
    problems: BTreeMap<String, u64>,
    began_at: u64,
    warm_at: Option<Instant>,
}

fn unix_seconds() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

impl Counts {
    fn note(&mut self, problem: String) {
        self.recent_faults += 1;
        if self.problems.len() < MAX_DISTINCT_PROBLEMS || self.problems.contains_key(&problem) {
            *self.problems.entry(problem).or_default() += 1;
        }
    }

    fn server_now(&self) -> Option<Timestamp> {
        self.server_time.map(|(time, at)| time + at.elapsed().as_millis() as i64)
    }

    fn is_timed(&self, due: Instant) -> bool {
        self.warm_at.is_some_and(|warm_at| due >= warm_at)
    }
}

impl Stats {
    /// `statuses` has one for each endpoint.
    pub fn new(plan: &Plan, statuses: Vec<Option<NodeStatus>>) -> Self {
        let installation = statuses.iter().flatten().find_map(|it| it.installation.clone());
        let nodes = plan.endpoints.iter().zip(statuses).map(|(endpoint, status)| NodeCounts {
            latency: Timings::default(),
            recent_latency: Timings::default(),
            report: NodeReport::new(endpoint.url(), status),
        });
        Self(Mutex::new(Counts {
            nodes: nodes.collect(),
            installation,
            began_at: unix_seconds(),
            ..Counts::default()
        }))
    }

    pub fn count<T>(&self, change: impl FnOnce(&mut Counts) -> T) -> T {
        change(&mut self.0.lock())
    }

    pub fn begin(&self, warm_at: Instant) {
        let began_at = unix_seconds();
        self.count(|counts| (counts.began_at, counts.warm_at) = (began_at, Some(warm_at)));
    }

    /// For a move that only the generator itself can have held up.
    pub fn sent(&self, due: Instant, at: Instant) {
        self.count(|counts| counts.is_timed(due).then(|| counts.lag.add(at - due)));
    }

    /// `node` is the one that the bot was on when the move was due.
    pub fn confirmed(&self, due: Instant, node: usize) {
        let latency = due.elapsed();
        self.count(|counts| {
            counts.moves += 1;
            counts.nodes[node].recent_latency.add(latency);
            counts.is_timed(due).then(|| counts.nodes[node].latency.add(latency));
        });
    }

    pub fn requested(&self, name: &'static str) {
        self.count(|counts| *counts.requests.entry(name).or_default() += 1);
    }

    pub fn note_server_time(&self, time: Timestamp) {
        self.count(|counts| {
            if counts.server_now() < Some(time) {
                counts.server_time = Some((time, Instant::now()));
            }
        });
    }

    pub fn board_arrived(&self, starts_at: Timestamp) {
        self.count(|counts| {
            let late_ms = counts.server_now().map_or(0, |now| now - starts_at).max(0);
            counts.board.add(Duration::from_millis(late_ms.unsigned_abs()));
        });
    }

    pub fn watched(&self, due: Option<Instant>) {
        self.count(|counts| {
            counts.moves_watched += 1;
            if let Some(due) = due.filter(|&due| counts.is_timed(due)) {
                counts.watch.add(due.elapsed());
            }
        });
    }

    pub fn error(&self, problem: String) {
        self.count(|counts| {
            counts.errors += 1;
            counts.note(problem);
        });
    }

    pub fn mismatch(&self, problem: &str) {
        self.count(|counts| {
            counts.mismatches += 1;
            counts.note(problem.to_owned());
        });
    }

    pub fn lost(&self, moves: u64, problem: &str) {
        if moves > 0 {
            self.count(|counts| {
                counts.lost_moves += moves;
                counts.note(problem.to_owned());
            });
        }
    }

    /// Adds to the timeline. Also returns how many moves have been confirmed in all.
    pub fn close_moment(&self, elapsed: Duration, readings: &[NodeMoment]) -> (Moment, u64) {
        self.count(|counts| {
            let second = elapsed.as_secs_f64();
            let mut spreads = Vec::new();
            for (node, &reading) in counts.nodes.iter_mut().zip(readings) {
                let latency = std::mem::take(&mut node.recent_latency).spread();
                let p99_ms = (latency.count > 0).then_some(latency.p99);
                node.report.timeline.push(NodeMoment { second, p99_ms, ..reading });
                spreads.push(latency);
            }
            let latency = Timings::of(&spreads).spread();
            let length = second - counts.timeline.last().map_or(0.0, |last| last.second);
            let moment = Moment {
                second,
                moves_per_second: latency.count as f64 / length.max(0.001),
                p50_ms: latency.p50,
                p99_ms: latency.p99,
                faults: std::mem::take(&mut counts.recent_faults),
                server_mib: readings.iter().map(|it| it.mib).sum(),
                server_busy_share: readings.iter().filter_map(|it| it.busy_share).reduce(f64::max),
                back_ends: readings.iter().filter_map(|it| it.back_ends).reduce(BackEnds::worse),
            };
            counts.timeline.push(moment);
            (moment, counts.moves)
        })
    }

    pub fn report(&self, plan: &Plan, was_cut_short: bool) -> Report {
        let counts = std::mem::take(&mut *self.0.lock());
        let finish =
            |node: NodeCounts| NodeReport { latency_ms: node.latency.spread(), ..node.report };
        let nodes: Vec<_> = counts.nodes.into_iter().map(finish).collect();
        let latency_ms = Timings::of(nodes.iter().map(|node| &node.latency_ms)).spread();
        let played = counts.timeline.last().map_or(0.0, |last| last.second);
        let report = Report {
            verdict: Verdict::Pass,
            failures: Vec::new(),
            cause: None,
            findings: Vec::new(),
            label: None,
            test_ids: vec![format!("{:016x}", rand::random::<u64>())],
            installation: counts.installation,
            thresholds: Some(Limits::of(&plan.thresholds)),
            nodes,
            scenario: plan.scenario,
            players: plan.players,
            spectators: plan.spectators,
            rate: plan.rate,
            began_at: counts.began_at,
            seconds: played.min(plan.duration.as_secs_f64()),
            moves: counts.moves,
            moves_watched: counts.moves_watched,
            runs_finished: counts.runs_finished,
            bytes_received: counts.bytes_received,
            results_checked: counts.results_checked,
            ranks_checked: counts.ranks_checked,
            rounds_checked: counts.rounds_checked,
            errors: counts.errors,
            reconnects: counts.reconnects,
            mismatches: counts.mismatches,
            lost_moves: counts.lost_moves,
            generator: Generator::judged(counts.lag.spread(), counts.busy_share, &latency_ms),
            latency_ms,
            join_ms: counts.join.spread(),
            watch_ms: counts.watch.spread(),
            standings_ms: counts.standings.spread(),
            board_ms: counts.board.spread(),
            http_ms: counts.http.spread(),
            requests: counts
                .requests
                .into_iter()
                .map(|(name, count)| (name.into(), count))
                .collect(),
            problems: counts.problems,
            timeline: counts.timeline,
            ramp: Vec::new(),
        };
        report.judged(&plan.thresholds, was_cut_short).diagnosed()
    }
}

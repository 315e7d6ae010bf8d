//! What `/metrics` reports.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    thread::available_parallelism,
    time::Duration,
};

use prometheus_client::{
    encoding::prometheus_text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Metric, Registry},
};

/// A player feels an answer that takes longer.
pub const SLOW_ANSWER: Duration = Duration::from_millis(250);

pub struct Metrics {
    registry: Registry,
    pub sockets: Gauge,
    pub open_runs: Gauge,
    pub actions: Counter,
    pub refusals: Counter,
    pub actions_saved: Counter,
    pub runs_finished: Counter,
    pub journal_failures: Counter,
    pub slow_readers: Counter,
    pub move_seconds: Histogram,
    pub journal_commit_seconds: Histogram,
    pub hangups: Family<[(&'static str, u16); 1], Counter>,
    pub wrong_operator_tokens: Counter,
    pub slow_actions: Counter,
    pub stood_still_seconds: Counter<f64, AtomicU64>,
    pub join_seconds: Histogram,
    pub http_requests: Family<[(&'static str, String); 3], Counter>,
    pub http_request_seconds: Histogram,
    // These are set when they are asked for.
    pub journal_lag_seconds: Gauge<f64, AtomicU64>,
    pub saving_up: Gauge,
    pub runs_set_aside: Gauge,
    pub leaderboard_lag_seconds: Gauge<f64, AtomicU64>,
    pub leaderboard_backlog: Gauge,
    pub backend_up: Family<[(&'static str, &'static str); 1], Gauge>,
    pub moderation_queue: Family<[(&'static str, &'static str); 1], Gauge>,
    resident_memory_bytes: Gauge,
    cpu_seconds: Counter<f64, AtomicU64>,
    cpu_cores: Gauge,
}

fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

/// Its buckets double from `shortest` to a few seconds.
pub fn times_from(shortest: f64) -> Histogram {
    Histogram::new(exponential_buckets(shortest, 2.0, 20).take_while(|&it| it < 9.0))
}

fn add_times(registry: &mut Registry, name: &str, help: &str, shortest: f64) -> Histogram {
    let times = times_from(shortest);
    registry.register(name, help, times.clone());
    times
}

fn resident_kib() -> Option<i64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()
}

/// In user and in system mode. Linux tells programs its times in hundredths of a second.
fn cpu_seconds() -> Option<f64> {
    let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
    let ticks = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    ticks.map(|ticks| Some(ticks.parse::<f64>().ok()? / 100.0)).sum()
}

impl Metrics {
    pub fn new(database_waits: Histogram) -> Self {
        let mut registry = Registry::with_prefix("parlor");
        let to = &mut registry;
        to.register(
            "database_wait_seconds",
            "Time that a use of the database took",
            database_waits,
        );
        let build: Family<_, Gauge> = add(to, "build_info", "Always 1, with the node's version");
        build.get_or_create(&[("version", env!("CARGO_PKG_VERSION"))]).set(1);
        Self {
            sockets: add(to, "sockets", "Open WebSockets"),
            open_runs: add(to, "open_runs", "Runs that this node holds"),
            actions: add(to, "actions", "Actions taken"),
            refusals: add(to, "refusals", "Actions refused"),
            actions_saved: add(to, "actions_saved", "Actions committed to the database"),
            runs_finished: add(to, "runs_finished", "Results committed to the database"),
            journal_failures: add(to, "journal_failures", "Batches that had to be tried again"),
            slow_readers: add(to, "slow_readers", "Watchers and others dropped for not reading"),
            move_seconds: add_times(
                to,
                "move_seconds",
                "Time to answer, of one move in 16",
                0.00005,
            ),
            journal_commit_seconds: add_times(
                to,
                "journal_commit_seconds",
                "Time to commit a batch",
                0.001,
            ),
            hangups: add(to, "hangups", "Sockets that the server closed, by close code"),
            wrong_operator_tokens: add(to, "wrong_operator_tokens", "Wrong operator tokens"),
            slow_actions: add(
                to,
                "slow_actions",
                "Actions that waited over 250 ms for their answer",
            ),
            stood_still_seconds: add(
                to,
                "stood_still_seconds",
                "Time in which the node was frozen",
            ),
            join_seconds: add_times(to, "join_seconds", "Time to open a run, or refuse to", 0.001),
            http_requests: add(to, "http_requests", "Requests, by method, route and status"),
            http_request_seconds: add_times(
                to,
                "http_request_seconds",
                "Time to answer a request",
                0.001,
            ),
            leaderboard_backlog: add(to, "leaderboard_backlog", "Results that wait to be ranked"),
            journal_lag_seconds: add(to, "journal_lag_seconds", "Age of the oldest unsaved move"),
            saving_up: add(to, "saving_up", "Whether the node can save"),
            runs_set_aside: add(to, "runs_set_aside", "Runs that the database does not take"),
            leaderboard_lag_seconds: add(
                to,
                "leaderboard_lag_seconds",
                "Time that rankings are behind",
            ),
            backend_up: add(to, "backend_up", "Whether a back end answers"),
            moderation_queue: add(to, "moderation_queue", "What waits for a moderator, by kind"),
            resident_memory_bytes: add(to, "resident_memory_bytes", "Memory in use, on Linux"),
            cpu_seconds: add(to, "cpu_seconds", "CPU time used, on Linux"),
            cpu_cores: add(to, "cpu_cores", "Cores that the node may use"),
            registry,
        }
    }

    pub fn to_text(&self) -> String {
        self.resident_memory_bytes.set(resident_kib().unwrap_or(0) * 1024);
        self.cpu_seconds.inner().store(cpu_seconds().unwrap_or(0.0).to_bits(), Ordering::Relaxed);
        self.cpu_cores.set(available_parallelism().map_or(1, usize::from) as i64);
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("writing to a string cannot fail");
        text
    }
}

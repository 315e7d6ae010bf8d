//! What `/metrics` reports.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    thread::available_parallelism,
};

use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Metric, Registry},
};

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
    // These are set when they are asked for.
    pub journal_lag_seconds: Gauge<f64, AtomicU64>,
    pub saving_up: Gauge,
    pub runs_set_aside: Gauge,
    pub leaderboard_lag_seconds: Gauge<f64, AtomicU64>,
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
fn add_times(registry: &mut Registry, name: &str, help: &str, shortest: f64) -> Histogram {
    let times = Histogram::new(exponential_buckets(shortest, 2.0, 20).take_while(|&it| it < 8.0));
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
    pub fn new() -> Self {
        let mut registry = Registry::with_prefix("parlor");
        let to = &mut registry;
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

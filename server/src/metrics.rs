//! What `/metrics` reports.

use std::{
    sync::atomic::AtomicU64,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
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
    /// When the journal took up the oldest run that it has not saved.
    pub unsaved_since: Mutex<Option<Instant>>,
    // These are read when they are asked for.
    journal_lag_seconds: Gauge<f64, AtomicU64>,
    backend_up: Family<[(&'static str, &'static str); 1], Gauge>,
    resident_memory_bytes: Gauge,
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
            unsaved_since: Mutex::default(),
            journal_lag_seconds: add(to, "journal_lag_seconds", "Age of the oldest unsaved move"),
            backend_up: add(to, "backend_up", "Whether a back end answers"),
            resident_memory_bytes: add(to, "resident_memory_bytes", "Memory in use, on Linux"),
            registry,
        }
    }

    pub fn journal_lag(&self) -> Duration {
        self.unsaved_since.lock().map(|since| since.elapsed()).unwrap_or_default()
    }

    pub fn note_back_end(&self, service: &'static str, is_up: bool) {
        self.backend_up.get_or_create(&[("service", service)]).set(is_up.into());
    }

    pub fn to_text(&self) -> String {
        self.journal_lag_seconds.set(self.journal_lag().as_secs_f64());
        self.resident_memory_bytes.set(resident_kib().unwrap_or(0) * 1024);
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("writing to a string cannot fail");
        text
    }
}

//! What `/metrics` reports.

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
    resident_memory_bytes: Gauge,
    pub sockets: Gauge,
    pub open_runs: Gauge,
    pub actions: Counter,
    pub refusals: Counter,
    pub actions_saved: Counter,
    pub runs_finished: Counter,
    pub journal_failures: Counter,
    pub journal_commit_seconds: Histogram,
    pub hangups: Family<[(&'static str, u16); 1], Counter>,
}

fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

fn resident_kib() -> Option<i64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()
}

impl Metrics {
    pub fn new() -> Self {
        let mut registry = Registry::with_prefix("parlor");
        let to = &mut registry;
        let commit_seconds = Histogram::new(exponential_buckets(0.001, 2.0, 13));
        to.register("journal_commit_seconds", "Time to commit a batch", commit_seconds.clone());
        Self {
            resident_memory_bytes: add(to, "resident_memory_bytes", "Memory in use, on Linux"),
            sockets: add(to, "sockets", "Open WebSockets"),
            open_runs: add(to, "open_runs", "Runs that this node holds"),
            actions: add(to, "actions", "Actions taken"),
            refusals: add(to, "refusals", "Actions refused"),
            actions_saved: add(to, "actions_saved", "Actions committed to the database"),
            runs_finished: add(to, "runs_finished", "Results committed to the database"),
            journal_failures: add(to, "journal_failures", "Batches that had to be tried again"),
            hangups: add(to, "hangups", "Sockets that the server closed, by close code"),
            journal_commit_seconds: commit_seconds,
            registry,
        }
    }

    pub fn to_text(&self) -> String {
        self.resident_memory_bytes.set(resident_kib().unwrap_or(0) * 1024);
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("writing to a string cannot fail");
        text
    }
}

//! All open sockets, so that silent ones are found and all are closed at shutdown.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicU32, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use parking_lot::Mutex;
use parlor_shared::protocol::CloseCode;
use prometheus_client::metrics::gauge::Gauge;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_util::task::{TaskTracker, task_tracker::TaskTrackerToken};

use super::freeze_detector::{FreezeCount, FreezeDetector, HEARTBEAT_INTERVAL};
use crate::platform::{
    mailbox::{Mailbox, Notice},
    metrics::{Metrics, SLOW_ANSWER},
    node::Node,
};

const ROUND: Duration = Duration::from_secs(5);
/// 25 seconds, which also keeps a proxy from closing the tunnel.
const SILENT_ROUNDS_BEFORE_HEARTBEAT: u32 = 5;
const SILENT_ROUNDS_BEFORE_DISCONNECT: u32 = 12;
/// A hundred sockets a second, which other nodes and the proxy take in without a queue.
const GAP_BETWEEN_DEPARTURES: Duration = Duration::from_millis(10);
const CLOSING_TIMEOUT: Duration = Duration::from_secs(3);
pub const FROZE: &str = "the server stood still";

pub struct SocketRegistry {
    sockets: Mutex<HashMap<u64, Arc<Entry>>>,
    registered: AtomicU64,
    open: TaskTracker,
    count: Gauge,
    freeze_detector: FreezeDetector,
}

struct Entry {
    mailbox: Arc<Mailbox>,
    silent_rounds: AtomicU32,
}

/// A socket's place in the registry, given up when dropped.
pub struct Registration {
    registry: Arc<SocketRegistry>,
    id: u64,
    entry: Arc<Entry>,
    freeze_count: FreezeCount,
    _open: TaskTrackerToken,
}

/// Moves wait unread meanwhile, where nothing can time them. So each run counts for one a second.
fn count_standstill(metrics: &Metrics, lateness: Duration, open_runs: i64) {
    if lateness > SLOW_ANSWER {
        metrics.stood_still_seconds.inc_by(lateness.as_secs_f64());
        metrics.slow_actions.inc_by((lateness.as_secs_f64() * open_runs as f64) as u64);
    }
}

impl SocketRegistry {
    pub fn new(count: Gauge) -> Self {
        Self {
            sockets: Mutex::default(),
            registered: AtomicU64::new(0),
            open: TaskTracker::new(),
            count,
            freeze_detector: FreezeDetector::new(),
        }
    }

    pub fn register(self: &Arc<Self>) -> Registration {
        let id = self.registered.fetch_add(1, Relaxed);
        let entry = Arc::new(Entry { mailbox: Arc::default(), silent_rounds: AtomicU32::new(0) });
        self.sockets.lock().insert(id, entry.clone());
        self.count.inc();
        if self.is_closing() {
            announce_restart(&entry);
        }
        Registration {
            registry: self.clone(),
            id,
            entry,
            freeze_count: self.freeze_detector.freeze_count(),
            _open: self.open.token(),
        }
    }

    pub fn is_closing(&self) -> bool {
        self.open.is_closed()
    }

    /// Closes new sockets at once, and the open ones in turn, all `within` this time.
    pub async fn close_all(&self, within: Duration) {
        self.open.close();
        let entries: Vec<_> = self.sockets.lock().values().cloned().collect();
        let count = u32::try_from(entries.len()).unwrap_or(u32::MAX);
        let gap = GAP_BETWEEN_DEPARTURES.min(within / count.max(1));
        let mut due = Instant::now();
        for entry in entries {
            if due > Instant::now() {
                sleep_until(due).await;
            }
            announce_restart(&entry);
            due += gap;
        }
        timeout(CLOSING_TIMEOUT, self.open.wait()).await.ok();
    }

    pub async fn detect_freezes_forever(self: Arc<Self>, node: Arc<Node>) {
        loop {
            if self.freeze_detector.heartbeat() {
                tracing::warn!("this process stood still; its players are told to reconnect");
                let sockets = self.sockets.lock();
                sockets
                    .values()
                    .for_each(|entry| entry.mailbox.disconnect(CloseCode::TryAgain, FROZE));
            }
            let open_runs = node.metrics.open_runs.get();
            let due = Instant::now() + HEARTBEAT_INTERVAL;
            sleep_until(due).await;
            count_standstill(&node.metrics, due.elapsed(), open_runs);
        }
    }

    pub async fn find_silent_forever(self: Arc<Self>) {
        loop {
            sleep(ROUND).await;
            for entry in self.sockets.lock().values() {
                match entry.silent_rounds.fetch_add(1, Relaxed) + 1 {
                    SILENT_ROUNDS_BEFORE_HEARTBEAT => entry.mailbox.post(Notice::Heartbeat),
                    SILENT_ROUNDS_BEFORE_DISCONNECT.. => {
                        entry
                            .mailbox
                            .disconnect(CloseCode::TryAgain, "the client was silent for a minute");
                    }
                    _ => {}
                }
            }
        }
    }
}

fn announce_restart(entry: &Entry) {
    entry.mailbox.disconnect(CloseCode::Restarting, "the server is restarting");
}

impl Registration {
    pub fn mailbox(&self) -> &Arc<Mailbox> {
        &self.entry.mailbox
    }

    /// Whether the process has stood still since this socket opened.
    pub fn is_stale(&self) -> bool {
        self.registry.freeze_detector.has_frozen_since(self.freeze_count)
    }

    pub fn note_sign_of_life(&self) {
        self.entry.silent_rounds.store(0, Relaxed);
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.registry.sockets.lock().remove(&self.id);
        self.registry.count.dec();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_silent_socket_is_probed_and_then_closed() {
        let registry = Arc::new(SocketRegistry::new(Gauge::default()));
        let socket = registry.register();
        let began = Instant::now();
        tokio::spawn(registry.find_silent_forever());

        assert!(matches!(socket.mailbox().collect().await[0], Notice::Heartbeat));
        assert_eq!(began.elapsed().as_secs(), 25);
        socket.note_sign_of_life();
        assert!(matches!(socket.mailbox().collect().await[0], Notice::Heartbeat));
        assert!(matches!(socket.mailbox().collect().await[0], Notice::Disconnect(_)));
        assert_eq!(began.elapsed().as_secs(), 25 + 60);
    }

    /// When each of so many sockets is told to go, in milliseconds and in order.
    async fn departures(count: usize, within: Duration) -> Vec<u128> {
        let registry = Arc::new(SocketRegistry::new(Gauge::default()));
        let began = Instant::now();
        let mut sockets = tokio::task::JoinSet::new();
        for _ in 0..count {
            let socket = registry.register();
            sockets.spawn(async move {
                assert!(matches!(socket.mailbox().collect().await[0], Notice::Disconnect(_)));
                began.elapsed().as_millis()
            });
        }
        registry.close_all(within).await;
        let mut times = sockets.join_all().await;
        times.sort_unstable();
        times
    }

    #[tokio::test(start_paused = true)]
    async fn sockets_are_closed_in_turn_and_faster_when_time_is_short() {
        assert_eq!(departures(4, Duration::from_secs(10)).await, [0, 10, 20, 30]);
        assert_eq!(departures(4, Duration::from_millis(8)).await, [0, 2, 4, 6]);
        assert_eq!(departures(4, Duration::ZERO).await, [0; 4]);
        assert!(departures(0, Duration::from_secs(10)).await.is_empty());
    }
}

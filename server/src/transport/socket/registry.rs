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

use super::freeze_detector::{BEAT, Spell, Vigil};
use crate::platform::mailbox::{Mailbox, Notice};

const ROUND: Duration = Duration::from_secs(5);
/// 25 seconds, which also keeps a proxy from closing the tunnel.
const SILENT_ROUNDS_BEFORE_PROBE: u32 = 5;
const SILENT_ROUNDS_BEFORE_HANGUP: u32 = 12;
/// A hundred sockets a second, which other nodes and the proxy take in without a queue.
const GAP_BETWEEN_DEPARTURES: Duration = Duration::from_millis(10);
const CLOSING_PATIENCE: Duration = Duration::from_secs(3);
pub const FROZE: &str = "the server stood still";

pub struct Roster {
    sockets: Mutex<HashMap<u64, Arc<Entry>>>,
    enrolled: AtomicU64,
    open: TaskTracker,
    count: Gauge,
    vigil: Vigil,
}

struct Entry {
    mailbox: Arc<Mailbox>,
    silent_rounds: AtomicU32,
}

/// A socket's place on the roster, given up when dropped.
pub struct Enrolment {
    roster: Arc<Roster>,
    id: u64,
    entry: Arc<Entry>,
    spell: Spell,
    _open: TaskTrackerToken,
}

impl Roster {
    pub fn new(count: Gauge) -> Self {
        Self {
            sockets: Mutex::default(),
            enrolled: AtomicU64::new(0),
            open: TaskTracker::new(),
            count,
            vigil: Vigil::new(),
        }
    }

    pub fn enrol(self: &Arc<Self>) -> Enrolment {
        let id = self.enrolled.fetch_add(1, Relaxed);
        let entry = Arc::new(Entry { mailbox: Arc::default(), silent_rounds: AtomicU32::new(0) });
        self.sockets.lock().insert(id, entry.clone());
        self.count.inc();
        if self.is_closing() {
            announce_restart(&entry);
        }
        Enrolment {
            roster: self.clone(),
            id,
            entry,
            spell: self.vigil.spell(),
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
        let mut turn = Instant::now();
        for entry in entries {
            if turn > Instant::now() {
                sleep_until(turn).await;
            }
            announce_restart(&entry);
            turn += gap;
        }
        timeout(CLOSING_PATIENCE, self.open.wait()).await.ok();
    }

    pub async fn keep_vigil_forever(self: Arc<Self>) {
        loop {
            if self.vigil.beat() {
                tracing::warn!("this process stood still; its players are told to reconnect");
                let sockets = self.sockets.lock();
                sockets
                    .values()
                    .for_each(|entry| entry.mailbox.hang_up(CloseCode::TryAgain, FROZE));
            }
            sleep(BEAT).await;
        }
    }

    pub async fn find_silent_forever(self: Arc<Self>) {
        loop {
            sleep(ROUND).await;
            for entry in self.sockets.lock().values() {
                match entry.silent_rounds.fetch_add(1, Relaxed) + 1 {
                    SILENT_ROUNDS_BEFORE_PROBE => entry.mailbox.post(Notice::Probe),
                    SILENT_ROUNDS_BEFORE_HANGUP.. => {
                        entry
                            .mailbox
                            .hang_up(CloseCode::TryAgain, "the client was silent for a minute");
                    }
                    _ => {}
                }
            }
        }
    }
}

fn announce_restart(entry: &Entry) {
    entry.mailbox.hang_up(CloseCode::Restarting, "the server is restarting");
}

impl Enrolment {
    pub fn mailbox(&self) -> &Arc<Mailbox> {
        &self.entry.mailbox
    }

    /// Whether the process has stood still since this socket opened.
    pub fn is_stale(&self) -> bool {
        self.roster.vigil.has_frozen_since(self.spell)
    }

    pub fn note_sign_of_life(&self) {
        self.entry.silent_rounds.store(0, Relaxed);
    }
}

impl Drop for Enrolment {
    fn drop(&mut self) {
        self.roster.sockets.lock().remove(&self.id);
        self.roster.count.dec();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_silent_socket_is_probed_and_then_closed() {
        let roster = Arc::new(Roster::new(Gauge::default()));
        let socket = roster.enrol();
        let began = Instant::now();
        tokio::spawn(roster.find_silent_forever());

        assert!(matches!(socket.mailbox().collect().await[0], Notice::Probe));
        assert_eq!(began.elapsed().as_secs(), 25);
        socket.note_sign_of_life();
        assert!(matches!(socket.mailbox().collect().await[0], Notice::Probe));
        assert!(matches!(socket.mailbox().collect().await[0], Notice::Hangup(_)));
        assert_eq!(began.elapsed().as_secs(), 25 + 60);
    }

    /// When each of so many sockets is told to go, in milliseconds and in order.
    async fn departures(count: usize, within: Duration) -> Vec<u128> {
        let (roster, began) = (Arc::new(Roster::new(Gauge::default())), Instant::now());
        let mut sockets = tokio::task::JoinSet::new();
        for _ in 0..count {
            let socket = roster.enrol();
            sockets.spawn(async move {
                assert!(matches!(socket.mailbox().collect().await[0], Notice::Hangup(_)));
                began.elapsed().as_millis()
            });
        }
        roster.close_all(within).await;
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

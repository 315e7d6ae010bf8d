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
use tokio_util::task::{TaskTracker, task_tracker::TaskTrackerToken};

use super::vigil::{BEAT, Spell, Vigil};
use crate::mailbox::{Mailbox, Notice};

const ROUND: Duration = Duration::from_secs(5);
/// 25 seconds, which also keeps a proxy from closing the tunnel.
const SILENT_ROUNDS_BEFORE_PROBE: u32 = 5;
const SILENT_ROUNDS_BEFORE_HANGUP: u32 = 12;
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

    /// Closes every socket, now and from now on, and waits until they are gone.
    pub async fn close_all(&self) {
        self.open.close();
        self.sockets.lock().values().for_each(|entry| announce_restart(entry));
        self.open.wait().await;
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
            tokio::time::sleep(BEAT).await;
        }
    }

    pub async fn find_silent_forever(self: Arc<Self>) {
        loop {
            tokio::time::sleep(ROUND).await;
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
        let began = tokio::time::Instant::now();
        tokio::spawn(roster.find_silent_forever());

        assert!(matches!(socket.mailbox().collect().await[0], Notice::Probe));
        assert_eq!(began.elapsed().as_secs(), 25);
        socket.note_sign_of_life();
        assert!(matches!(socket.mailbox().collect().await[0], Notice::Probe));
        assert!(matches!(socket.mailbox().collect().await[0], Notice::Hangup(_)));
        assert_eq!(began.elapsed().as_secs(), 25 + 60);
    }
}

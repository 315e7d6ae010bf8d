//! Wakes sockets at a time on the node's clock. One task serves them all, so a socket carries no
//! timer of its own.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;
use parlor_shared::day::Timestamp;

use crate::platform::{
    clock::Clock,
    mailbox::{Mailbox, Notice},
};

/// New timers and a realigned clock are noticed within this time.
const LONGEST_SLEEP_MS: i64 = 100;

#[derive(Default)]
pub struct Timers {
    pending: Mutex<BTreeMap<(Timestamp, u64), Arc<Mailbox>>>,
    made: AtomicU64,
}

/// Cancelled when dropped.
pub struct Timer {
    timers: Arc<Timers>,
    key: (Timestamp, u64),
}

impl Timers {
    /// Posts [`Notice::Wake`] at `time`.
    pub fn set(self: &Arc<Self>, time: Timestamp, mailbox: &Arc<Mailbox>) -> Timer {
        let key = (time, self.made.fetch_add(1, Ordering::Relaxed));
        self.pending.lock().insert(key, mailbox.clone());
        Timer { timers: self.clone(), key }
    }

    pub async fn fire_forever(self: Arc<Self>, clock: Clock) {
        loop {
            let wait_ms = self.fire_due(clock.now()).unwrap_or(i64::MAX).min(LONGEST_SLEEP_MS);
            tokio::time::sleep(Duration::from_millis(wait_ms.unsigned_abs())).await;
        }
    }

    /// Returns the time left until the next timer.
    fn fire_due(&self, now: Timestamp) -> Option<i64> {
        let mut pending = self.pending.lock();
        loop {
            let next = pending.first_entry()?;
            if next.key().0 > now {
                return Some(next.key().0 - now);
            }
            next.remove().post(Notice::Wake);
        }
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        self.timers.pending.lock().remove(&self.key);
    }
}

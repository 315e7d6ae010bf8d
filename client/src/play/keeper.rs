//! Looks after the actions that the server has not called saved.

use parlor_shared::replica::Tail;

use crate::browser::{Memory, Millis};

const TAIL: Memory = Memory::OfTab("parlor.tail");
const ASK_AFTER: Millis = 1_000.0;
const SLOW_AFTER: Millis = 3_000.0;

#[derive(Default)]
pub struct Keeper {
    /// The tail that the tab's memory holds.
    stored: Option<Tail>,
    /// When the watermark last rose, or the tail began.
    waiting_since: Option<Millis>,
    quiet_since: Millis,
}

impl Keeper {
    /// Starts from what the tab kept before a reload.
    pub fn recall() -> Self {
        let stored = TAIL.get().and_then(|json| parlor_shared::lean::read_json(&json).ok());
        Self { stored, ..Self::default() }
    }

    pub fn stored(&self) -> Option<Tail> {
        self.stored.clone()
    }

    pub fn keep(&mut self, tail: &Tail, now: Millis) {
        let before = self.stored.as_ref().filter(|stored| stored.run == tail.run);
        if tail.is_empty() {
            self.waiting_since = None;
            if before.is_some() {
                self.stored = None;
                TAIL.clear();
            }
        } else if before != Some(tail) {
            let is_stalled = before.is_some_and(|before| before.saved() == tail.saved());
            self.waiting_since = self.waiting_since.filter(|_| is_stalled).or(Some(now));
            self.quiet_since = now;
            self.stored = Some(tail.clone());
            TAIL.set(&serde_json::to_string(tail).unwrap_or_default());
        }
    }

    /// The watermark rides on answers, so after the last one only a pong can bring it.
    pub fn take_ping(&mut self, now: Millis) -> bool {
        let is_due = self.waiting_since.is_some() && now - self.quiet_since >= ASK_AFTER;
        if is_due {
            self.quiet_since = now;
        }
        is_due
    }

    pub fn is_slow(&self, now: Millis) -> bool {
        self.waiting_since.is_some_and(|since| now - since >= SLOW_AFTER)
    }
}

//! Looks after the actions of the run on show that the server has not called saved.

use parlor_shared::replica::Tail;

use super::outbox::Outbox;
use crate::platform::browser::Millis;

const ASK_AFTER: Millis = 1_000.0;
const SLOW_AFTER: Millis = 3_000.0;

pub struct UnsavedActions {
    outbox: Outbox,
    /// The tail that the outbox holds.
    stored: Option<Tail>,
    /// When the watermark last rose, or the tail began.
    waiting_since: Option<Millis>,
    quiet_since: Millis,
}

impl UnsavedActions {
    pub fn new(outbox: Outbox) -> Self {
        Self { outbox, stored: None, waiting_since: None, quiet_since: 0.0 }
    }

    pub fn keep(&mut self, tail: &Tail, now: Millis) {
        if tail.is_empty() {
            self.waiting_since = None;
            if self.stored.take().is_some() {
                self.outbox.hold(tail);
            }
        } else if self.stored.as_ref() != Some(tail) {
            let is_stalled =
                self.stored.as_ref().is_some_and(|before| before.saved() == tail.saved());
            self.waiting_since = self.waiting_since.filter(|_| is_stalled).or(Some(now));
            self.quiet_since = now;
            self.stored = Some(tail.clone());
            self.outbox.hold(tail);
        }
    }

    /// Leaves the tail to the outbox, which delivers it or says why it cannot count.
    pub fn release(&mut self) {
        self.waiting_since = None;
        if self.stored.take().is_some() {
            self.outbox.release();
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

impl Drop for UnsavedActions {
    fn drop(&mut self) {
        self.release();
    }
}

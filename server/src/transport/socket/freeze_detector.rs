//! Notices that this process has stood still: stopped, swapped out, or on a paused machine.
//!
//! Its clients have given up by then and gone to other nodes, so what they had sent here is out
//! of date. An old `start` would take a run away from the socket that is playing it.

use std::{
    sync::atomic::{AtomicU32, Ordering::SeqCst},
    time::Duration,
};

use tokio::time::Instant;

pub const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);
/// Less than a client waits before it gives a socket up.
const LONGEST_GAP_SECONDS: u32 = 5;

pub struct FreezeDetector {
    began: Instant,
    last_heartbeat: AtomicU32,
    freezes: AtomicU32,
}

/// The stretch between two freezes.
#[derive(Clone, Copy)]
pub struct FreezeCount(u32);

impl FreezeDetector {
    pub fn new() -> Self {
        Self {
            began: Instant::now(),
            last_heartbeat: AtomicU32::new(0),
            freezes: AtomicU32::new(0),
        }
    }

    pub fn freeze_count(&self) -> FreezeCount {
        FreezeCount(self.freezes.load(SeqCst))
    }

    /// True from the moment of waking, even for a task that runs before the next heartbeat.
    pub fn has_frozen_since(&self, freeze_count: FreezeCount) -> bool {
        self.is_overdue() || self.freezes.load(SeqCst) != freeze_count.0
    }

    /// Call it every [`HEARTBEAT_INTERVAL`]. Returns whether the process has just woken.
    pub fn heartbeat(&self) -> bool {
        let has_woken = self.is_overdue();
        self.freezes.fetch_add(has_woken.into(), SeqCst);
        self.last_heartbeat.store(self.seconds(), SeqCst);
        has_woken
    }

    fn is_overdue(&self) -> bool {
        self.seconds() > self.last_heartbeat.load(SeqCst) + LONGEST_GAP_SECONDS
    }

    fn seconds(&self) -> u32 {
        self.began.elapsed().as_secs() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_freeze_shows_before_and_after_the_next_heartbeat_but_not_to_later_sockets() {
        let freeze_detector = FreezeDetector::new();
        let before = freeze_detector.freeze_count();
        tokio::time::advance(Duration::from_secs(4)).await;
        assert!(!freeze_detector.heartbeat() && !freeze_detector.has_frozen_since(before));

        tokio::time::advance(Duration::from_secs(6)).await;
        assert!(freeze_detector.has_frozen_since(before));
        assert!(freeze_detector.heartbeat() && freeze_detector.has_frozen_since(before));
        assert!(!freeze_detector.has_frozen_since(freeze_detector.freeze_count()));
    }
}

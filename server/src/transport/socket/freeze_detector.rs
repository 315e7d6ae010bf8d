//! Notices that this process has stood still: stopped, swapped out, or on a paused machine.
//!
//! Its clients have given up by then and gone to other nodes, so what they had sent here is out
//! of date. An old `start` would take a run away from the socket that is playing it.

use std::{
    sync::atomic::{AtomicU32, Ordering::SeqCst},
    time::Duration,
};

use tokio::time::Instant;

pub const BEAT: Duration = Duration::from_secs(1);
/// Less than a client waits before it gives a socket up.
const LONGEST_GAP_SECONDS: u32 = 5;

pub struct Vigil {
    began: Instant,
    last_beat: AtomicU32,
    freezes: AtomicU32,
}

/// The stretch between two freezes.
#[derive(Clone, Copy)]
pub struct Spell(u32);

impl Vigil {
    pub fn new() -> Self {
        Self { began: Instant::now(), last_beat: AtomicU32::new(0), freezes: AtomicU32::new(0) }
    }

    pub fn spell(&self) -> Spell {
        Spell(self.freezes.load(SeqCst))
    }

    /// True from the moment of waking, even for a task that runs before the next beat.
    pub fn has_frozen_since(&self, spell: Spell) -> bool {
        self.is_overdue() || self.freezes.load(SeqCst) != spell.0
    }

    /// Call it every [`BEAT`]. Returns whether the process has just woken.
    pub fn beat(&self) -> bool {
        let has_woken = self.is_overdue();
        self.freezes.fetch_add(has_woken.into(), SeqCst);
        self.last_beat.store(self.seconds(), SeqCst);
        has_woken
    }

    fn is_overdue(&self) -> bool {
        self.seconds() > self.last_beat.load(SeqCst) + LONGEST_GAP_SECONDS
    }

    fn seconds(&self) -> u32 {
        self.began.elapsed().as_secs() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_freeze_shows_before_and_after_the_next_beat_but_not_to_later_sockets() {
        let vigil = Vigil::new();
        let before = vigil.spell();
        tokio::time::advance(Duration::from_secs(4)).await;
        assert!(!vigil.beat() && !vigil.has_frozen_since(before));

        tokio::time::advance(Duration::from_secs(6)).await;
        assert!(vigil.has_frozen_since(before));
        assert!(vigil.beat() && vigil.has_frozen_since(before));
        assert!(!vigil.has_frozen_since(vigil.spell()));
    }
}

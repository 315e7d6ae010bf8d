//! Tells this node's players who watches them, from what the watching nodes say in their leases.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use parlor_shared::protocol::{Event, PlayerId};

use super::messages::{Crowd, Lease};
use crate::{features::presence::Presence, platform::pubsub::Subscription};

/// A node that has said nothing for this long has lost its watchers.
const SILENCE: Duration = Duration::from_secs(6);
const SWEEP_INTERVAL: Duration = Duration::from_secs(2);

/// By node, with when it last spoke.
type Crowds = BTreeMap<String, (Crowd, Instant)>;

pub struct Onlookers {
    presence: Arc<Presence>,
    crowds: Mutex<HashMap<PlayerId, Crowds>>,
}

fn summary(crowds: &Crowds) -> Event {
    let mut all = Crowd::default();
    for (crowd, _) in crowds.values() {
        let is_new = |player: &&_| !all.named.contains(*player);
        let new: Vec<_> = crowd.named.iter().filter(is_new).cloned().collect();
        // Someone may watch through two nodes at once.
        all.count += crowd.count.saturating_sub((crowd.named.len() - new.len()) as u32);
        all.named.extend(new);
    }
    all.named.truncate(Crowd::MAX_NAMED);
    Event::Watchers { count: all.count, players: all.named }
}

impl Onlookers {
    pub fn new(presence: Arc<Presence>) -> Self {
        Self { presence, crowds: Mutex::default() }
    }

    pub fn of(&self, player: PlayerId) -> Option<Event> {
        self.crowds.lock().get(&player).map(summary)
    }

    /// Returns whether any watcher is left.
    fn change(
        &self,
        player: PlayerId,
        crowds: &mut Crowds,
        change: impl FnOnce(&mut Crowds),
    ) -> bool {
        let before = summary(crowds);
        change(crowds);
        crowds.retain(|_, (crowd, heard_at)| crowd.count > 0 && heard_at.elapsed() < SILENCE);
        let after = summary(crowds);
        if after != before {
            self.presence.tell(player, after);
        }
        !crowds.is_empty()
    }

    fn hear(&self, Lease { player, node, crowd, .. }: Lease) {
        let mut all = self.crowds.lock();
        let note = |crowds: &mut Crowds| drop(crowds.insert(node, (crowd, Instant::now())));
        if !self.presence.has(player) || !self.change(player, all.entry(player).or_default(), note)
        {
            all.remove(&player);
        }
    }

    pub async fn count_forever(self: Arc<Self>, mut leases: Subscription<Lease>) {
        let mut sweeps = tokio::time::interval(SWEEP_INTERVAL);
        loop {
            tokio::select! {
                lease = leases.next() => self.hear(lease),
                _ = sweeps.tick() => {
                    self.crowds.lock().retain(|&player, crowds| self.change(player, crowds, |_| {}));
                }
            }
        }
    }
}

//! Tells this node's players who watches them, from what the watching nodes say in their leases.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use parlor_shared::protocol::{Event, PlayerId};

use super::messages::{Lease, WatcherList};
use crate::{features::presence::Presence, platform::pubsub::Subscription};

/// A node that has said nothing for this long has lost its watchers.
const SILENCE: Duration = Duration::from_secs(6);
const SWEEP_INTERVAL: Duration = Duration::from_secs(2);

/// By node, with when it last spoke.
type WatcherLists = BTreeMap<String, (WatcherList, Instant)>;

pub struct WatcherCounts {
    presence: Arc<Presence>,
    lists: Mutex<HashMap<PlayerId, WatcherLists>>,
}

fn summary(lists: &WatcherLists) -> Event {
    let mut all = WatcherList::default();
    for (list, _) in lists.values() {
        let is_new = |player: &&_| !all.named.contains(*player);
        let new: Vec<_> = list.named.iter().filter(is_new).cloned().collect();
        // Someone may watch through two nodes at once.
        all.count += list.count.saturating_sub((list.named.len() - new.len()) as u32);
        all.named.extend(new);
    }
    all.named.truncate(WatcherList::MAX_NAMED);
    Event::Watchers { count: all.count, players: all.named }
}

impl WatcherCounts {
    pub fn new(presence: Arc<Presence>) -> Self {
        Self { presence, lists: Mutex::default() }
    }

    pub fn of(&self, player: PlayerId) -> Option<Event> {
        self.lists.lock().get(&player).map(summary)
    }

    /// Returns whether any watcher is left.
    fn change(
        &self,
        player: PlayerId,
        lists: &mut WatcherLists,
        change: impl FnOnce(&mut WatcherLists),
    ) -> bool {
        let before = summary(lists);
        change(lists);
        lists.retain(|_, (list, heard_at)| list.count > 0 && heard_at.elapsed() < SILENCE);
        let after = summary(lists);
        if after != before {
            self.presence.notify(player, after);
        }
        !lists.is_empty()
    }

    fn handle_message(&self, Lease { player, node, list, .. }: Lease) {
        let mut all = self.lists.lock();
        let note = |lists: &mut WatcherLists| drop(lists.insert(node, (list, Instant::now())));
        if !self.presence.has(player) || !self.change(player, all.entry(player).or_default(), note)
        {
            all.remove(&player);
        }
    }

    pub async fn count_forever(self: Arc<Self>, mut leases: Subscription<Lease>) {
        let mut sweeps = tokio::time::interval(SWEEP_INTERVAL);
        loop {
            tokio::select! {
                lease = leases.next() => self.handle_message(lease),
                _ = sweeps.tick() => {
                    self.lists.lock().retain(|&player, lists| self.change(player, lists, |_| {}));
                }
            }
        }
    }
}

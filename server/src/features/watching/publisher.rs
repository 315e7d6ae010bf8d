//! The player's side of watching: moves are published only while some node holds a lease.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use parlor_shared::{day::Timestamp, flat::Flat, protocol::PlayerId, run::Entry};

use super::messages::{FeedMessage, Lease, Position, feed_topic, lease_topic};
use crate::{
    features::play::{OpenRun, RunObserver},
    platform::{expiry, node::Node, pubsub::Subscription, tasks::Tasks},
};

/// Watching nodes renew well within this time.
const LEASE_MS: i64 = 6_000;

pub struct Publisher {
    node: Arc<Node>,
    shown: Mutex<Shown>,
}

#[derive(Default)]
struct Shown {
    /// Each player's runs that have a socket here, and since when. Watchers see the last.
    runs: HashMap<PlayerId, Vec<(Arc<OpenRun>, Timestamp)>>,
    /// Kept by player, so that watchers follow them into their next run.
    leased_until: HashMap<PlayerId, Timestamp>,
}

impl Publisher {
    pub async fn start(node: Arc<Node>, tasks: &Tasks) -> Arc<Self> {
        let leases = node.pubsub.subscribe(lease_topic()).await;
        let publisher = Arc::new(Self { node, shown: Mutex::default() });
        tasks.spawn(publisher.clone().grant_leases_forever(leases));
        publisher
    }

    async fn grant_leases_forever(self: Arc<Self>, mut leases: Subscription<Lease>) {
        loop {
            let Lease { player, wants_snapshot, .. } = leases.next().await;
            let now = self.node.clock.now();
            let mut shown = self.shown.lock();
            expiry::make_room(&mut shown.leased_until, 1, |until| *until > now);
            shown.leased_until.insert(player, now + LEASE_MS);
            if let Some((run, shown_at)) = shown.runs.get(&player).and_then(|runs| runs.last()) {
                self.answer(run, *shown_at, now + LEASE_MS, wants_snapshot);
            }
        }
    }

    /// Published under the run's lock, like its moves, so that watchers get them in order.
    fn answer(&self, run: &OpenRun, shown_at: Timestamp, until: Timestamp, with_snapshot: bool) {
        run.observe_until(until, |played| {
            let at = Position::of(run, played.seq());
            let message = if with_snapshot {
                FeedMessage::Snapshot {
                    at,
                    shown_at,
                    info: run.info.clone(),
                    state: Box::new(played.state()),
                }
            } else {
                FeedMessage::Still { at, shown_at }
            };
            self.publish(run, &message);
        });
    }

    fn publish(&self, run: &OpenRun, message: &FeedMessage) {
        self.node.pubsub.publish(&feed_topic(run.player), message);
    }
}

impl RunObserver for Publisher {
    fn shown(&self, run: &Arc<OpenRun>) {
        let now = self.node.clock.now();
        let mut shown = self.shown.lock();
        shown.runs.entry(run.player).or_default().push((run.clone(), now));
        if let Some(&until) = shown.leased_until.get(&run.player).filter(|&&until| until > now) {
            self.answer(run, now, until, true);
        }
    }

    fn hidden(&self, run: &Arc<OpenRun>) {
        let mut shown = self.shown.lock();
        if let Some(runs) = shown.runs.get_mut(&run.player) {
            runs.retain(|(other, _)| !Arc::ptr_eq(other, run));
            if runs.is_empty() {
                shown.runs.remove(&run.player);
            }
        }
        run.inspect_if_observed(self.node.clock.now(), |played| {
            self.publish(run, &FeedMessage::Left { at: Position::of(run, played.seq()) });
        });
    }

    fn moved(&self, run: &OpenRun, entry: &Entry) {
        let at = Position::of(run, entry.seq);
        self.publish(
            run,
            &FeedMessage::Moved { at, time_ms: entry.time_ms, diff: entry.diff.to_ints() },
        );
    }
}

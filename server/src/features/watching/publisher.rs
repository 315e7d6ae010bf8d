//! The player's side of watching: moves are published only while some node holds a lease.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use parlor_shared::{day::Timestamp, flat::Flat, protocol::PlayerId, run::Entry};

use super::messages::{FeedNews, Lease, Position, feed_topic, lease_topic};
use crate::{
    features::play::{OpenRun, RunObserver},
    platform::{expiry, node::Node, pubsub::Subscription, tasks::Tasks},
};

/// Watching nodes renew well within this time.
const LEASE_MS: i64 = 6_000;

pub struct Feed {
    node: Arc<Node>,
    stage: Mutex<Stage>,
}

#[derive(Default)]
struct Stage {
    /// Each player's runs that have a socket here, and since when. Watchers see the last.
    runs: HashMap<PlayerId, Vec<(Arc<OpenRun>, Timestamp)>>,
    /// Kept by player, so that watchers follow them into their next run.
    leased_until: HashMap<PlayerId, Timestamp>,
}

impl Feed {
    pub async fn start(node: Arc<Node>, tasks: &Tasks) -> Arc<Self> {
        let leases = node.live.subscribe(lease_topic()).await;
        let publisher = Arc::new(Self { node, stage: Mutex::default() });
        tasks.spawn(publisher.clone().grant_leases_forever(leases));
        publisher
    }

    async fn grant_leases_forever(self: Arc<Self>, mut leases: Subscription<Lease>) {
        loop {
            let Lease { player, wants_snapshot, .. } = leases.next().await;
            let now = self.node.clock.now();
            let mut stage = self.stage.lock();
            expiry::make_room(&mut stage.leased_until, 1, |until| *until > now);
            stage.leased_until.insert(player, now + LEASE_MS);
            if let Some((run, shown_at)) = stage.runs.get(&player).and_then(|runs| runs.last()) {
                self.answer(run, *shown_at, now + LEASE_MS, wants_snapshot);
            }
        }
    }

    /// Published under the run's lock, like its moves, so that watchers get them in order.
    fn answer(&self, run: &OpenRun, shown_at: Timestamp, until: Timestamp, with_snapshot: bool) {
        run.observe_until(until, |played| {
            let at = Position::of(run, played.seq());
            let news = if with_snapshot {
                FeedNews::Snapshot {
                    at,
                    shown_at,
                    info: run.info.clone(),
                    state: Box::new(played.state()),
                }
            } else {
                FeedNews::Still { at, shown_at }
            };
            self.publish(run, &news);
        });
    }

    fn publish(&self, run: &OpenRun, news: &FeedNews) {
        self.node.live.publish(&feed_topic(run.player), news);
    }
}

impl RunObserver for Feed {
    fn shown(&self, run: &Arc<OpenRun>) {
        let now = self.node.clock.now();
        let mut stage = self.stage.lock();
        stage.runs.entry(run.player).or_default().push((run.clone(), now));
        if let Some(&until) = stage.leased_until.get(&run.player).filter(|&&until| until > now) {
            self.answer(run, now, until, true);
        }
    }

    fn hidden(&self, run: &Arc<OpenRun>) {
        let mut stage = self.stage.lock();
        if let Some(runs) = stage.runs.get_mut(&run.player) {
            runs.retain(|(shown, _)| !Arc::ptr_eq(shown, run));
            if runs.is_empty() {
                stage.runs.remove(&run.player);
            }
        }
        run.inspect_if_observed(self.node.clock.now(), |played| {
            self.publish(run, &FeedNews::Left { at: Position::of(run, played.seq()) });
        });
    }

    fn moved(&self, run: &OpenRun, entry: &Entry) {
        let at = Position::of(run, entry.seq);
        self.publish(
            run,
            &FeedNews::Moved { at, time_ms: entry.time_ms, diff: entry.diff.to_ints() },
        );
    }
}

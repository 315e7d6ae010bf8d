//! The player's side of watching: moves are published only while some node holds a lease.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use parlor_shared::{day::Timestamp, flat::Flat, protocol::PlayerId, run::Entry};

use crate::{
    features::play::{OpenRun, State},
    platform::{
        expiry,
        node::Node,
        pubsub::{FeedNews, Lease, Subscription, Topic},
    },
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
    pub fn new(node: Arc<Node>) -> Self {
        Self { node, stage: Mutex::default() }
    }

    pub fn show(&self, run: &Arc<OpenRun>) {
        let now = self.node.clock.now();
        let mut stage = self.stage.lock();
        stage.runs.entry(run.player).or_default().push((run.clone(), now));
        if let Some(&until) = stage.leased_until.get(&run.player).filter(|&&until| until > now) {
            self.answer(run, now, until, true);
        }
    }

    pub fn hide(&self, run: &Arc<OpenRun>) {
        let mut stage = self.stage.lock();
        if let Some(runs) = stage.runs.get_mut(&run.player) {
            runs.retain(|(shown, _)| !Arc::ptr_eq(shown, run));
            if runs.is_empty() {
                stage.runs.remove(&run.player);
            }
        }
        let state = run.lock();
        if state.watched_until > self.node.clock.now() {
            self.publish(run, &FeedNews::Left { at: run.position(&state) });
        }
    }

    pub fn publish_move(&self, run: &OpenRun, state: &State, entry: &Entry) {
        let (at, time_ms, diff) = (run.position(state), entry.time_ms, entry.diff.to_ints());
        self.publish(run, &FeedNews::Moved { at, time_ms, diff });
    }

    pub async fn grant_leases_forever(&self, mut leases: Subscription<Lease>) {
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
        let mut state = run.lock();
        state.watched_until = until;
        let at = run.position(&state);
        let news = if with_snapshot {
            FeedNews::Snapshot {
                at,
                shown_at,
                info: run.info.clone(),
                state: Box::new(state.run().state()),
            }
        } else {
            FeedNews::Still { at, shown_at }
        };
        self.publish(run, &news);
    }

    fn publish(&self, run: &OpenRun, news: &FeedNews) {
        self.node.live.publish(&Topic::feed(run.player), news);
    }
}

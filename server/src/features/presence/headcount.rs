//! How many people are playing, on all nodes. Each node counts its own and tells the others.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use super::{Presence, Tab};
use crate::platform::{
    population::Population,
    pubsub::{Subscription, Topic},
};

const INTERVAL: Duration = Duration::from_secs(2);
/// A node that has died says nothing more.
const HOLDS_FOR: Duration = Duration::from_secs(7);

/// Each node's count, and when it was heard.
pub type Headcounts = HashMap<String, (u32, Instant)>;

pub fn headcount_topic() -> Topic<(String, u32)> {
    Topic::new("headcount")
}

impl Presence {
    pub fn people_playing(&self) -> u32 {
        let counts = self.headcounts.lock();
        counts.values().filter(|(_, at)| at.elapsed() < HOLDS_FOR).map(|(count, _)| count).sum()
    }

    pub(super) async fn tell_headcount_forever(self: Arc<Self>) {
        let is_playing = |tab: &Tab| tab.population == Population::People && tab.playing.is_some();
        let mut told = 0;
        loop {
            tokio::time::sleep(INTERVAL).await;
            let count =
                self.here.lock().tabs.values().filter(|it| it.iter().any(is_playing)).count();
            if count + std::mem::replace(&mut told, count) > 0 {
                self.node.pubsub.publish(&headcount_topic(), &(self.node.id.clone(), count as u32));
            }
        }
    }

    pub(super) async fn hear_headcounts_forever(
        self: Arc<Self>,
        mut told: Subscription<(String, u32)>,
    ) {
        loop {
            let (node, count) = told.next().await;
            let mut counts = self.headcounts.lock();
            counts.retain(|_, (_, at)| at.elapsed() < HOLDS_FOR);
            counts.insert(node, (count, Instant::now()));
        }
    }
}

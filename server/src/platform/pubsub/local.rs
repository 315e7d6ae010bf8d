//! Delivers messages to this node's subscribers.

use std::collections::HashMap;

use bytes::Bytes;
use parking_lot::RwLock;
use tokio::sync::{mpsc, oneshot};

/// A topic has gained or lost a subscriber. The sender is dropped once Redis knows.
pub type Change = (String, Option<oneshot::Sender<()>>);

/// One topic of a subscription. Its messages are queued under this number.
pub struct Subscriber {
    pub number: usize,
    pub queue: mpsc::Sender<(usize, Bytes)>,
}

pub struct LocalPubSub {
    topics: RwLock<HashMap<String, Vec<Subscriber>>>,
    changes: Option<mpsc::UnboundedSender<Change>>,
}

impl LocalPubSub {
    pub fn new(changes: Option<mpsc::UnboundedSender<Change>>) -> Self {
        Self { topics: RwLock::default(), changes }
    }

    pub fn deliver(&self, topic: &str, payload: &Bytes) {
        for subscriber in self.topics.read().get(topic).into_iter().flatten() {
            subscriber.queue.try_send((subscriber.number, payload.clone())).ok();
        }
    }

    /// What it returns ends once Redis knows, or at once without Redis.
    pub fn subscribe(&self, topic: &str, subscriber: Subscriber) -> oneshot::Receiver<()> {
        self.topics.write().entry(topic.to_owned()).or_default().push(subscriber);
        let (confirm, confirmed) = oneshot::channel();
        if let Some(changes) = &self.changes {
            changes.send((topic.to_owned(), Some(confirm))).ok();
        }
        confirmed
    }

    pub fn has(&self, topic: &str) -> bool {
        self.topics.read().contains_key(topic)
    }

    pub fn topics(&self) -> Vec<String> {
        self.topics.read().keys().cloned().collect()
    }

    pub fn forget_closed(&self, topic: &str) {
        let mut topics = self.topics.write();
        let Some(subscribers) = topics.get_mut(topic) else { return };
        subscribers.retain(|subscriber| !subscriber.queue.is_closed());
        if subscribers.is_empty() {
            topics.remove(topic);
            if let Some(changes) = &self.changes {
                changes.send((topic.to_owned(), None)).ok();
            }
        }
    }
}

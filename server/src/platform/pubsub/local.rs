//! Delivers messages to this node's subscribers.

use std::{collections::HashMap, sync::Arc, time::Duration};

use bytes::Bytes;
use parking_lot::RwLock;
use serde::de::DeserializeOwned;
use tokio::sync::{mpsc, oneshot};

use super::topic::Topic;

/// A subscriber that is further behind loses messages, as it would to a Redis restart.
const MAX_WAITING_MESSAGES: usize = 4096;
const SUBSCRIBE_PATIENCE: Duration = Duration::from_millis(250);

/// A topic has gained or lost a subscriber. The sender is dropped once Redis knows.
pub type Change = (String, Option<oneshot::Sender<()>>);

pub struct Switchboard {
    topics: RwLock<HashMap<String, Vec<mpsc::Sender<Bytes>>>>,
    changes: Option<mpsc::UnboundedSender<Change>>,
}

pub struct Subscription<M> {
    topic: Topic<M>,
    messages: mpsc::Receiver<Bytes>,
    switchboard: Arc<Switchboard>,
}

impl Switchboard {
    pub fn new(changes: Option<mpsc::UnboundedSender<Change>>) -> Self {
        Self { topics: RwLock::default(), changes }
    }

    pub fn deliver(&self, topic: &str, payload: &Bytes) {
        for subscriber in self.topics.read().get(topic).into_iter().flatten() {
            subscriber.try_send(payload.clone()).ok();
        }
    }

    pub async fn subscribe<M>(self: &Arc<Self>, topic: Topic<M>) -> Subscription<M> {
        let (subscriber, messages) = mpsc::channel(MAX_WAITING_MESSAGES);
        let name = topic.name().to_owned();
        self.topics.write().entry(name.clone()).or_default().push(subscriber);
        let subscription = Subscription { topic, messages, switchboard: self.clone() };
        if let Some(changes) = &self.changes {
            let (done, is_done) = oneshot::channel();
            changes.send((name, Some(done))).ok();
            tokio::time::timeout(SUBSCRIBE_PATIENCE, is_done).await.ok();
        }
        subscription
    }

    pub fn has(&self, topic: &str) -> bool {
        self.topics.read().contains_key(topic)
    }

    pub fn topics(&self) -> Vec<String> {
        self.topics.read().keys().cloned().collect()
    }

    fn forget_closed(&self, topic: &str) {
        let mut topics = self.topics.write();
        let Some(subscribers) = topics.get_mut(topic) else { return };
        subscribers.retain(|subscriber| !subscriber.is_closed());
        if subscribers.is_empty() {
            topics.remove(topic);
            if let Some(changes) = &self.changes {
                changes.send((topic.to_owned(), None)).ok();
            }
        }
    }
}

impl<M: DeserializeOwned> Subscription<M> {
    /// The next message. One that cannot be read, say from a newer node, counts as lost.
    pub async fn next(&mut self) -> M {
        while let Some(payload) = self.messages.recv().await {
            if let Ok(message) = rmp_serde::from_slice(&payload) {
                return message;
            }
        }
        // The switchboard keeps the sender for as long as this subscription lives.
        std::future::pending().await
    }
}

impl<M> Drop for Subscription<M> {
    fn drop(&mut self) {
        self.messages.close();
        self.switchboard.forget_closed(self.topic.name());
    }
}

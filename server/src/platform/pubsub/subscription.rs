//! The messages of one or more topics, in the order in which they reached this node.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use futures_util::future::join_all;
use serde::de::DeserializeOwned;
use tokio::{
    sync::{mpsc, oneshot},
    time::timeout,
};

use super::{
    local::{LocalPubSub, Subscriber},
    topic::Topic,
};

/// A subscriber that is further behind loses messages, as it would to a Redis restart.
const MAX_WAITING_MESSAGES: usize = 4096;
const CONFIRMATION_TIMEOUT: Duration = Duration::from_millis(250);

type Decode<M> = Box<dyn Fn(&[u8]) -> Option<M> + Send + Sync>;

pub struct Subscription<M> {
    topics: Vec<(String, Decode<M>)>,
    unconfirmed: Vec<oneshot::Receiver<()>>,
    queue: mpsc::Sender<(usize, Bytes)>,
    messages: mpsc::Receiver<(usize, Bytes)>,
    local: Arc<LocalPubSub>,
}

impl<M> Subscription<M> {
    pub(super) fn new(local: Arc<LocalPubSub>) -> Self {
        let (queue, messages) = mpsc::channel(MAX_WAITING_MESSAGES);
        Self { topics: Vec::new(), unconfirmed: Vec::new(), queue, messages, local }
    }

    pub fn add<T: DeserializeOwned + 'static>(&mut self, topic: Topic<T>, convert: fn(T) -> M)
    where
        M: 'static,
    {
        let subscriber = Subscriber { number: self.topics.len(), queue: self.queue.clone() };
        self.unconfirmed.push(self.local.subscribe(topic.name(), subscriber));
        let decode = move |payload: &[u8]| rmp_serde::from_slice(payload).ok().map(convert);
        self.topics.push((topic.name().to_owned(), Box::new(decode)));
    }

    /// Waits until other nodes' messages arrive too, unless Redis is slow to agree.
    pub async fn until_confirmed(&mut self) {
        timeout(CONFIRMATION_TIMEOUT, join_all(self.unconfirmed.drain(..))).await.ok();
    }

    /// The next message. One that cannot be read, say from a newer node, counts as lost.
    pub async fn next(&mut self) -> M {
        loop {
            let (number, payload) = self.messages.recv().await.expect("it holds a sender itself");
            let (_, decode) = &self.topics[number];
            if let Some(message) = decode(&payload) {
                return message;
            }
        }
    }
}

impl<M> Drop for Subscription<M> {
    fn drop(&mut self) {
        self.messages.close();
        for (topic, _) in &self.topics {
            self.local.forget_closed(topic);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn two_topics_keep_their_order_and_end_with_the_subscription() {
        let local = Arc::new(LocalPubSub::new(None));
        let mut subscription = Subscription::new(local.clone());
        subscription.add(Topic::<u8>::new("numbers"), Some);
        subscription.add(Topic::new("signals"), |()| None);
        for (topic, payload) in
            [("numbers", 1), ("signals", 0xc0), ("numbers", 0xc1), ("numbers", 2)]
        {
            local.deliver(topic, &Bytes::from(vec![payload]));
        }
        for expected in [Some(1), None, Some(2)] {
            assert_eq!(subscription.next().await, expected);
        }
        drop(subscription);
        assert!(local.topics().is_empty());
    }
}

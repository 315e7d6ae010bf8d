//! Carries messages between nodes through Redis pub/sub. Subscribers on the sending node are
//! served directly, so they do not depend on Redis.

use std::{
    collections::HashSet,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use bytes::Bytes;
use futures_util::{StreamExt, future::try_join_all};
use redis::aio::{PubSubSink, PubSubStream};
use tokio::{sync::mpsc, time::timeout};

use super::local::{Change, LocalPubSub};
use crate::platform::{
    error::{Error, Result},
    redis::{RedisConnection, check_publishing, with_timeout},
    tasks::Tasks,
};

const MAX_WAITING_MESSAGES: usize = 16_384;
const MAX_PIPELINE: usize = 512;
/// Messages that follow one another closely share a write.
const PUBLISH_INTERVAL: Duration = Duration::from_millis(10);
const PING_INTERVAL: Duration = Duration::from_secs(5);
const RETRY_DELAY: Duration = Duration::from_millis(500);

/// Begins each payload, so that a node knows its own echo.
type Sender = [u8; 8];

pub struct RedisPubSub {
    server: Arc<RedisConnection>,
    outgoing: mpsc::Sender<(String, Bytes)>,
    is_subscribed: Arc<AtomicBool>,
}

impl RedisPubSub {
    pub fn start(server: &Arc<RedisConnection>, tasks: &Tasks) -> (Self, Arc<LocalPubSub>) {
        let me: Sender = rand::random();
        let (outgoing, to_publish) = mpsc::channel(MAX_WAITING_MESSAGES);
        let (changes, to_subscribe) = mpsc::unbounded_channel();
        let local = Arc::new(LocalPubSub::new(Some(changes)));
        tasks.spawn(publish_forever(server.clone(), me, to_publish));
        let is_subscribed = Arc::new(AtomicBool::new(true));
        let listener = Listener {
            server: server.clone(),
            me,
            local: local.clone(),
            is_subscribed: is_subscribed.clone(),
        };
        tasks.spawn(listener.listen_forever(to_subscribe));
        (Self { server: server.clone(), outgoing, is_subscribed }, local)
    }

    pub async fn check(&self) -> Result<()> {
        check_publishing(&self.server).await?;
        let is_subscribed = self.is_subscribed.load(Ordering::Relaxed);
        is_subscribed.then_some(()).ok_or(Error::Internal("Redis takes no subscription".into()))
    }

    pub fn publish(&self, topic: &str, payload: Bytes) {
        self.outgoing.try_send((format!("{}{topic}", self.server.prefix), payload)).ok();
    }

    pub async fn listeners(&self, topic: &str) -> Result<u64> {
        let channel = format!("{}{topic}", self.server.prefix);
        let ((_, count),): ((String, u64),) =
            self.server.run(redis::pipe().cmd("PUBSUB").arg("NUMSUB").arg(channel)).await?;
        Ok(count)
    }
}

async fn publish_forever(
    server: Arc<RedisConnection>,
    me: Sender,
    mut waiting: mpsc::Receiver<(String, Bytes)>,
) {
    let mut messages = Vec::new();
    while waiting.recv_many(&mut messages, MAX_PIPELINE).await > 0 {
        let mut commands = redis::pipe();
        for (channel, payload) in messages.drain(..) {
            commands.publish(channel, [&me[..], &payload].concat()).ignore();
        }
        if server.run::<()>(&commands).await.is_err() {
            tokio::time::sleep(RETRY_DELAY).await;
            // Subscribers catch up by themselves, and old messages would only delay that.
            while waiting.try_recv().is_ok() {}
        } else if waiting.len() < MAX_PIPELINE {
            tokio::time::sleep(PUBLISH_INTERVAL).await;
        }
    }
}

struct Listener {
    server: Arc<RedisConnection>,
    me: Sender,
    local: Arc<LocalPubSub>,
    is_subscribed: Arc<AtomicBool>,
}

impl Listener {
    async fn listen_forever(self, mut changes: mpsc::UnboundedReceiver<Change>) {
        loop {
            if let Ok(connection) = with_timeout(self.server.client.get_async_pubsub()).await {
                let (sink, stream) = connection.split();
                let error = tokio::select! {
                    Err(error) = self.keep_subscribed(sink, &mut changes) => error,
                    () = self.deliver(stream) => Error::Internal("Redis closed the connection".into()),
                };
                tracing::warn!(%error, "lost the Redis subscriptions; reconnecting");
            }
            self.is_subscribed.store(false, Ordering::Relaxed);
            // The next connection subscribes to whatever is wanted by then.
            while changes.try_recv().is_ok() {}
            tokio::time::sleep(RETRY_DELAY).await;
        }
    }

    async fn keep_subscribed(
        &self,
        mut sink: PubSubSink,
        changes: &mut mpsc::UnboundedReceiver<Change>,
    ) -> Result<()> {
        for topics in self.local.topics().chunks(MAX_PIPELINE) {
            try_join_all(topics.iter().map(|topic| self.follow(sink.clone(), topic.clone())))
                .await?;
        }
        self.is_subscribed.store(true, Ordering::Relaxed);
        loop {
            let mut changed = Vec::new();
            match timeout(PING_INTERVAL, changes.recv_many(&mut changed, MAX_PIPELINE)).await {
                Ok(0) => return Ok(()),
                Ok(_) => {
                    // A topic that is named twice could be sent in the wrong order.
                    let topics: HashSet<_> = changed.iter().map(|(topic, _done)| topic).collect();
                    let follow = |topic: &String| self.follow(sink.clone(), topic.clone());
                    try_join_all(topics.into_iter().map(follow)).await?;
                }
                Err(_idle) => with_timeout(sink.ping::<()>()).await?,
            }
        }
    }

    /// Subscribes or unsubscribes, whichever this node's subscribers need now.
    async fn follow(&self, mut sink: PubSubSink, topic: String) -> Result<()> {
        let channel = format!("{}{topic}", self.server.prefix);
        if self.local.has(&topic) {
            with_timeout(sink.subscribe(channel)).await
        } else {
            with_timeout(sink.unsubscribe(channel)).await
        }
    }

    async fn deliver(&self, mut stream: PubSubStream) {
        while let Some(message) = stream.next().await {
            let topic = message.get_channel_name().strip_prefix(&self.server.prefix);
            if let (Some(topic), Some((sender, payload))) =
                (topic, message.get_payload_bytes().split_first_chunk())
                && *sender != self.me
            {
                self.local.deliver(topic, &Bytes::copy_from_slice(payload));
            }
        }
    }
}

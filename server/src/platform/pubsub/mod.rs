//! Pub/sub between the tasks of this node and, through Redis, between nodes.
//!
//! It may lose any message, so every subscriber has a way to catch up.

mod local;
mod redis;
mod subscription;
mod topic;

use std::{convert::identity, sync::Arc};

use parlor_shared::protocol::Format;
use serde::{Serialize, de::DeserializeOwned};

use self::{local::LocalPubSub, redis::RedisPubSub};
pub use self::{subscription::Subscription, topic::Topic};
use crate::platform::{error::Result, redis::RedisConnection, tasks::Tasks};

pub struct PubSub {
    local: Arc<LocalPubSub>,
    redis: Option<RedisPubSub>,
}

impl PubSub {
    pub fn start(redis: Option<&Arc<RedisConnection>>, tasks: &Tasks) -> Self {
        let Some(redis) = redis else {
            return Self { local: Arc::new(LocalPubSub::new(None)), redis: None };
        };
        let (redis, local) = RedisPubSub::start(redis, tasks);
        Self { local, redis: Some(redis) }
    }

    /// Sends to every subscriber on every node, this one included. It never waits.
    pub fn publish<M: Serialize>(&self, topic: &Topic<M>, message: &M) {
        let payload = Format::MessagePack.encode(message).into();
        self.local.deliver(topic.name(), &payload);
        if let Some(redis) = &self.redis {
            redis.publish(topic.name(), payload);
        }
    }

    /// Returns once other nodes' messages arrive too, unless Redis is slow to agree.
    pub async fn subscribe<M: DeserializeOwned + 'static>(
        &self,
        topic: Topic<M>,
    ) -> Subscription<M> {
        let mut subscription = self.empty_subscription();
        subscription.add(topic, identity);
        subscription.until_confirmed().await;
        subscription
    }

    pub fn empty_subscription<M>(&self) -> Subscription<M> {
        Subscription::new(self.local.clone())
    }

    /// Whether another node may be listening; true when in doubt.
    pub async fn may_reach<M>(&self, topic: &Topic<M>) -> bool {
        self.listeners(topic).await.map_or(true, |count| count > 0)
    }

    /// How many nodes listen through Redis.
    pub async fn listeners<M>(&self, topic: &Topic<M>) -> Result<u64> {
        match &self.redis {
            None => Ok(0),
            Some(redis) => redis.listeners(topic.name()).await,
        }
    }

    /// Fails unless messages reach other nodes.
    pub async fn check(&self) -> Result<()> {
        match &self.redis {
            None => Ok(()),
            Some(redis) => redis.check().await,
        }
    }
}

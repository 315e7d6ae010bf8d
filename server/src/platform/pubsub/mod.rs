//! The live layer: rankings and pub/sub, in this process or shared through Redis.
//!
//! It holds nothing that SQL or the living nodes cannot rebuild, and it may lose any message.

mod local;
mod redis;
mod topic;

use std::sync::Arc;

use anyhow::Context;
use parlor_shared::protocol::Format;
use serde::Serialize;

pub use self::{
    local::Subscription,
    topic::{
        CircleNews, Claim, Crowd, FeedNews, HeatNews, Lease, NodeMail, Position, SocketNews,
        Status, Topic,
    },
};
use self::{local::Switchboard, redis::RedisBus};
use crate::{
    features::leaderboards::{
        MemoryRankings, RankingChange, RankingWrite, Ranks, Reading, RedisRankings,
    },
    platform::{
        self,
        error::{Error, Result},
        population::BoardKey,
        redis::RedisLink,
        service_url::ServiceUrl,
        tasks::Tasks,
    },
};

pub struct Live {
    switchboard: Arc<Switchboard>,
    backend: Backend,
}

enum Backend {
    InProcess(MemoryRankings),
    Redis { link: Arc<RedisLink>, bus: RedisBus, rankings: RedisRankings },
}

impl Live {
    pub async fn open(
        url: Option<&ServiceUrl>,
        namespace: &str,
        tasks: &Tasks,
    ) -> anyhow::Result<Self> {
        let Some(url) = url else {
            let backend = Backend::InProcess(MemoryRankings::default());
            return Ok(Self { switchboard: Arc::new(Switchboard::new(None)), backend });
        };
        let unusable = || format!("cannot use Redis at {url}");
        let link = RedisLink::new(url, format!("parlor:{namespace}:")).with_context(unusable)?;
        let link = Arc::new(link);
        let rankings = RedisRankings::new(link.clone());
        let check = async {
            platform::redis::check_commands(&link, &rankings).await?;
            platform::redis::check_subscribing(&link).await
        };
        check.await.map_err(platform::redis::explain).with_context(unusable)?;
        let (bus, switchboard) = RedisBus::start(&link, tasks);
        Ok(Self { switchboard, backend: Backend::Redis { link, bus, rankings } })
    }

    /// Sends to every subscriber on every node, this one included. It never waits.
    pub fn publish<M: Serialize>(&self, topic: &Topic<M>, message: &M) {
        let payload = Format::MessagePack.encode(message).into();
        self.switchboard.deliver(topic.name(), &payload);
        if let Backend::Redis { bus, .. } = &self.backend {
            bus.publish(topic.name(), payload);
        }
    }

    /// Returns once other nodes' messages arrive too, unless Redis is slow to agree.
    pub async fn subscribe<M>(&self, topic: Topic<M>) -> Subscription<M> {
        self.switchboard.subscribe(topic).await
    }

    /// Whether another node may be listening; true when in doubt.
    pub async fn may_reach<M>(&self, topic: &Topic<M>) -> bool {
        self.listeners(topic).await.map_or(true, |count| count > 0)
    }

    /// How many nodes listen through Redis.
    pub async fn listeners<M>(&self, topic: &Topic<M>) -> Result<u64> {
        match &self.backend {
            Backend::InProcess(_) => Ok(0),
            Backend::Redis { bus, .. } => bus.listeners(topic.name()).await,
        }
    }

    pub fn name(&self) -> &'static str {
        match self.backend {
            Backend::InProcess(_) => "in this process",
            Backend::Redis { .. } => "Redis",
        }
    }

    /// Fails unless rankings and messages work.
    pub async fn check(&self) -> Result<()> {
        let Backend::Redis { link, rankings, bus } = &self.backend else { return Ok(()) };
        platform::redis::check_commands(link, rankings).await?;
        let is_subscribed = bus.is_subscribed();
        is_subscribed.then_some(()).ok_or(Error::Internal("Redis takes no subscription".into()))
    }

    pub async fn last_ranking_write(&self, generation: &str) -> Result<i64> {
        match &self.backend {
            Backend::InProcess(rankings) => Ok(rankings.last_write(generation)),
            Backend::Redis { rankings, .. } => rankings.last_write(generation).await,
        }
    }

    pub async fn ranked(
        &self,
        generation: &str,
        board: &BoardKey,
        ranks: Ranks,
    ) -> Result<Reading> {
        match &self.backend {
            Backend::InProcess(rankings) => Ok(rankings.read(generation, board, ranks)),
            Backend::Redis { rankings, .. } => rankings.read(generation, board, ranks).await,
        }
    }

    /// Makes all of the changes, or none.
    pub async fn write_rankings(
        &self,
        write: &RankingWrite,
        changes: &[RankingChange],
    ) -> Result<()> {
        match &self.backend {
            Backend::InProcess(rankings) => rankings.write(write, changes),
            Backend::Redis { rankings, .. } => rankings.write(write, changes).await?,
        }
        Ok(())
    }
}

//! The live layer: rankings and pub/sub, in this process or shared through Redis.
//!
//! It holds nothing that SQL or the living nodes cannot rebuild, and it may lose any message.

mod memory_rankings;
mod news;
mod redis_bus;
mod redis_link;
mod redis_rankings;
mod switchboard;

use std::sync::Arc;

use anyhow::Context;
use parlor_shared::protocol::{Format, PlayerId};
use serde::Serialize;

use self::{
    memory_rankings::MemoryRankings, redis_bus::RedisBus, redis_link::RedisLink,
    redis_rankings::RedisRankings, switchboard::Switchboard,
};
pub use self::{
    news::{
        CircleNews, Claim, Crowd, FeedNews, HeatNews, Lease, NodeMail, Position, SocketNews,
        Status, Topic,
    },
    switchboard::Subscription,
};
use crate::{error::Result, league::BoardKey, service_url::ServiceUrl, tasks::Tasks};

pub struct Live {
    switchboard: Arc<Switchboard>,
    backend: Backend,
}

enum Backend {
    InProcess(MemoryRankings),
    Redis { link: Arc<RedisLink>, bus: RedisBus, rankings: RedisRankings },
}

/// Which ranks to read, counted from 0.
#[derive(Debug, Clone, Copy)]
pub enum Ranks {
    From {
        offset: u64,
        limit: u64,
    },
    /// The player and `reach` others on each side; nobody if the player is not ranked.
    Around {
        player: PlayerId,
        reach: u64,
    },
}

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct RankedPlayers {
    /// The length of the whole ranking.
    pub total: u64,
    /// The rank of the first of `players`, from 0.
    pub offset: u64,
    pub players: Vec<PlayerId>,
}

impl Ranks {
    /// The player that [`Ranks::Around`] names.
    pub fn centre(self) -> Option<PlayerId> {
        match self {
            Self::Around { player, .. } => Some(player),
            Self::From { .. } => None,
        }
    }

    /// Offset and limit, given the rank of the [`centre`](Self::centre).
    pub fn window(self, rank: Option<u64>) -> (u64, u64) {
        match (self, rank) {
            (Self::From { offset, limit }, _) => (offset, limit),
            (Self::Around { reach, .. }, Some(rank)) => {
                (rank.saturating_sub(reach), rank.min(reach) + 1 + reach)
            }
            (Self::Around { .. }, None) => (0, 0),
        }
    }
}

impl Live {
    pub async fn open(
        url: Option<&ServiceUrl>,
        installation: &str,
        tasks: &Tasks,
    ) -> anyhow::Result<Self> {
        let Some(url) = url else {
            let backend = Backend::InProcess(MemoryRankings::default());
            return Ok(Self { switchboard: Arc::new(Switchboard::new(None)), backend });
        };
        let link = RedisLink::open(url, format!("parlor:{installation}:")).await;
        let link = Arc::new(link.with_context(|| format!("cannot use Redis at {url}"))?);
        let (bus, switchboard) = RedisBus::start(&link, tasks);
        let rankings = RedisRankings::new(link.clone());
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
        match &self.backend {
            Backend::InProcess(_) => false,
            Backend::Redis { bus, .. } => {
                bus.listeners(topic.name()).await.map_or(true, |count| count > 0)
            }
        }
    }

    pub fn name(&self) -> &'static str {
        match self.backend {
            Backend::InProcess(_) => "in this process",
            Backend::Redis { .. } => "Redis",
        }
    }

    pub async fn ping(&self) -> Result<()> {
        match &self.backend {
            Backend::InProcess(_) => Ok(()),
            Backend::Redis { link, .. } => link.run(redis::pipe().cmd("PING").ignore()).await,
        }
    }

    /// `None` if the ranking has to be rebuilt first. Equal keys are ordered by player id.
    pub async fn ranked(&self, board: &BoardKey, ranks: Ranks) -> Result<Option<RankedPlayers>> {
        match &self.backend {
            Backend::InProcess(rankings) => Ok(rankings.read(board, ranks)),
            Backend::Redis { rankings, .. } => rankings.read(board, ranks).await,
        }
    }

    /// Call it before reading from SQL what is to be written. Writes of earlier turns are refused
    /// from now on, so that one which was delayed cannot undo a newer one.
    pub async fn take_turn_at_rankings(&self, turn: &str) -> Result<()> {
        match &self.backend {
            Backend::InProcess(_) => Ok(()),
            Backend::Redis { rankings, .. } => rankings.take_turn(turn).await,
        }
    }

    /// Sets players' keys; `None` removes a player.
    pub async fn update_ranking(
        &self,
        turn: &str,
        board: &BoardKey,
        changes: &[(Option<u64>, PlayerId)],
    ) -> Result<()> {
        match &self.backend {
            Backend::InProcess(rankings) => rankings.update(board, changes),
            Backend::Redis { rankings, .. } => rankings.write(turn, board, changes, false).await?,
        }
        Ok(())
    }

    pub async fn rebuild_ranking(
        &self,
        turn: &str,
        board: &BoardKey,
        keys: Vec<(u64, PlayerId)>,
    ) -> Result<()> {
        match &self.backend {
            Backend::InProcess(rankings) => rankings.rebuild(board, keys),
            Backend::Redis { rankings, .. } => {
                let all: Vec<_> =
                    keys.into_iter().map(|(key, player)| (Some(key), player)).collect();
                rankings.write(turn, board, &all, true).await?;
            }
        }
        Ok(())
    }
}

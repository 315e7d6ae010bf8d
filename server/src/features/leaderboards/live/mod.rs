//! The order of each leaderboard, in this process or in Redis. SQL can rebuild all of it.

mod memory;
mod redis;

use std::sync::Arc;

use parlor_shared::protocol::PlayerId;

use self::{memory::MemoryRankings, redis::RedisRankings};
use super::key::LeaderboardKey;
use crate::platform::{error::Result, redis::RedisConnection};

pub enum LiveRankings {
    InProcess(MemoryRankings),
    Redis(RedisRankings),
}

impl LiveRankings {
    pub fn new(redis: Option<&Arc<RedisConnection>>) -> Self {
        match redis {
            None => Self::InProcess(MemoryRankings::default()),
            Some(redis) => Self::Redis(RedisRankings::new(redis.clone())),
        }
    }

    /// Fails unless Redis takes the commands that rankings need.
    pub async fn check(&self) -> Result<()> {
        match self {
            Self::InProcess(_) => Ok(()),
            Self::Redis(rankings) => rankings.check().await,
        }
    }

    pub async fn last_write(&self, generation: &str) -> Result<i64> {
        match self {
            Self::InProcess(rankings) => Ok(rankings.last_write(generation)),
            Self::Redis(rankings) => rankings.last_write(generation).await,
        }
    }

    /// One reading for each window, in order.
    pub async fn read(
        &self,
        generation: &str,
        windows: &[(&LeaderboardKey, Ranks)],
    ) -> Result<Vec<Reading>> {
        match self {
            Self::InProcess(rankings) => Ok(windows
                .iter()
                .map(|&(key, ranks)| rankings.read(generation, key, ranks))
                .collect()),
            Self::Redis(rankings) => rankings.read(generation, windows).await,
        }
    }

    /// Makes all of the changes, or none.
    pub async fn write(&self, write: &RankingWrite, changes: &[RankingChange]) -> Result<()> {
        match self {
            Self::InProcess(rankings) => rankings.write(write, changes),
            Self::Redis(rankings) => rankings.write(write, changes).await?,
        }
        Ok(())
    }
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

pub struct Reading {
    /// The number of the last write to any ranking of the generation; 0 before the first.
    pub last_write: i64,
    /// `None` if the ranking has to be rebuilt first. Equal keys are ordered by player id.
    pub ranked: Option<RankedPlayers>,
}

/// A write is refused if a later one has been made, so that one which was delayed cannot undo it.
pub struct RankingWrite {
    pub generation: String,
    pub number: i64,
    /// It is also refused if this earlier write has been lost.
    pub follows: i64,
}

pub struct RankingChange {
    pub leaderboard: LeaderboardKey,
    /// Players' keys; `None` removes a player.
    pub rows: Vec<(Option<u64>, PlayerId)>,
    pub rebuild: Option<RebuildStep>,
}

#[derive(Clone, Copy)]
pub struct RebuildStep {
    /// The number of the rebuild's first write.
    pub began_with: i64,
    pub is_last: bool,
}

//! Rankings as Redis sorted sets.

use std::sync::Arc;

use parlor_shared::protocol::PlayerId;

use super::{RankedPlayers, Ranks, redis_link::RedisLink};
use crate::{error::Result, league::BoardKey};

/// The last member of a whole ranking. A set without it was emptied, has expired or was never
/// built, whatever has been added to it since.
const WHOLE: &str = "whole";
const LIFETIME_SECONDS: i64 = 24 * 60 * 60;
const MEMBERS_PER_COMMAND: usize = 5000;

pub(super) struct RedisRankings(Arc<RedisLink>);

/// Equal scores sort by bytes, so ids are padded to sort as numbers do.
fn member(player: PlayerId) -> String {
    format!("{:016x}", player.0)
}

impl RedisRankings {
    pub fn new(link: Arc<RedisLink>) -> Self {
        Self(link)
    }

    pub async fn read(&self, board: &BoardKey, ranks: Ranks) -> Result<Option<RankedPlayers>> {
        let key = self.key(board);
        let (rank,) = match ranks {
            Ranks::Around { player, .. } => {
                self.0.run(redis::pipe().zrank(&key, member(player))).await?
            }
            Ranks::From { .. } => (None,),
        };
        let (offset, limit) = ranks.window(rank);
        let mut read = redis::pipe();
        read.atomic().zrank(&key, WHOLE).cmd("ZRANGE").arg(&key).arg(offset).arg(offset + limit);
        let (total, members): (Option<u64>, Vec<String>) = self.0.run(&read).await?;
        let ids = members.iter().filter_map(|member| i64::from_str_radix(member, 16).ok());
        let players = ids.take(limit as usize).map(PlayerId).collect();
        Ok(total.map(|total| RankedPlayers { total, offset, players }))
    }

    pub async fn update(
        &self,
        board: &BoardKey,
        changes: &[(Option<u64>, PlayerId)],
    ) -> Result<()> {
        let (key, mut commands) = (self.key(board), redis::pipe());
        for &(rank_key, player) in changes {
            match rank_key {
                Some(rank_key) => commands.zadd(&key, member(player), rank_key),
                None => commands.zrem(&key, member(player)),
            };
        }
        self.0.run(commands.expire(&key, LIFETIME_SECONDS)).await
    }

    pub async fn rebuild(&self, board: &BoardKey, keys: &[(u64, PlayerId)]) -> Result<()> {
        let (key, mut commands) = (self.key(board), redis::pipe());
        commands.atomic().del(&key);
        for chunk in keys.chunks(MEMBERS_PER_COMMAND) {
            let members: Vec<_> =
                chunk.iter().map(|&(rank_key, player)| (rank_key, member(player))).collect();
            commands.zadd_multiple(&key, &members);
        }
        self.0.run(commands.zadd(&key, WHOLE, "+inf").expire(&key, LIFETIME_SECONDS)).await
    }

    fn key(&self, board: &BoardKey) -> String {
        format!("{}ranking:{board}", self.0.prefix)
    }
}

//! Rankings as Redis sorted sets.

use std::sync::Arc;

use parlor_shared::protocol::PlayerId;

use super::{RankedPlayers, Ranks, redis_link::RedisLink};
use crate::{
    error::{Error, Result},
    league::BoardKey,
};

const LIFETIME_SECONDS: u64 = 24 * 60 * 60;
/// Takes the turn's key and the ranking's; then the turn, the lifetime, whether to start afresh,
/// and pairs of score and member, where no score removes the member.
const WRITE_IN_TURN: &str = "
    if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
    if ARGV[3] == '1' then redis.call('DEL', KEYS[2]) end
    for at = 4, #ARGV, 2 do
        if ARGV[at] == '' then redis.call('ZREM', KEYS[2], ARGV[at + 1])
        else redis.call('ZADD', KEYS[2], ARGV[at], ARGV[at + 1]) end
    end
    redis.call('EXPIRE', KEYS[2], ARGV[2])
    return 1";

pub(super) struct RedisRankings(Arc<RedisLink>);

/// Equal scores sort by bytes, so ids are padded to sort as numbers do.
fn member(player: PlayerId) -> String {
    format!("{:016x}", player.0)
}

/// The last member of a whole ranking. A set without it was emptied, has expired, was never
/// built or comes from an old snapshot, whatever has been added to it since.
fn seal(life_of_redis: &str) -> String {
    format!("whole {life_of_redis}")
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
        let read = |life: &str| {
            let mut read = redis::pipe();
            read.atomic().zrank(&key, seal(life));
            read.cmd("ZRANGE").arg(&key).arg(offset).arg(offset + limit);
            read
        };
        let (total, members): (Option<u64>, Vec<String>) = self.0.run_in_life(read).await?;
        let ids = members.iter().filter_map(|member| i64::from_str_radix(member, 16).ok());
        let players = ids.take(limit as usize).map(PlayerId).collect();
        Ok(total.map(|total| RankedPlayers { total, offset, players }))
    }

    pub async fn take_turn(&self, turn: &str) -> Result<()> {
        self.0.run(redis::pipe().set_ex(self.turn_key(), turn, LIFETIME_SECONDS).ignore()).await
    }

    /// With `is_whole`, the changes replace the ranking.
    pub async fn write(
        &self,
        turn: &str,
        board: &BoardKey,
        changes: &[(Option<u64>, PlayerId)],
        is_whole: bool,
    ) -> Result<()> {
        let write = |life: &str| {
            let mut write = redis::pipe();
            write.cmd("EVAL").arg(WRITE_IN_TURN).arg(2).arg(self.turn_key()).arg(self.key(board));
            write.arg(turn).arg(LIFETIME_SECONDS).arg(is_whole);
            for &(rank_key, player) in changes {
                write
                    .arg(rank_key.map(|key| key.to_string()).unwrap_or_default())
                    .arg(member(player));
            }
            if is_whole {
                write.arg("+inf").arg(seal(life));
            }
            write
        };
        let (was_in_turn,): (bool,) = self.0.run_in_life(write).await?;
        was_in_turn.then_some(()).ok_or(Error::Timeout("this node's turn at the rankings"))
    }

    fn turn_key(&self) -> String {
        format!("{}turn", self.0.prefix)
    }

    fn key(&self, board: &BoardKey) -> String {
        format!("{}ranking:{board}", self.0.prefix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{league::League, service_url::ServiceUrl, tokens};

    #[tokio::test]
    async fn a_write_that_arrives_after_its_turn_changes_nothing() {
        let url = std::env::var("PARLOR_TEST_REDIS_URL").expect("use tests/run");
        let link = RedisLink::open(&ServiceUrl::redis(&url).unwrap(), tokens::random::<8>()).await;
        let rankings = RedisRankings::new(Arc::new(link.unwrap()));
        let board = BoardKey { league: League::Bots, game: "pour".into(), board: "any".into() };
        let [ann, bo] = [1, 2].map(PlayerId);
        rankings.take_turn("early").await.unwrap();
        rankings.take_turn("late").await.unwrap();
        rankings.write("late", &board, &[(Some(7), ann), (Some(5), bo)], true).await.unwrap();

        for is_whole in [false, true] {
            assert!(rankings.write("early", &board, &[(Some(9), bo)], is_whole).await.is_err());
        }
        let ranked = rankings.read(&board, Ranks::From { offset: 0, limit: 9 }).await.unwrap();
        assert_eq!(ranked.unwrap().players, [bo, ann]);
    }
}

//! Rankings as Redis sorted sets.

use std::sync::Arc;

use parlor_shared::protocol::PlayerId;

use super::{RankedPlayers, RankingChange, RankingWrite, Ranks, Reading, RebuildStep};
use crate::{
    features::leaderboards::key::LeaderboardKey,
    platform::{
        error::{Error, Result},
        population::Population,
        redis::RedisConnection,
    },
};

const LIFETIME_SECONDS: u64 = 24 * 60 * 60;
/// The last member of a whole ranking. A set without it has expired, was never built or is being
/// built, whatever has been added to it.
const COMPLETE_MARK: &str = "whole";
/// Takes the key of the last write's number, and the rankings' keys. Then come the number that this
/// write follows, its own, the lifetime, and edits of three: a ranking's place among the keys, a
/// score and a member. No score removes the member. `COMPLETE_MARK` as the score puts that mark in its
/// place, if it is still there.
const WRITE: &str = "
    local last = tonumber(redis.call('GET', KEYS[1]) or 0)
    if last < tonumber(ARGV[1]) or last > tonumber(ARGV[2]) then return 0 end
    for at = 4, #ARGV, 3 do
        local key, score, member = KEYS[tonumber(ARGV[at])], ARGV[at + 1], ARGV[at + 2]
        if score == '' then redis.call('ZREM', key, member)
        elseif score ~= 'whole' then redis.call('ZADD', key, score, member)
        elseif redis.call('ZREM', key, member) == 1 then redis.call('ZADD', key, '+inf', score) end
    end
    redis.call('SET', KEYS[1], ARGV[2])
    for _, key in ipairs(KEYS) do redis.call('EXPIRE', key, ARGV[3]) end
    return 1";

/// Takes the key of the last write's number and one ranking's, and then pairs: a member, known by its
/// 16 digits, and a reach, or else an offset and a limit. Returns that number, the ranking's length
/// if it is whole, and each window's offset and members.
const READ: &str = "
    local windows = {}
    for at = 1, #ARGV, 2 do
        local offset, limit = tonumber(ARGV[at]), tonumber(ARGV[at + 1])
        if #ARGV[at] == 16 then
            local rank, reach = redis.call('ZRANK', KEYS[2], ARGV[at]), limit
            offset = rank and math.max(rank - reach, 0) or 0
            limit = rank and rank - offset + 1 + reach or 0
        end
        local members = limit > 0 and redis.call('ZRANGE', KEYS[2], offset, offset + limit - 1) or {}
        windows[#windows + 1] = {offset, members}
    end
    return {redis.call('GET', KEYS[1]), redis.call('ZRANK', KEYS[2], 'whole'), windows}";

type ReadReply = (Option<i64>, Option<u64>, Vec<(u64, Vec<String>)>);

pub struct RedisRankings(Arc<RedisConnection>);

/// Equal scores sort by bytes, so ids are padded to sort as numbers do.
fn member(player: PlayerId) -> String {
    format!("{:016x}", player.0)
}

/// Shows that the set has not been evicted since a rebuild began. It sorts after the mark.
fn marker(RebuildStep { began_with, .. }: RebuildStep) -> String {
    format!("{COMPLETE_MARK} after {began_with}")
}

impl RedisRankings {
    pub fn new(server: Arc<RedisConnection>) -> Self {
        Self(server)
    }

    pub async fn check(&self) -> Result<()> {
        const NAME: &str = "check";
        let leaderboard =
            LeaderboardKey { population: Population::Bots, game: NAME.into(), name: NAME.into() };
        let write = RankingWrite { generation: NAME.into(), number: 0, follows: 0 };
        let rebuild = Some(RebuildStep { began_with: 0, is_last: true });
        self.write(
            &write,
            &[RankingChange { leaderboard: leaderboard.clone(), rows: Vec::new(), rebuild }],
        )
        .await?;
        let windows =
            [Ranks::Around { player: PlayerId(0), reach: 0 }, Ranks::From { offset: 0, limit: 1 }];
        self.read(NAME, &windows.map(|ranks| (&leaderboard, ranks))).await.map(drop)
    }

    pub async fn last_write(&self, generation: &str) -> Result<i64> {
        let (number,): (Option<i64>,) =
            self.0.run(redis::pipe().get(self.last_write_key(generation))).await?;
        Ok(number.unwrap_or(0))
    }

    /// One round trip. Windows of one ranking that stand together are read at one moment.
    pub async fn read(
        &self,
        generation: &str,
        windows: &[(&LeaderboardKey, Ranks)],
    ) -> Result<Vec<Reading>> {
        let mut scripts = redis::pipe();
        for windows in windows.chunk_by(|one, other| one.0 == other.0) {
            scripts.cmd("EVAL").arg(READ).arg(2);
            scripts.arg(self.last_write_key(generation)).arg(self.key(generation, windows[0].0));
            for &(_, ranks) in windows {
                match ranks {
                    Ranks::From { offset, limit } => scripts.arg(offset).arg(limit),
                    Ranks::Around { player, reach } => scripts.arg(member(player)).arg(reach),
                };
            }
        }
        let mut readings = Vec::new();
        for (last_write, total, windows) in self.0.run::<Vec<ReadReply>>(&scripts).await? {
            for (offset, members) in windows {
                let ids = members.iter().filter_map(|member| i64::from_str_radix(member, 16).ok());
                let players = ids.map(PlayerId).collect();
                readings.push(Reading {
                    last_write: last_write.unwrap_or(0),
                    ranked: total.map(|total| RankedPlayers { total, offset, players }),
                });
            }
        }
        Ok(readings)
    }

    pub async fn write(&self, write: &RankingWrite, changes: &[RankingChange]) -> Result<()> {
        let mut script = redis::pipe();
        script.cmd("EVAL").arg(WRITE).arg(1 + changes.len());
        script.arg(self.last_write_key(&write.generation));
        for change in changes {
            script.arg(self.key(&write.generation, &change.leaderboard));
        }
        script.arg(write.follows).arg(write.number).arg(LIFETIME_SECONDS);
        for (place, RankingChange { rows, rebuild, .. }) in (2..).zip(changes) {
            if let Some(step) = rebuild.filter(|step| step.began_with == write.number) {
                script.arg(place).arg("+inf").arg(marker(step));
            }
            for &(rank_key, player) in rows {
                let score = rank_key.map(|key| key.to_string()).unwrap_or_default();
                script.arg(place).arg(score).arg(member(player));
            }
            if let Some(step) = rebuild.filter(|step| step.is_last) {
                script.arg(place).arg(COMPLETE_MARK).arg(marker(step));
            }
        }
        let (is_made,): (bool,) = self.0.run(&script).await?;
        is_made.then_some(()).ok_or(Error::Timeout("this node's turn at the rankings"))
    }

    fn last_write_key(&self, generation: &str) -> String {
        format!("{}{generation}:last-write", self.0.prefix)
    }

    fn key(&self, generation: &str, leaderboard: &LeaderboardKey) -> String {
        format!("{}{generation}:ranking:{leaderboard}", self.0.prefix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::{population::Population, service_url::ServiceUrl, tokens};

    const ANN: PlayerId = PlayerId(1);
    const BO: PlayerId = PlayerId(2);

    fn rankings() -> RedisRankings {
        let url = std::env::var("PARLOR_TEST_REDIS_URL").expect("use tests/run");
        let server = RedisConnection::new(&ServiceUrl::redis(&url).unwrap(), tokens::random::<8>());
        RedisRankings::new(Arc::new(server.unwrap()))
    }

    fn board() -> LeaderboardKey {
        LeaderboardKey { population: Population::Bots, game: "pour".into(), name: "any".into() }
    }

    async fn write(
        rankings: &RedisRankings,
        (follows, number): (i64, i64),
        (key, player): (u64, PlayerId),
        rebuild: Option<RebuildStep>,
    ) -> Result<()> {
        let write = RankingWrite { generation: "g".into(), number, follows };
        let change =
            RankingChange { leaderboard: board(), rows: vec![(Some(key), player)], rebuild };
        rankings.write(&write, &[change]).await
    }

    async fn order(rankings: &RedisRankings) -> Option<Vec<PlayerId>> {
        let reading = rankings.read("g", &[(&board(), Ranks::From { offset: 0, limit: 9 })]).await;
        reading.unwrap().remove(0).ranked.map(|ranked| ranked.players)
    }

    #[tokio::test]
    async fn a_write_that_comes_late_or_after_a_lost_one_changes_nothing() {
        let rankings = rankings();
        let whole = Some(RebuildStep { began_with: 2, is_last: true });
        write(&rankings, (0, 2), (7, ANN), whole).await.unwrap();
        write(&rankings, (2, 4), (5, BO), None).await.unwrap();
        for numbers in [(2, 3), (5, 6)] {
            assert!(write(&rankings, numbers, (9, BO), None).await.is_err());
        }
        assert_eq!(order(&rankings).await, Some(vec![BO, ANN]));
    }

    #[tokio::test]
    async fn a_ranking_is_whole_only_if_it_has_every_step_of_its_rebuild() {
        for is_evicted in [false, true] {
            let rankings = rankings();
            let step = |is_last| Some(RebuildStep { began_with: 1, is_last });
            write(&rankings, (0, 1), (5, ANN), step(false)).await.unwrap();
            assert_eq!(order(&rankings).await, None);
            if is_evicted {
                let key = rankings.key("g", &board());
                rankings.0.run::<()>(redis::pipe().del(key).ignore()).await.unwrap();
            }
            write(&rankings, (1, 2), (7, BO), step(true)).await.unwrap();
            assert_eq!(order(&rankings).await, (!is_evicted).then(|| vec![ANN, BO]));
        }
    }
}

//! Rankings in this process.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use parlor_shared::protocol::PlayerId;

use super::{RankedPlayers, RankingChange, RankingWrite, Ranks, Reading};
use crate::features::leaderboards::key::LeaderboardKey;

/// A ranking that nobody has read for this long is dropped, to be rebuilt when next needed.
const LIFETIME: Duration = Duration::from_hours(1);

#[derive(Default)]
pub struct MemoryRankings(Mutex<Generation>);

#[derive(Default)]
struct Generation {
    name: String,
    last_write: i64,
    rankings: HashMap<LeaderboardKey, Ranking>,
}

struct Ranking {
    /// Sorted, so that a rank is a binary search.
    order: Vec<(u64, PlayerId)>,
    keys: HashMap<PlayerId, u64>,
    is_whole: bool,
    read_at: Instant,
}

impl Ranking {
    fn empty() -> Self {
        Self { order: Vec::new(), keys: HashMap::new(), is_whole: false, read_at: Instant::now() }
    }

    fn rank(&self, player: PlayerId) -> Option<usize> {
        self.order.binary_search(&(*self.keys.get(&player)?, player)).ok()
    }

    fn read(&mut self, ranks: Ranks) -> Option<RankedPlayers> {
        self.read_at = Instant::now();
        let rank = ranks.centre().and_then(|player| self.rank(player));
        let (offset, limit) = ranks.window(rank.map(|rank| rank as u64));
        let window = self.order.iter().skip(offset as usize).take(limit as usize);
        let players = window.map(|&(_, player)| player).collect();
        self.is_whole.then_some(RankedPlayers { total: self.order.len() as u64, offset, players })
    }

    fn set(&mut self, player: PlayerId, key: Option<u64>) {
        if let Some(rank) = self.rank(player) {
            self.order.remove(rank);
            self.keys.remove(&player);
        }
        if let Some(key) = key {
            let rank = self.order.partition_point(|&row| row < (key, player));
            self.order.insert(rank, (key, player));
            self.keys.insert(player, key);
        }
    }
}

impl MemoryRankings {
    pub fn last_write(&self, generation: &str) -> i64 {
        let held = self.0.lock();
        if held.name == generation { held.last_write } else { 0 }
    }

    pub fn read(&self, generation: &str, leaderboard: &LeaderboardKey, ranks: Ranks) -> Reading {
        let mut held = self.0.lock();
        if held.name != generation {
            return Reading { last_write: 0, ranked: None };
        }
        let ranked = held.rankings.get_mut(leaderboard).and_then(|ranking| ranking.read(ranks));
        Reading { last_write: held.last_write, ranked }
    }

    /// Only this node's one worker writes, so no write comes late or is lost.
    pub fn write(&self, write: &RankingWrite, changes: &[RankingChange]) {
        let mut held = self.0.lock();
        if held.name != write.generation {
            *held = Generation { name: write.generation.clone(), ..Generation::default() };
        }
        held.last_write = write.number;
        let rankings = &mut held.rankings;
        for RankingChange { leaderboard, rows, rebuild } in changes {
            if rebuild.is_some_and(|step| step.began_with == write.number) {
                rankings.retain(|_, ranking| ranking.read_at.elapsed() < LIFETIME);
                rankings.insert(leaderboard.clone(), Ranking::empty());
            }
            if let Some(ranking) = rankings.get_mut(leaderboard) {
                rows.iter().for_each(|&(key, player)| ranking.set(player, key));
                ranking.is_whole |= rebuild.is_some_and(|step| step.is_last);
            }
        }
    }
}

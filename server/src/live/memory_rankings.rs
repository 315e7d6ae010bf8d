//! Rankings in this process.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use parlor_shared::protocol::PlayerId;

use super::{RankedPlayers, Ranks};
use crate::league::BoardKey;

/// A ranking that nobody has read for this long is dropped, to be rebuilt when next needed.
const LIFETIME: Duration = Duration::from_hours(1);

#[derive(Default)]
pub(super) struct MemoryRankings(Mutex<HashMap<BoardKey, Ranking>>);

struct Ranking {
    /// Sorted, so that a rank is a binary search.
    order: Vec<(u64, PlayerId)>,
    keys: HashMap<PlayerId, u64>,
    read_at: Instant,
}

impl Ranking {
    fn rank(&self, player: PlayerId) -> Option<usize> {
        self.order.binary_search(&(*self.keys.get(&player)?, player)).ok()
    }
}

impl MemoryRankings {
    pub fn read(&self, board: &BoardKey, ranks: Ranks) -> Option<RankedPlayers> {
        let mut rankings = self.0.lock();
        let ranking = rankings.get_mut(board)?;
        ranking.read_at = Instant::now();
        let rank = ranks.centre().and_then(|player| ranking.rank(player));
        let (offset, limit) = ranks.window(rank.map(|rank| rank as u64));
        let window = ranking.order.iter().skip(offset as usize).take(limit as usize);
        let players = window.map(|&(_, player)| player).collect();
        Some(RankedPlayers { total: ranking.order.len() as u64, offset, players })
    }

    pub fn update(&self, board: &BoardKey, changes: &[(Option<u64>, PlayerId)]) {
        let mut rankings = self.0.lock();
        let Some(ranking) = rankings.get_mut(board) else { return };
        for &(key, player) in changes {
            if let Some(rank) = ranking.rank(player) {
                ranking.order.remove(rank);
                ranking.keys.remove(&player);
            }
            if let Some(key) = key {
                let rank = ranking.order.partition_point(|&row| row < (key, player));
                ranking.order.insert(rank, (key, player));
                ranking.keys.insert(player, key);
            }
        }
    }

    pub fn rebuild(&self, board: &BoardKey, mut order: Vec<(u64, PlayerId)>) {
        order.sort_unstable();
        let keys = order.iter().map(|&(key, player)| (player, key)).collect();
        let mut rankings = self.0.lock();
        rankings.retain(|_, ranking| ranking.read_at.elapsed() < LIFETIME);
        rankings.insert(board.clone(), Ranking { order, keys, read_at: Instant::now() });
    }
}

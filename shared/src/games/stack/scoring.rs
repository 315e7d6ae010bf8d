//! What a round is worth.

use serde::{Deserialize, Serialize};

const POINTS_PER_SLAB: u64 = 100;
const BONUS_SECONDS_PER_MOVE: u64 = 10;
const BONUS_PER_SECOND: u64 = 10;

/// The two parts are kept apart because a pause forfeits the bonus, even of earlier rounds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Points {
    pub sorting: u32,
    pub time_bonus: u32,
}

impl Points {
    /// For sorting `size` slabs in this many moves and this much time.
    pub fn of_round(size: u8, par: u32, moves: u32, elapsed_ms: u64) -> Self {
        let par = u64::from(par);
        let moves = u64::from(moves);
        let sorting = POINTS_PER_SLAB * u64::from(size) * par / moves.max(par).max(1);
        let spare_ms = (BONUS_SECONDS_PER_MOVE * par * 1_000).saturating_sub(elapsed_ms);
        let time_bonus = spare_ms / 1_000 * BONUS_PER_SECOND;
        Self { sorting: sorting as u32, time_bonus: time_bonus.try_into().unwrap_or(u32::MAX) }
    }

    pub fn total(self, was_paused: bool) -> u64 {
        u64::from(self.sorting) + if was_paused { 0 } else { u64::from(self.time_bonus) }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            sorting: self.sorting.saturating_add(other.sorting),
            time_bonus: self.time_bonus.saturating_add(other.time_bonus),
        }
    }
}

//! The numbers that differ between the modes of Blocks, and the score.

use serde::{Deserialize, Serialize};

pub(super) const MAX_TRAY_SIZE: u8 = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    /// Cells along each side of the grid.
    pub size: u8,
    pub tray_size: u8,
    pub base_score: u32,
    /// The multiplier for each combo level, in hundredths.
    pub combo_percent: u32,
    pub max_combo: u8,
    /// How many placements without a clear a combo survives.
    pub combo_grace: u8,
    /// Placing this many pieces wins the run; `None` is endless.
    pub piece_limit: Option<u32>,
    /// Whether big clears and long combos earn power-ups.
    pub power_ups: bool,
}

impl Rules {
    pub const CLASSIC: Self = Self {
        size: 8,
        tray_size: 3,
        base_score: 100,
        combo_percent: 150,
        max_combo: 5,
        combo_grace: 0,
        piece_limit: None,
        power_ups: false,
    };

    pub const POWER: Self = Self { power_ups: true, ..Self::CLASSIC };

    pub const DAILY: Self = Self { combo_grace: 2, piece_limit: Some(60), ..Self::CLASSIC };

    /// Points for clearing `lines` at once at a combo level, rounded down once.
    pub fn points(&self, lines: u32, combo_level: u8) -> u32 {
        let plain = u128::from(self.base_score) * u128::from(lines * (lines + 1) / 2);
        let power = |base: u32| u128::from(base).saturating_pow(combo_level.into());
        let points = plain.saturating_mul(power(self.combo_percent)) / power(100);
        points.try_into().unwrap_or(u32::MAX)
    }
}

//! A player's own rules, and their limits.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{
    grid::MAX_SIZE,
    piece::{Family, PieceSet},
    rules::{MAX_TRAY_SIZE, Rules},
};
use crate::{
    game::{DealError, Document},
    games::custom,
};

pub const GRID_SIZES: RangeInclusive<u32> = 6..=MAX_SIZE as u32;
pub const TRAY_SIZES: RangeInclusive<u32> = 2..=MAX_TRAY_SIZE as u32;
pub const BASE_SCORES: RangeInclusive<u32> = 50..=500;
pub const COMBO_PERCENTS: RangeInclusive<u32> = 100..=300;
pub const COMBO_LEVELS: RangeInclusive<u32> = 1..=10;

/// The setup of the `custom` mode: the part of the settings that changes play.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    pub size: u32,
    pub tray_size: u32,
    pub base_score: u32,
    pub combo_percent: u32,
    pub max_combo: u32,
    pub pieces: PieceSet,
}

impl Setup {
    pub fn to_document(&self) -> Document {
        serde_json::json!(self)
    }

    /// Checked, and with the weights in lowest terms so that equal rules share a name.
    pub(super) fn read(setup: Option<&Document>) -> Result<Self, DealError> {
        let mut setup: Self = custom::read_setup(setup)?;
        for (field, value, range) in setup.limited() {
            if !range.contains(&value) {
                let (least, most) = range.into_inner();
                return Err(custom::bad_setup(format!("{field} must be from {least} to {most}")));
            }
        }
        let weights = &mut setup.pieces.weights;
        let most = Family::VARIANTS.len();
        if !(1..=most).contains(&weights.len()) || weights.contains(&0) {
            return Err(custom::bad_setup(format!("weights must be 1 to {most} positive numbers")));
        }
        let divisor = weights.iter().copied().fold(0, greatest_common_divisor);
        weights.iter_mut().for_each(|weight| *weight /= divisor);
        Ok(setup)
    }

    /// Within the limits, every number fits its field.
    pub fn rules(&self) -> Rules {
        Rules {
            size: self.size as u8,
            tray_size: self.tray_size as u8,
            base_score: self.base_score,
            combo_percent: self.combo_percent,
            max_combo: self.max_combo as u8,
            ..Rules::CLASSIC
        }
    }

    pub(super) fn mode_name(&self) -> String {
        let numbers = self.limited().map(|(_, value, _)| value.into());
        let weights = self.pieces.weights.iter().copied().map(u64::from);
        custom::mode_name(numbers.into_iter().chain([self.pieces.upright.into()]).chain(weights))
    }

    fn limited(&self) -> [(&'static str, u32, RangeInclusive<u32>); 5] {
        [
            ("size", self.size, GRID_SIZES),
            ("tray_size", self.tray_size, TRAY_SIZES),
            ("base_score", self.base_score, BASE_SCORES),
            ("combo_percent", self.combo_percent, COMBO_PERCENTS),
            ("max_combo", self.max_combo, COMBO_LEVELS),
        ]
    }
}

fn greatest_common_divisor(one: u16, other: u16) -> u16 {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}

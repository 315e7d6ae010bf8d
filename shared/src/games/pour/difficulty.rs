//! How many colours a board has.

use std::ops::RangeInclusive;

/// Its name is also the mode that deals a random board of that difficulty.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    strum::EnumIter,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Difficulty {
    Easy,
    Medium,
    Hard,
    Expert,
}

impl Difficulty {
    pub fn colours(self) -> RangeInclusive<u8> {
        match self {
            Self::Easy => 3..=6,
            Self::Medium => 5..=9,
            Self::Hard => 8..=12,
            Self::Expert => 11..=14,
        }
    }

    /// Coins for winning a level, beyond those for its colours.
    pub fn bonus(self) -> u32 {
        match self {
            Self::Easy => 10,
            Self::Medium => 20,
            Self::Hard => 35,
            Self::Expert => 50,
        }
    }
}

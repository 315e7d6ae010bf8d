//! One cup of liquid.

use serde::{Deserialize, Serialize};

/// Counted from 0.
pub type Colour = u8;

pub const MAX_CAPACITY: u8 = 8;

/// Up to eight units, bottom first. Each is a byte holding its colour plus one, so that the
/// solver copies, compares and hashes a cup as one integer.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "Vec<Colour>", into = "Vec<Colour>")]
pub struct Cup(u64);

impl Cup {
    pub const EMPTY: Self = Self(0);

    /// `None` for more than [`MAX_CAPACITY`] units or a colour of 255.
    pub fn holding(units: &[Colour]) -> Option<Self> {
        let fits = units.len() <= MAX_CAPACITY.into() && !units.contains(&Colour::MAX);
        fits.then(|| units.iter().fold(Self::EMPTY, |cup, &colour| cup.with(colour, 1)))
    }

    pub fn len(self) -> u8 {
        (71 - self.0.leading_zeros() as u8) / 8
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Bottom first.
    pub fn units(self) -> impl DoubleEndedIterator<Item = Colour> {
        (0..self.len()).map(move |level| (self.0 >> (8 * level)) as u8 - 1)
    }

    /// The top colour, and how many units of it lie together there.
    pub fn top_run(self) -> Option<(Colour, u8)> {
        let top = self.units().next_back()?;
        Some((top, self.units().rev().take_while(|&colour| colour == top).count() as u8))
    }

    /// Whether it is full of one colour.
    pub fn is_finished(self, capacity: u8) -> bool {
        self.top_run().is_some_and(|(_, units)| units == capacity)
    }

    /// How many times the colour changes from bottom to top.
    pub(super) fn boundaries(self) -> u32 {
        self.units().zip(self.units().skip(1)).filter(|(below, above)| below != above).count()
            as u32
    }

    pub(super) fn with(self, colour: Colour, units: u8) -> Self {
        let levels = self.len()..self.len() + units;
        Self(levels.fold(self.0, |bits, level| bits | u64::from(colour + 1) << (8 * level)))
    }

    pub(super) fn without(self, units: u8) -> Self {
        let kept_bits = 8 * u32::from(self.len() - units);
        Self(self.0 & !u64::MAX.checked_shl(kept_bits).unwrap_or(0))
    }
}

impl std::fmt::Debug for Cup {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.units()).finish()
    }
}

impl TryFrom<Vec<Colour>> for Cup {
    type Error = &'static str;

    fn try_from(units: Vec<Colour>) -> Result<Self, Self::Error> {
        Self::holding(&units).ok_or("a cup holds at most 8 units of colours below 255")
    }
}

impl From<Cup> for Vec<Colour> {
    fn from(cup: Cup) -> Self {
        cup.units().collect()
    }
}

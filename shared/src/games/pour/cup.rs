//! One cup of liquid.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumIter, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Refusal {
    NoSuchCup,
    SameCup,
    SourceEmpty,
    TargetFull,
    ColourMismatch,
}

/// Counted from 0.
pub type Colour = u8;

pub const MAX_CAPACITY: u8 = 8;

const ONE_PER_BYTE: u64 = u64::MAX / 255;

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

    pub fn top(self) -> Option<Colour> {
        Some((self.0 >> (8 * self.len().checked_sub(1)?)) as u8 - 1)
    }

    /// The top colour, and how many units of it lie together there.
    pub fn top_run(self) -> Option<(Colour, u8)> {
        let top = self.top()?;
        // The run's bytes cancel out, which leaves as many as lie below it.
        let below = Self(self.0 ^ Self::EMPTY.with(top, self.len()).0);
        Some((top, self.len() - below.len()))
    }

    /// How many units a pour into `target` moves.
    pub fn pourable(self, target: Self, capacity: u8) -> Result<u8, Refusal> {
        let (colour, units) = self.top_run().ok_or(Refusal::SourceEmpty)?;
        let room = capacity.min(MAX_CAPACITY).saturating_sub(target.len());
        match target.top() {
            _ if room == 0 => Err(Refusal::TargetFull),
            Some(top) if top != colour => Err(Refusal::ColourMismatch),
            _ => Ok(units.min(room)),
        }
    }

    /// This cup and `target` after a pour.
    #[inline]
    pub fn pour_into(self, target: Self, capacity: u8) -> Result<[Self; 2], Refusal> {
        let units = self.pourable(target, capacity)?;
        let colour = self.top().ok_or(Refusal::SourceEmpty)?;
        Ok([self.without(units), target.with(colour, units)])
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

    pub(super) fn bottom(self) -> Option<Colour> {
        (self.0 as u8).checked_sub(1)
    }

    pub(super) fn bits(self) -> u64 {
        self.0
    }

    pub(super) fn with(self, colour: Colour, units: u8) -> Self {
        let added = first_levels(self.len() + units) & !first_levels(self.len());
        Self(self.0 | (u64::from(colour + 1) * ONE_PER_BYTE) & added)
    }

    pub(super) fn without(self, units: u8) -> Self {
        Self(self.0 & first_levels(self.len() - units))
    }
}

/// The bits of a cup's lowest `count` units.
fn first_levels(count: u8) -> u64 {
    !u64::MAX.checked_shl(8 * u32::from(count)).unwrap_or(0)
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

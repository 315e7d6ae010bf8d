//! An order of slabs.

use serde::{Deserialize, Serialize};

use super::{moves::Change, rule::SIZES};
use crate::{flat::Malformed, rng::SeededRng};

/// The widths 1 to n from the top down, for an n of at most 16. Sorted is narrowest on top.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Vec<u8>")]
pub struct Slabs(Vec<u8>);

impl Slabs {
    /// Any order, the sorted one included. `size` is brought within [`SIZES`].
    pub fn shuffled(size: u8, rng: &mut SeededRng) -> Self {
        let mut widths: Vec<_> = (1..=size.clamp(*SIZES.start(), *SIZES.end())).collect();
        rng.shuffle(&mut widths);
        Self(widths)
    }

    pub fn widths(&self) -> &[u8] {
        &self.0
    }

    pub fn size(&self) -> u8 {
        self.0.len() as u8
    }

    pub fn is_sorted(&self) -> bool {
        self.0.is_sorted()
    }

    pub fn apply(&mut self, change: Change) -> Result<(), Malformed> {
        let (from, to) = match change {
            Change::Moved { from, to } => (from, to),
            Change::Flipped { from } => (from, 0),
        };
        let span = usize::from(from.min(to))..=usize::from(from.max(to));
        let span = self.0.get_mut(span).ok_or(Malformed)?;
        match change {
            Change::Flipped { .. } => span.reverse(),
            Change::Moved { .. } if from < to => span.rotate_left(1),
            Change::Moved { .. } => span.rotate_right(1),
        }
        Ok(())
    }
}

impl TryFrom<Vec<u8>> for Slabs {
    type Error = Malformed;

    fn try_from(widths: Vec<u8>) -> Result<Self, Malformed> {
        let fits = (1..=usize::from(*SIZES.end())).contains(&widths.len());
        let is_order = fits && (1..=widths.len() as u8).all(|width| widths.contains(&width));
        if is_order { Ok(Self(widths)) } else { Err(Malformed) }
    }
}

//! A player's own board, and what it must meet to be played.

use std::{fmt, ops::RangeInclusive};

use serde::{Deserialize, Serialize};

use super::{
    board::Board,
    cup::{Colour, Cup, MAX_CAPACITY},
};
use crate::{game::Document, games::custom};

pub const OWN_CUPS: RangeInclusive<usize> = 2..=24;
pub const OWN_CAPACITY: RangeInclusive<usize> = 2..=MAX_CAPACITY as usize;

/// The setup of the `custom` mode.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    /// Each from the bottom up.
    pub cups: Vec<Vec<Colour>>,
    pub capacity: usize,
}

/// Cups are counted from 1 here, as people count them.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    #[error("a board has {} to {} cups, and this one has {cups}", OWN_CUPS.start(), OWN_CUPS.end())]
    CupCount { cups: usize },
    #[error("a cup holds {} to {} units, not {capacity}", OWN_CAPACITY.start(), OWN_CAPACITY.end())]
    Capacity { capacity: usize },
    #[error("cup {cup} has {units} units, but a cup holds {capacity}")]
    Overfull { cup: usize, units: usize, capacity: usize },
    #[error("every cup is empty")]
    NoLiquid,
    #[error("{}", .0.iter().map(Miscount::to_string).collect::<Vec<_>>().join("; "))]
    Miscounted(Vec<Miscount>),
    #[error("colours are numbered from 0 to {}", OWN_CUPS.end() - 1)]
    ColourNumber,
}

/// A colour that would not fill whole cups.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Miscount {
    pub name: String,
    pub found: usize,
    /// The nearest count that would.
    pub expected: usize,
}

impl fmt::Display for Miscount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, found, expected } = self;
        let plural = if *found == 1 { "" } else { "s" };
        write!(f, "{name} appears {found} time{plural}, expected {expected}")
    }
}

impl Setup {
    pub fn of(board: &Board) -> Self {
        let cups = board.cups().iter().map(|&cup| cup.into()).collect();
        Self { cups, capacity: board.capacity().into() }
    }

    pub fn to_document(&self) -> Document {
        serde_json::json!(self)
    }

    /// The board, with no par yet. `name` words a colour for the error.
    pub fn board(&self, name: impl Fn(Colour) -> String) -> Result<Board, SetupError> {
        let capacity = self.capacity;
        check_shape(self.cups.iter().map(Vec::len), capacity)?;
        let cups = self.cups.iter().map(|units| Cup::holding(units)).collect::<Option<_>>();
        let board = Board::new(cups.ok_or(SetupError::ColourNumber)?, capacity as u8);
        let counts = board.colour_counts();
        let miscount = |&(colour, found): &(Colour, usize)| {
            let expected = ((found + (capacity - 1) / 2) / capacity).max(1) * capacity;
            (found != expected).then(|| Miscount { name: name(colour), found, expected })
        };
        let miscounts: Vec<_> = counts.iter().filter_map(miscount).collect();
        match counts.last() {
            None => Err(SetupError::NoLiquid),
            Some(_) if !miscounts.is_empty() => Err(SetupError::Miscounted(miscounts)),
            Some(&(last, _)) if usize::from(last) >= *OWN_CUPS.end() => {
                Err(SetupError::ColourNumber)
            }
            Some(_) => Ok(board),
        }
    }

    pub(super) fn mode_name(&self) -> String {
        let cups = self.cups.iter().filter_map(|units| Cup::holding(units)).map(Cup::bits);
        custom::mode_name([self.capacity as u64].into_iter().chain(cups))
    }
}

/// The checks that need no colours, given how many units each cup has.
pub(super) fn check_shape(
    lengths: impl ExactSizeIterator<Item = usize>,
    capacity: usize,
) -> Result<(), SetupError> {
    if !OWN_CUPS.contains(&lengths.len()) {
        return Err(SetupError::CupCount { cups: lengths.len() });
    }
    if !OWN_CAPACITY.contains(&capacity) {
        return Err(SetupError::Capacity { capacity });
    }
    match lengths.zip(1..).find(|&(units, _)| units > capacity) {
        Some((units, cup)) => Err(SetupError::Overfull { cup, units, capacity }),
        None => Ok(()),
    }
}

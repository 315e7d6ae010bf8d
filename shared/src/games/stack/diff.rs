//! What a move of Stack changes, and its flat form.

use serde::{Deserialize, Serialize};

use super::{moves::Change, scoring::Points, slabs::Slabs};
use crate::flat::{Flat, Ints, Malformed, Reader};

const MOVED: u32 = 0;
const FLIPPED: u32 = 1;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diff {
    pub change: Change,
    /// In Tower mode, when this move sorts a round that is not the last and the server has answered.
    pub advance: Option<Advance>,
}

impl Flat for Diff {
    fn write(&self, out: &mut Ints) {
        match self.change {
            Change::Moved { from, to } => out.extend([MOVED, from.into(), to.into()]),
            Change::Flipped { from } => out.extend([FLIPPED, from.into()]),
        }
        if let Some(Advance { points, clock_ms, next }) = &self.advance {
            out.extend([points.sorting, points.time_bonus, *clock_ms, next.par]);
            out.push(next.slabs.size().into());
            out.extend(next.slabs.widths().iter().copied().map(u32::from));
        }
    }

    fn read(ints: &mut Reader<'_>) -> Result<Self, Malformed> {
        let change = match ints.int()? {
            MOVED => Change::Moved { from: ints.int()?, to: ints.int()? },
            FLIPPED => Change::Flipped { from: ints.int()? },
            _ => return Err(Malformed),
        };
        if ints.is_empty() {
            return Ok(Self { change, advance: None });
        }
        let points = Points { sorting: ints.int()?, time_bonus: ints.int()? };
        let clock_ms = ints.int()?;
        let par = ints.int()?;
        let widths: Vec<u8> =
            (0..ints.int::<u8>()?).map(|_| ints.int()).collect::<Result<_, _>>()?;
        let next = Round { slabs: Slabs::try_from(widths)?, par };
        Ok(Self { change, advance: Some(Advance { points, clock_ms, next }) })
    }
}

/// The end of one round of a tower and the start of the next.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Advance {
    /// What the sorted round earned.
    pub points: Points,
    /// The run's clock, from which the next round is timed.
    pub clock_ms: u32,
    pub next: Round,
}

/// One tower to sort.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    pub slabs: Slabs,
    pub par: u32,
}

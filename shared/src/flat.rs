//! Moves and diffs as flat lists of integers: the form in which they travel and are stored.

use smallvec::SmallVec;

/// A move or a diff in flat form. Most fit without a heap allocation.
pub type Ints = SmallVec<[u32; 4]>;

/// Integers that are not a move or diff of this game, or a diff that does not fit this board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("malformed move or diff")]
pub struct Malformed;

/// A value with a flat form. Readers ignore trailing integers, so a form may grow at its end.
pub trait Flat: Sized {
    fn write(&self, out: &mut Ints);
    fn read(ints: &mut Reader<'_>) -> Result<Self, Malformed>;

    fn to_ints(&self) -> Ints {
        let mut ints = Ints::new();
        self.write(&mut ints);
        ints
    }

    fn from_ints(ints: &[u32]) -> Result<Self, Malformed> {
        Self::read(&mut Reader(ints))
    }
}

/// The integers that have not been read yet.
pub struct Reader<'a>(&'a [u32]);

impl Reader<'_> {
    pub fn int<T: TryFrom<u32>>(&mut self) -> Result<T, Malformed> {
        let (&first, rest) = self.0.split_first().ok_or(Malformed)?;
        self.0 = rest;
        T::try_from(first).map_err(|_| Malformed)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn rest(&mut self) -> Ints {
        Ints::from_slice(std::mem::take(&mut self.0))
    }
}

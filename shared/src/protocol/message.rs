//! The two shapes of a message: a flat array of integers, or a map with named fields.

use serde::{Serializer, de::DeserializeOwned, ser::SerializeSeq};

/// A message that is either a flat array of integers or a map with named fields.
pub(super) trait Message: Sized {
    type Named: DeserializeOwned;

    /// `None` if a known tag lacks what must follow it.
    fn from_flat(flat: &[u64]) -> Option<Self>;
    fn from_named(named: Self::Named) -> Self;
}

pub(super) fn write_flat<S: Serializer>(
    head: &[u64],
    tail: &[u32],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut array = serializer.serialize_seq(Some(head.len() + tail.len()))?;
    head.iter().try_for_each(|int| array.serialize_element(int))?;
    tail.iter().try_for_each(|int| array.serialize_element(int))?;
    array.end()
}

//! Clears that follow one another closely.

use serde::{Deserialize, Serialize};

/// A chain of clears that the next clear would extend.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Combo {
    /// 0 after the first clear.
    pub level: u8,
    /// Placements since the last clear.
    pub misses: u8,
}

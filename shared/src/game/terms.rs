//! What a mode allows besides the game's own moves.

use serde::{Deserialize, Serialize};

/// A run that reaches this many actions ends, with its score counted.
pub const MAX_ACTIONS: u32 = 20_000;

/// An allowance that no run is long enough to use up.
pub const UNLIMITED: u32 = MAX_ACTIONS;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Undo {
    #[default]
    Never,
    LastMove,
    AllMoves,
}

/// The default allows moves and resigning, with no clock.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Terms {
    pub undo: Undo,
    pub hints: u32,
    pub restarts: u32,
    pub extras: u32,
    /// Coins for one more hint or restart, where they are for sale.
    pub tool_price: Option<u32>,
    pub pause: bool,
    /// The run cannot be resigned, so its tools cannot be refilled by starting over.
    pub until_won: bool,
    pub time_limit_ms: Option<u64>,
}

//! How a run ended and what it was worth.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The puzzle is solved, or every piece of a finite deal is placed.
    Won,
    /// No move is left.
    Stuck,
    Resigned,
    TimeUp,
    /// The run reached [`MAX_ACTIONS`](super::terms::MAX_ACTIONS).
    TooLong,
    /// An ending from a later release.
    #[serde(other)]
    Other,
}

/// What a game is told when it judges a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Finish {
    pub ending: Ending,
    pub moves: u32,
    pub clock_ms: u64,
    pub used: Used,
    /// Whether the run was against the clock: a daily, a race, or practice for one.
    pub is_race: bool,
}

/// A game's verdict on a finished run. Fields that a game has no use for keep their defaults.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Merit {
    /// Orders personal bests, leaderboards and heats, lowest first. `None` earns no place.
    pub rank_key: Option<RankKey>,
    pub score: Option<u64>,
    pub par: Option<u32>,
    /// The clock plus the penalty for moves over par.
    pub race_time_ms: Option<u64>,
    pub stars: u8,
    pub perfect: bool,
    /// A tool kept the run off the leaderboards.
    pub assisted: bool,
    /// Paid the first time that this mode earns them.
    pub coins: u32,
}

/// A finished run's result, in terms that need no knowledge of its game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Outcome {
    pub ending: Ending,
    pub moves: u32,
    pub clock_ms: u64,
    /// The lane's last position.
    pub progress: u64,
    pub merit: Merit,
}

/// A place in an order, lowest first. It has 53 bits, which Redis scores and JSON hold exactly.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RankKey(u64);

const MAJOR_MAX: u64 = (1 << 31) - 1;
const MINOR_BITS: u32 = 22;
const MINOR_MAX: u64 = (1 << MINOR_BITS) - 1;
const PENALTY_PER_MOVE_MS: u64 = 3_000;

impl RankKey {
    /// Lowest `value` first, then lowest `tie_breaker`. They saturate at 31 and 22 bits.
    pub fn lowest(value: u64, tie_breaker: u64) -> Self {
        Self(value.min(MAJOR_MAX) << MINOR_BITS | tie_breaker.min(MINOR_MAX))
    }

    /// Highest `value` first, then lowest `tie_breaker`.
    pub fn highest(value: u64, tie_breaker: u64) -> Self {
        Self::lowest(MAJOR_MAX.saturating_sub(value), tie_breaker)
    }

    pub fn get(self) -> u64 {
        self.0
    }

    /// The `value` that [`lowest`](Self::lowest) made the key `key` from.
    pub fn lowest_value(key: u64) -> u64 {
        key >> MINOR_BITS
    }

    /// The `value` that [`highest`](Self::highest) made the key `key` from.
    pub fn highest_value(key: u64) -> u64 {
        MAJOR_MAX.saturating_sub(Self::lowest_value(key))
    }
}

impl Merit {
    /// A sorting race: lowest clock wins, with three seconds added for each move over par.
    pub fn of_race(finish: &Finish, par: u32) -> Self {
        let penalty_ms = u64::from(finish.moves.saturating_sub(par)) * PENALTY_PER_MOVE_MS;
        let race_time_ms = (finish.ending == Ending::Won).then_some(finish.clock_ms + penalty_ms);
        let rank_key = race_time_ms.map(|time| RankKey::lowest(time, finish.moves.into()));
        Self { rank_key, par: Some(par), race_time_ms, ..Self::default() }
    }
}

/// How often each tool was used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Used {
    pub undos: u32,
    pub hints: u32,
    pub restarts: u32,
    pub extras: u32,
    pub pauses: u32,
}

/// The server's clock as a game may use it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Moment {
    /// Time played so far, without pauses.
    pub clock_ms: u64,
    pub was_paused: bool,
}

//! The counters and the clock of a run.

use serde::{Deserialize, Serialize};

use super::action::Hint;
use crate::game::{Ending, Moment, Used};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    /// The number of the last action; 0 before the first.
    pub seq: u32,
    /// When the last action arrived, counted from the start of the run.
    pub time_ms: u64,
    /// Moves since the start or the last restart. An undone move still counts.
    pub moves: u32,
    pub used: Used,
    pub hints_bought: u32,
    pub restarts_bought: u32,
    /// The hint that is on show, until the board changes. A hint to undo counts down instead.
    pub hint: Option<Hint>,
    pub paused_at_ms: Option<u64>,
    /// The length of all finished pauses.
    pub paused_ms: u64,
    pub ending: Option<Ending>,
}

impl Tally {
    /// What the run's clock shows `time_ms` after its start: it stops for pauses and at the end.
    pub fn clock_ms(&self, time_ms: u64) -> u64 {
        let ended_at = self.ending.map(|_| self.time_ms);
        self.paused_at_ms.or(ended_at).unwrap_or(time_ms).saturating_sub(self.paused_ms)
    }

    pub fn purchases(&self) -> u32 {
        self.hints_bought + self.restarts_bought
    }

    pub fn moment(&self, time_ms: u64) -> Moment {
        Moment { clock_ms: self.clock_ms(time_ms), was_paused: self.used.pauses > 0 }
    }
}

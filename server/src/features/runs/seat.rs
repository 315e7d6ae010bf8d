//! A run's place in a heat, and the kinds of heat.

use std::ops::Range;

use parlor_shared::day::Timestamp;

use crate::platform::tokens;

/// How the names of these kinds of heat begin.
pub const PRIVATE: &str = "private/";
pub const AGAINST_A_REPLAY: &str = "ghost/";

/// The racers of a private round share the name of a heat, but see each other's lanes in groups:
/// a class's worth of the first to arrive, and small ones after that.
pub const LANES_IN_FIRST_GROUP: u32 = 40;
const LANES_IN_LATER_GROUPS: u32 = 10;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Seat {
    pub heat: String,
    pub lane: u32,
}

impl Seat {
    /// The heats of one start are numbered from 0.
    pub fn in_public(gate: &str, starts_at: Timestamp, heat: u32, lane: u32) -> Self {
        Self { heat: format!("{gate}/{starts_at}/{heat}"), lane }
    }

    pub fn is_in_first_heat(&self) -> bool {
        self.heat.ends_with("/0")
    }

    pub fn against_a_replay() -> Self {
        Self { heat: format!("{AGAINST_A_REPLAY}{}", tokens::random::<8>()), lane: 0 }
    }

    pub fn is_against_a_replay(&self) -> bool {
        self.heat.starts_with(AGAINST_A_REPLAY)
    }

    pub fn is_private(&self) -> bool {
        self.heat.starts_with(PRIVATE)
    }

    /// The lanes that are shown together with this one.
    pub fn group(&self) -> Range<u32> {
        let Some(later) = self.lane.checked_sub(LANES_IN_FIRST_GROUP) else {
            return 0..LANES_IN_FIRST_GROUP;
        };
        let first = self.lane - later % LANES_IN_LATER_GROUPS;
        first..first + LANES_IN_LATER_GROUPS
    }

    pub fn group_name(&self) -> String {
        format!("{}#{}", self.heat, self.group().start)
    }
}

//! When a site's days begin. It holds no time zone, so a browser needs no tables of them.

use serde::{Deserialize, Serialize};

use crate::day::{DAY_MS, Day, Timestamp};

/// The shortest day that daylight saving makes.
const SHORTEST_USUAL_DAY_MS: i64 = DAY_MS - 60 * 60 * 1000;

/// Each day that does not begin 24 hours after the one before, oldest first. An empty one is UTC.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Calendar(pub Vec<DayStart>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DayStart {
    pub day: Day,
    pub starts_at: Timestamp,
}

impl Calendar {
    pub fn day_at(&self, time: Timestamp) -> Day {
        let begun = self.0.partition_point(|start| start.starts_at <= time);
        let day = Day::containing(time - self.lateness(begun));
        // A long day lasts until the next begins.
        self.0.get(begun).map_or(day, |next| day.min(next.day.plus(-1)))
    }

    pub fn start_of(&self, day: Day) -> Timestamp {
        day.starts_at() + self.lateness(self.0.partition_point(|start| start.day <= day))
    }

    /// Whether a change of time zone has taken hours from the day, or all of it.
    pub fn is_cut_short(&self, day: Day) -> bool {
        self.start_of(day.next()) - self.start_of(day) < SHORTEST_USUAL_DAY_MS
    }

    /// By how much days begin after UTC's, once this many of the listed ones have.
    fn lateness(&self, begun: usize) -> i64 {
        self.0[..begun].last().map_or(0, |start| start.starts_at - start.day.starts_at())
    }
}

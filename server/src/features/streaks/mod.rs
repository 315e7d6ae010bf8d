//! Days in a row with a finished daily.

pub mod store;

use parlor_shared::{calendar::Calendar, day::Day, protocol::RunKind};

/// The day that a run with a result adds to its player's streak: a daily's, if it began on that day.
pub fn streak_day(kind: RunKind, daily: Option<Day>, begun_on: Day) -> Option<Day> {
    match kind {
        // Its countdown may have crossed midnight.
        RunKind::Daily => daily,
        RunKind::Practice => daily.filter(|&day| begun_on == day),
        _ => None,
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Streaks {
    /// A streak lives until a whole day has been missed.
    pub current: u32,
    pub longest: u32,
}

impl Streaks {
    /// `days` are oldest first. A day that a change of time zone has cut short may be missed.
    pub fn of(days: &[Day], today: Day, calendar: &Calendar) -> Self {
        let reaches = |day: Day, later: Day| {
            (1..later.number() - day.number()).all(|gap| calendar.is_cut_short(day.plus(gap)))
        };
        let streaks = days.chunk_by(|&day, &following| reaches(day, following));
        let is_alive = |streak: &&[Day]| streak.last().is_some_and(|&last| reaches(last, today));
        Self {
            current: streaks.clone().next_back().filter(is_alive).map_or(0, <[Day]>::len) as u32,
            longest: streaks.map(<[Day]>::len).max().unwrap_or(0) as u32,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_streak_ends_when_a_whole_day_is_missed() {
        let day = |number| Day::containing(0).plus(number);
        let utc = Calendar::default();
        let days = [1, 2, 3, 7, 8].map(day);
        let current = [8, 9, 10].map(|today| Streaks::of(&days, day(today), &utc).current);
        assert_eq!(current, [2, 2, 0]);
        assert_eq!(Streaks::of(&days, day(10), &utc).longest, 3);
        assert_eq!(Streaks::of(&[], day(10), &utc), Streaks { current: 0, longest: 0 });
    }
}

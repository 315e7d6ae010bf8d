//! Days in a row with a finished daily.

pub mod store;

use parlor_shared::{
    day::{Day, Timestamp},
    protocol::RunKind,
};

/// The day that a run with a result adds to its player's streak: a daily's, if it began on that day.
pub fn streak_day(kind: RunKind, daily: Option<Day>, starts_at: Timestamp) -> Option<Day> {
    match kind {
        // Its countdown may have crossed midnight.
        RunKind::Daily => daily,
        RunKind::Practice => daily.filter(|&day| Day::containing(starts_at) == day),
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
    /// `days` are oldest first.
    pub fn of(days: &[Day], today: Day) -> Self {
        let streaks = days.chunk_by(|day, following| day.next() == *following);
        let is_alive = |streak: &&[Day]| streak.last() >= Some(&today.plus(-1));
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
        let days = [1, 2, 3, 7, 8].map(day);
        let current = [8, 9, 10].map(|today| Streaks::of(&days, day(today)).current);
        assert_eq!(current, [2, 2, 0]);
        assert_eq!(Streaks::of(&days, day(10)).longest, 3);
        assert_eq!(Streaks::of(&[], day(10)), Streaks { current: 0, longest: 0 });
    }
}

//! The names of leaderboards.

use std::fmt;

use crate::day::Day;

const BY_MOVES: &str = "moves-";
const WEEK: &str = "week-";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LeaderboardName {
    /// `2030-03-01`: that day's daily.
    Day(Day),
    /// `moves-2030-03-01`: the same by fewest moves, in games that are raced for time.
    DayByMoves(Day),
    /// `week-2030-02-25`: points from the dailies of the week that begins on this Monday.
    Week(Day),
    /// The best of all time in a mode.
    Mode(String),
}

impl LeaderboardName {
    pub fn week_of(day: Day) -> Self {
        Self::Week(day.monday())
    }

    /// Any day names its week.
    pub fn parse(name: &str) -> Self {
        let day_after = |prefix| name.strip_prefix(prefix)?.parse().ok();
        let dated = day_after("").map(Self::Day);
        let dated = dated.or_else(|| day_after(BY_MOVES).map(Self::DayByMoves));
        let dated = dated.or_else(|| day_after(WEEK).map(Self::week_of));
        dated.unwrap_or_else(|| Self::Mode(name.to_owned()))
    }
}

impl fmt::Display for LeaderboardName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Day(day) => day.fmt(f),
            Self::DayByMoves(day) => write!(f, "{BY_MOVES}{day}"),
            Self::Week(monday) => write!(f, "{WEEK}{monday}"),
            Self::Mode(mode) => f.write_str(mode),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_as_they_are_written() {
        for name in ["2030-03-01", "moves-2030-03-01", "week-2030-02-25", "slide-8", "week-9"] {
            assert_eq!(LeaderboardName::parse(name).to_string(), name);
        }
        assert_eq!(LeaderboardName::parse("week-2030-03-03").to_string(), "week-2030-02-25");
        assert_eq!(LeaderboardName::parse("week-2030-03-04").to_string(), "week-2030-03-04");
    }
}

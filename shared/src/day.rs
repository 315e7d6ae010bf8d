//! Dates, which key the dailies. A site's [calendar](crate::calendar) says when each begins.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use time::{Date, Month};

/// Milliseconds since the Unix epoch, on the server's clock.
pub type Timestamp = i64;

pub const DAY_MS: i64 = 86_400_000;
const JULIAN_DAY_OF_EPOCH: i32 = 2_440_588;

/// A date, written `2030-03-01`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Day(i32);

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Day {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Day".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "type": "string",
            "format": "date",
            "description": "A date in the site's time zone, written `2030-03-01`.",
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a day is written like 2030-03-01")]
pub struct BadDay;

impl Day {
    /// In UTC.
    pub fn containing(time: Timestamp) -> Self {
        Self(time.div_euclid(DAY_MS) as i32)
    }

    /// Days since 1970-01-01.
    pub fn number(self) -> i32 {
        self.0
    }

    /// In UTC.
    pub fn starts_at(self) -> Timestamp {
        i64::from(self.0) * DAY_MS
    }

    pub fn next(self) -> Self {
        self.plus(1)
    }

    pub fn plus(self, days: i32) -> Self {
        Self(self.0.saturating_add(days))
    }

    /// The first day of this day's week.
    pub fn monday(self) -> Self {
        // The epoch was a Thursday.
        self.plus(-(self.0 + 3).rem_euclid(7))
    }

    pub fn year(self) -> i32 {
        self.date().year()
    }

    /// From 1, for January.
    pub fn month(self) -> u8 {
        self.date().month().into()
    }

    pub fn of_month(self) -> u8 {
        self.date().day()
    }

    fn date(self) -> Date {
        Date::from_julian_day(self.0.saturating_add(JULIAN_DAY_OF_EPOCH)).unwrap_or(Date::MAX)
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.year(), self.month(), self.of_month())
    }
}

impl FromStr for Day {
    type Err = BadDay;

    fn from_str(text: &str) -> Result<Self, BadDay> {
        let parse = || {
            let (year, rest) = text.split_once('-')?;
            let (month, day) = rest.split_once('-')?;
            let month = Month::try_from(month.parse::<u8>().ok()?).ok()?;
            Date::from_calendar_date(year.parse().ok()?, month, day.parse().ok()?).ok()
        };
        parse().map(|date| Self(date.to_julian_day() - JULIAN_DAY_OF_EPOCH)).ok_or(BadDay)
    }
}

impl TryFrom<String> for Day {
    type Error = BadDay;

    fn try_from(text: String) -> Result<Self, BadDay> {
        text.parse()
    }
}

impl From<Day> for String {
    fn from(day: Day) -> Self {
        day.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_turns_at_midnight_utc() {
        let leap_day: Day = "2028-02-29".parse().unwrap();
        assert_eq!(leap_day.starts_at(), 1_835_395_200_000);
        assert_eq!(Day::containing(leap_day.next().starts_at() - 1), leap_day);
        assert_eq!(leap_day.next().to_string(), "2028-03-01");
    }

    #[test]
    fn only_real_dates_are_days() {
        for text in ["", "today", "2030-02-30", "2030-13-01", "2030-03", "99999999-01-01"] {
            assert_eq!(text.parse::<Day>(), Err(BadDay), "{text}");
        }
    }
}

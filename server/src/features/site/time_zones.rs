//! The time zones that a site has had, and the calendar that follows from them.

use std::{fmt, str::FromStr};

use jiff::{SignedDuration, tz};
use parlor_shared::{
    calendar::{Calendar, DayStart},
    day::{DAY_MS, Day, Timestamp},
};
use serde::{Deserialize, Serialize};

/// A midnight that is nearer than this stays as it is, so that every node hears of a change in time.
const NOTICE_MS: i64 = 10 * 60_000;
/// The calendar reaches from one to two of these ahead, so that it seldom changes.
const HORIZON_DAYS: i32 = 365;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TimeZone(tz::TimeZone);

#[derive(Debug, thiserror::Error)]
#[error("no time zone is named {0:?}; give a region and a city, like Asia/Phnom_Penh")]
pub struct UnknownTimeZone(String);

impl TimeZone {
    pub const UTC: Self = Self(tz::TimeZone::UTC);

    /// `2030-03-01 14:05:09 +07`
    pub fn clock_at(&self, time: Timestamp) -> String {
        moment(time).to_zoned_datetime(self.0.clone()).strftime("%F %T %Z").to_string()
    }

    pub fn date_at(&self, time: Timestamp) -> Day {
        Day::containing(time + i64::from(self.0.to_offset(moment(time)).seconds()) * 1000)
    }

    /// The day's first moment, also where clocks skip or repeat midnight.
    fn start_of(&self, day: Day) -> Timestamp {
        let midnight = tz::TimeZone::UTC.to_datetime(moment(day.starts_at()));
        self.0.to_timestamp(midnight).map_or(day.starts_at(), jiff::Timestamp::as_millisecond)
    }
}

fn moment(time: Timestamp) -> jiff::Timestamp {
    jiff::Timestamp::from_duration(SignedDuration::from_millis(time)).unwrap_or_default()
}

impl fmt::Display for TimeZone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.iana_name().unwrap_or("UTC"))
    }
}

impl FromStr for TimeZone {
    type Err = UnknownTimeZone;

    fn from_str(name: &str) -> Result<Self, UnknownTimeZone> {
        let zone = tz::TimeZone::get(&name.trim().replace(' ', "_")).ok();
        zone.filter(|zone| !zone.is_unknown()).map(Self).ok_or_else(|| UnknownTimeZone(name.into()))
    }
}

impl TryFrom<String> for TimeZone {
    type Error = UnknownTimeZone;

    fn try_from(name: String) -> Result<Self, UnknownTimeZone> {
        name.parse()
    }
}

impl From<TimeZone> for String {
    fn from(zone: TimeZone) -> Self {
        zone.to_string()
    }
}

/// Each zone with the first day that begins at its midnight, oldest first. Before them is UTC.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ZoneHistory(Vec<(Day, TimeZone)>);

impl ZoneHistory {
    /// For a site that has been in this zone from the start.
    pub fn always(zone: TimeZone) -> Self {
        Self(vec![(Day::containing(0), zone)])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn latest(&self) -> TimeZone {
        self.0.last().map_or(TimeZone::UTC, |(_, zone)| zone.clone())
    }

    /// One day grows or shrinks, so that it ends at the new zone's midnight. Dates go on in order.
    pub fn change_to(&mut self, zone: TimeZone, now: Timestamp) {
        if zone.to_string() == self.latest().to_string() {
            return;
        }
        let settled_until = now + NOTICE_MS;
        let calendar = self.calendar(Day::containing(now), now);
        let first = calendar.day_at(settled_until).max(zone.date_at(settled_until)).next();
        self.0.retain(|(day, _)| *day < first);
        self.0.push((first, zone));
    }

    pub fn calendar(&self, first_day: Day, now: Timestamp) -> Calendar {
        // From before the first day, since a change of zone can put a date up to two days out.
        let from = first_day.plus(-4);
        let horizon = (Day::containing(now).number() / HORIZON_DAYS + 2) * HORIZON_DAYS;
        let mut starts = Vec::new();
        let mut previous = from.plus(-1).starts_at();
        for day in (0..horizon - from.number()).map(|days| from.plus(days)) {
            let zone = self.0.iter().rfind(|(first, _)| *first <= day).map(|(_, zone)| zone);
            // Across the date line, a date may have no time left at all.
            let starts_at = zone.unwrap_or(&TimeZone::UTC).start_of(day).max(previous);
            if starts_at != previous + DAY_MS {
                starts.push(DayStart { day, starts_at });
            }
            previous = starts_at;
        }
        Calendar(starts)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    const HOUR_MS: i64 = 3_600_000;
    const ZONES: [&str; 7] = [
        "UTC",
        "Asia/Phnom_Penh",
        "America/Los_Angeles",
        // Its clocks change at midnight.
        "America/Santiago",
        "Asia/Kathmandu",
        // These two are 25 hours apart.
        "Pacific/Kiritimati",
        "Pacific/Pago_Pago",
    ];

    fn new_year() -> Day {
        "2030-01-01".parse().unwrap()
    }

    #[test]
    fn a_zone_is_read_however_it_is_typed() {
        let zone: TimeZone = " asia/phnom penh".parse().unwrap();
        assert_eq!(zone.to_string(), "Asia/Phnom_Penh");
        for name in ["", "Cambodia", "+07:00", "Etc/Unknown"] {
            assert!(name.parse::<TimeZone>().is_err(), "{name}");
        }
    }

    #[test]
    fn a_calendar_gives_its_zones_date_at_every_quarter_of_an_hour() {
        for zone in ZONES.map(|name| name.parse::<TimeZone>().unwrap()) {
            let began = new_year().starts_at();
            let calendar = ZoneHistory::always(zone.clone()).calendar(new_year(), began);
            assert!(calendar.0.len() <= 5, "{calendar:?}");
            for time in (began..began + 365 * DAY_MS).step_by(HOUR_MS as usize / 4) {
                assert_eq!(calendar.day_at(time), zone.date_at(time), "{zone} at {time}");
                assert!(!calendar.is_cut_short(calendar.day_at(time).next()));
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 100,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn changes_of_zone_leave_the_past_and_never_turn_a_date_back(
            changes in prop::collection::vec((0..ZONES.len(), 0..60 * HOUR_MS), 1..6),
        ) {
            let began = new_year().starts_at();
            let mut history = ZoneHistory::default();
            let mut now = began;
            for (zone, wait) in changes {
                now += wait;
                let before = history.calendar(new_year(), now);
                history.change_to(ZONES[zone].parse().unwrap(), now);
                let after = history.calendar(new_year(), now);
                for time in (began..now).step_by(HOUR_MS as usize).chain([now + NOTICE_MS]) {
                    prop_assert_eq!(after.day_at(time), before.day_at(time));
                }
                for time in (now..now + 5 * DAY_MS).step_by(HOUR_MS as usize) {
                    let day = after.day_at(time);
                    prop_assert!((after.start_of(day)..after.start_of(day.next())).contains(&time));
                    prop_assert!(day <= after.day_at(time + HOUR_MS));
                }
                let later = now + 4 * DAY_MS;
                prop_assert_eq!(after.day_at(later), history.latest().date_at(later));
            }
        }
    }
}

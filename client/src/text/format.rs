//! Numbers, times and dates as people read them.

use js_sys::Date;
use parlor_shared::{
    day::{Day, Timestamp},
    game::Outcome,
};

use super::t;

/// `12,345`
pub fn number(value: u64) -> String {
    match value {
        0..1_000 => value.to_string(),
        _ => format!("{}{}{:03}", number(value / 1_000), t!("format.thousands"), value % 1_000),
    }
}

/// `2:05`, or `1:02:05`
pub fn clock(ms: u64) -> String {
    let hours = ms / 3_600_000;
    let minutes = ms / 60_000 % 60;
    let seconds = ms / 1_000 % 60;
    match hours {
        0 => format!("{minutes}:{seconds:02}"),
        _ => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// Like [`clock`], but it shows zero only once the time is up.
pub fn time_left(ms: u64) -> String {
    clock(ms.next_multiple_of(1_000))
}

/// `2:05.3`
pub fn race_time(ms: u64) -> String {
    t!("format.tenths", clock = clock(ms), tenths = ms / 100 % 10)
}

/// `1 March`
pub fn day(day: Day) -> String {
    t!("format.day", day = day.of_month(), month = t!(format!("month.{}", day.month())))
}

/// `1 March, 14:05`, in the device's time zone.
pub fn moment(time: Timestamp) -> String {
    let date = Date::new(&(time as f64).into());
    let month = t!(format!("month.{}", date.get_month() + 1));
    let day = t!("format.day", day = date.get_date(), month = month);
    format!("{day}, {}:{:02}", date.get_hours(), date.get_minutes())
}

/// The one figure that a result is known by.
pub fn outcome(outcome: &Outcome) -> String {
    match (outcome.merit.score, outcome.merit.race_time_ms) {
        (_, Some(time_ms)) => race_time(time_ms),
        (Some(0), None) if outcome.merit.rank_key.is_none() => t!("outcome.unfinished"),
        (Some(score), None) => number(score),
        _ if outcome.merit.rank_key.is_some() => t!("moves", count = outcome.moves),
        _ => t!("outcome.unfinished"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_read_as_people_write_them() {
        assert_eq!([0, 999, 1_005, 1_234_567].map(number), ["0", "999", "1,005", "1,234,567"]);
        assert_eq!([999, 125_000, 3_725_000].map(clock), ["0:00", "2:05", "1:02:05"]);
        assert_eq!([0, 1, 1_000].map(time_left), ["0:00", "0:01", "0:01"]);
        assert_eq!(race_time(125_390), "2:05.3");
        assert_eq!(day("2030-10-01".parse().unwrap()), "1 October");
    }
}

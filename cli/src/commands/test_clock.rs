//! A clock that the browser tests move, so that they need not wait for countdowns. Only debug
//! builds have it.

use std::{env, io, thread, time::Duration};

use parlor_server::Clock;

/// If `PARLOR_TEST_CLOCK` is set, the clock begins at that time, in milliseconds since 1970. Each
/// line of standard input then moves it forward by that many.
pub fn from_environment() -> Option<Clock> {
    let clock = Clock::starting_at(env::var("PARLOR_TEST_CLOCK").ok()?.parse().ok()?);
    let moved = clock.clone();
    thread::spawn(move || {
        for millis in io::stdin().lines().map_while(|line| line.ok()?.parse().ok()) {
            moved.advance(Duration::from_millis(millis));
        }
    });
    Some(clock)
}

//! Time to movement.

use std::f64::consts::{PI, TAU};

use super::geometry::Point;
use crate::platform::browser::Millis;

/// A start time for animations that are over.
pub const LONG_AGO: Millis = -1e9;

/// How far `value` is from `start` to `end`, from 0 to 1.
pub fn share(value: f64, start: f64, end: f64) -> f64 {
    ((value - start) / (end - start)).clamp(0.0, 1.0)
}

pub fn mix(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

pub fn ease_out(t: f64) -> f64 {
    1.0 - (1.0 - t).powi(3)
}

pub fn ease_in_out(t: f64) -> f64 {
    t * t * (3.0 - 2.0 * t)
}

/// Passes 1 a little before it settles there.
pub fn overshoot(t: f64) -> f64 {
    ease_out(t) + 1.7 * t * (1.0 - t).powi(2)
}

/// The height of something that is dropped from 1 and bounces once.
pub fn fall(t: f64) -> f64 {
    const LANDS_AT: f64 = 0.6;
    1.0 - share(t, 0.0, LANDS_AT).powi(2) + 0.07 * swell(share(t, LANDS_AT, 1.0))
}

/// From 0 up to 1 and back.
pub fn swell(t: f64) -> f64 {
    if t > 0.0 && t < 1.0 { (t * PI).sin() } else { 0.0 }
}

/// Between −1 and 1, dying away.
pub fn shake(t: f64) -> f64 {
    if t < 1.0 { (t * 3.0 * TAU).sin() * (1.0 - t) } else { 0.0 }
}

/// Where a spark of a burst is, in units of the burst's reach. The same `seed` takes the same
/// arc, so particles need no state.
pub fn spark(seed: u32, t: f64) -> Point {
    let scatter = |step: f64| (f64::from(seed) * step).fract();
    let launch =
        Point::new(mix(0.4, 1.0, scatter(0.754_877)), 0.0).turned(scatter(0.618_034) * TAU);
    launch * ease_out(t) + Point::new(0.0, 0.7 * t * t - 0.3 * t)
}

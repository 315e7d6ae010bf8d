//! Times, as they are collected and as they are reported.

use std::time::Duration;

use hdrhistogram::Histogram;
use serde::{Deserialize, Serialize};

/// Each time is kept to within a hundredth.
const SIGNIFICANT_DIGITS: u8 = 2;
const LONGEST_US: u64 = 30 * 24 * 60 * 60 * 1_000_000;

/// In microseconds.
pub struct Timings(Histogram<u64>);

/// In milliseconds; all are 0 if nothing was timed.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub count: u64,
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
    /// Microseconds, and how many took that long, since percentiles cannot be merged.
    histogram: Vec<(u64, u64)>,
}

impl Default for Timings {
    fn default() -> Self {
        Self(Histogram::new(SIGNIFICANT_DIGITS).expect("the digits are in the library's range"))
    }
}

impl Timings {
    pub fn add(&mut self, time: Duration) {
        self.add_many(time.as_micros().try_into().unwrap_or(u64::MAX), 1);
    }

    pub fn spread(&self) -> Spread {
        let [p50, p99, max] = [0.5, 0.99, 1.0].map(|quantile| self.millis_at(quantile));
        let buckets =
            self.0.iter_recorded().map(|it| (it.value_iterated_to(), it.count_at_value()));
        Spread { count: self.0.len(), p50, p99, max, histogram: buckets.collect() }
    }

    pub(super) fn millis_at(&self, quantile: f64) -> f64 {
        self.0.value_at_quantile(quantile) as f64 / 1000.0
    }

    pub(crate) fn of<'a>(spreads: impl IntoIterator<Item = &'a Spread>) -> Self {
        let mut all = Self::default();
        for &(micros, count) in spreads.into_iter().flat_map(|spread| &spread.histogram) {
            all.add_many(micros, count);
        }
        all
    }

    fn add_many(&mut self, micros: u64, count: u64) {
        // The histogram grows to fit, and the longest time is far below what would fail.
        self.0.record_n(micros.min(LONGEST_US), count).ok();
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng};

    use super::*;

    #[test]
    fn merged_spreads_equal_the_spread_of_all_their_times() {
        let mut rng = StdRng::seed_from_u64(1);
        for _ in 0..50 {
            let mut parts = <[Timings; 3]>::default();
            let mut whole = Timings::default();
            for _ in 0..rng.random_range(0..500) {
                let bits = rng.random_range(1..30);
                let time = Duration::from_micros(rng.random_range(0..1_u64 << bits));
                parts[rng.random_range(0..3)].add(time);
                whole.add(time);
            }
            assert_eq!(Timings::of(&parts.map(|part| part.spread())).spread(), whole.spread());
        }
    }
}

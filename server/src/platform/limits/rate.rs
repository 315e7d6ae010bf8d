//! Rates with room for a burst. A token bucket is one instant, and needs no timer.

use std::{
    collections::HashMap,
    hash::Hash,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use crate::platform::expiry;

#[derive(Debug, Clone, Copy)]
pub struct Rate {
    interval: Duration,
    burst: u32,
}

impl Rate {
    pub const fn per_second(count: u32) -> Self {
        Self::per(1, count)
    }

    pub const fn per_hour(count: u32) -> Self {
        Self::per(60 * 60, count)
    }

    /// How many may come at once, after a rest.
    pub const fn with_burst(self, burst: u32) -> Self {
        Self { burst, ..self }
    }

    const fn per(seconds: u64, count: u32) -> Self {
        let interval = Duration::from_secs(seconds).checked_div(count);
        Self { interval: interval.expect("a rate is above zero"), burst: 1 }
    }
}

/// What is left of a [`Rate`], as the time at which it will be whole again.
pub struct TokenBucket(Instant);

impl TokenBucket {
    pub fn whole(now: Instant) -> Self {
        Self(now)
    }

    /// Whether there was one left. A refusal costs nothing.
    pub fn spend(&mut self, rate: Rate, now: Instant) -> bool {
        self.spend_many(1, rate, now)
    }

    fn spend_many(&mut self, count: u32, rate: Rate, now: Instant) -> bool {
        let whole_at = self.0.max(now) + rate.interval * count;
        let is_granted = whole_at <= now + rate.interval * rate.burst;
        if is_granted {
            self.0 = whole_at;
        }
        is_granted
    }
}

/// A token bucket for each key. Those that are whole again are forgotten.
pub struct TokenBuckets<K> {
    rate: Rate,
    spent: Mutex<HashMap<K, TokenBucket>>,
}

impl<K: Eq + Hash> TokenBuckets<K> {
    pub fn new(rate: Rate) -> Self {
        Self { rate, spent: Mutex::default() }
    }

    /// The longest that a refusal of `count` lasts.
    pub fn time_for(&self, count: u32) -> Duration {
        self.rate.interval * count
    }

    pub fn spend(&self, key: K) -> bool {
        self.spend_many(key, 1)
    }

    /// All of them, or none.
    pub fn spend_many(&self, key: K, count: u32) -> bool {
        self.spend_at(key, count, Instant::now())
    }

    /// For what turns out not to count, once it has been let in.
    pub fn refund(&self, key: &K) {
        if let Some(TokenBucket(whole_at)) = self.spent.lock().get_mut(key) {
            *whole_at = whole_at.checked_sub(self.rate.interval).unwrap_or(*whole_at);
        }
    }

    fn spend_at(&self, key: K, count: u32, now: Instant) -> bool {
        let mut spent = self.spent.lock();
        expiry::make_room(&mut spent, 1, |TokenBucket(whole_at)| *whole_at > now);
        spent.entry(key).or_insert(TokenBucket::whole(now)).spend_many(count, self.rate, now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: Rate = Rate::per_second(2).with_burst(20);

    #[test]
    fn each_key_has_its_burst_and_then_its_rate() {
        let buckets = TokenBuckets::new(RATE);
        let now = Instant::now();
        let granted = |key, seconds| {
            let at = now + Duration::from_secs(seconds);
            (0..100).filter(|_| buckets.spend_at(key, 1, at)).count()
        };
        assert_eq!([granted('a', 0), granted('b', 0), granted('a', 3)], [20, 20, 6]);
        buckets.refund(&'a');
        assert_eq!([granted('a', 3), granted('a', 1000)], [1, 20]);
    }

    #[test]
    fn keys_that_have_rested_take_no_memory() {
        let buckets = TokenBuckets::new(RATE);
        let now = Instant::now();
        for key in 0..10_000 {
            assert!(buckets.spend_at(key, 1, now + Duration::from_millis(key * 100)));
        }
        assert!(buckets.spent.lock().capacity() < 32);
    }
}

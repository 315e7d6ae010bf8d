//! How soon to order again. Authorities shut out those who fail too often.

use std::time::Duration;

use parlor_shared::day::Timestamp;

const HOUR_MS: i64 = 3_600_000;
/// Let's Encrypt allows five failures an hour. The count is stored, and so holds through restarts.
const ORDERS_PER_HOUR: usize = 4;
const FIRST_DELAY: Duration = Duration::from_mins(2);
const LONGEST_DELAY: Duration = Duration::from_hours(6);

/// Oldest first. One in the future was noted by a clock that was wrong.
pub fn of_the_last_hour(mut orders: Vec<Timestamp>, now: Timestamp) -> Vec<Timestamp> {
    orders.retain(|at| (now - HOUR_MS + 1..=now).contains(at));
    orders
}

/// `failures` are those in a row since the node started, so a restart tries a cure at once.
pub fn delay(orders: Vec<Timestamp>, failures: u32, now: Timestamp) -> Duration {
    let doubled = |times| FIRST_DELAY.saturating_mul(2_u32.saturating_pow(times));
    let backoff = failures.checked_sub(1).map_or(Duration::ZERO, doubled).min(LONGEST_DELAY);
    let orders = of_the_last_hour(orders, now);
    let has_room_at = orders.iter().nth_back(ORDERS_PER_HOUR - 1).map_or(now, |at| at + HOUR_MS);
    backoff.max(Duration::from_millis((has_room_at - now).unsigned_abs()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::clock::millis;

    /// The minutes of a day at which orders are placed, if all fail.
    fn minutes_of_orders(restarts_each_time: bool) -> Vec<i64> {
        let mut orders = Vec::new();
        let mut now = 0;
        while now < 24 * HOUR_MS {
            orders.push(now);
            let failures = if restarts_each_time { 0 } else { orders.len() as u32 };
            now += millis(delay(orders.clone(), failures, now));
        }
        orders.into_iter().map(|at| at / 60_000).collect()
    }

    #[test]
    fn failures_are_tried_ever_more_seldom_and_restarts_do_not_lift_the_limit() {
        assert_eq!(minutes_of_orders(false), [0, 2, 6, 14, 60, 92, 156, 284, 540, 900, 1260]);
        assert_eq!(minutes_of_orders(true)[..9], [0, 0, 0, 0, 60, 60, 60, 60, 120]);
    }
}

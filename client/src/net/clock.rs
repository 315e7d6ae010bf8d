//! The server's clock, as far as it can be known from here. The device's date plays no part.

use parlor_shared::day::Timestamp;

use crate::platform::browser::Millis;

#[derive(Default)]
pub struct ServerClock {
    offset: f64,
}

impl ServerClock {
    pub fn at(&self, now: Millis) -> Timestamp {
        (now + self.offset) as Timestamp
    }

    /// The server said `told` at some moment between `asked` and `now`. The clock moves only as
    /// far as that proves it wrong, so a slow answer does not make it jump.
    pub fn learn(&mut self, told: Timestamp, asked: Millis, now: Millis) {
        self.offset = self.offset.min(told as f64 - asked).max(told as f64 - now);
    }
}

#[cfg(test)]
mod tests {
    use super::ServerClock;

    #[test]
    fn only_an_answer_that_proves_the_clock_wrong_moves_it() {
        let mut clock = ServerClock::default();
        clock.learn(50_000, 0.0, 100.0);
        assert_eq!(clock.at(100.0), 50_000);

        clock.learn(51_000, 1_000.0, 6_000.0);
        assert_eq!(clock.at(6_000.0), 55_900, "a slow answer");

        clock.learn(900_000, 7_000.0, 7_010.0);
        assert_eq!(clock.at(7_010.0), 900_000, "the device slept");

        clock.learn(800_000, 8_000.0, 8_010.0);
        assert_eq!(clock.at(8_010.0), 800_010, "another node is behind");
    }
}

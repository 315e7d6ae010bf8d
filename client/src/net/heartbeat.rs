//! When to dial, when to ping, and when to give a socket up.

use crate::platform::browser::Millis;

const PING_EVERY: Millis = 10_000.0;
const PATIENCE: Millis = 8_000.0;
const FIRST_BACKOFF: Millis = 400.0;
const LONGEST_BACKOFF: Millis = 6_000.0;

#[derive(Debug, PartialEq, Eq)]
pub enum Due {
    Dial,
    Ping,
    HangUp,
}

#[derive(Default)]
pub struct Pulse {
    /// `None` from dialling until the connection is lost.
    lost: Option<Lost>,
    failures: i32,
    asked_at: Millis,
    unanswered_since: Option<Millis>,
}

struct Lost {
    dial_at: Millis,
}

impl Pulse {
    pub fn due(&self, now: Millis) -> Option<Due> {
        match (&self.lost, self.unanswered_since) {
            (Some(lost), _) => (now >= lost.dial_at).then_some(Due::Dial),
            (None, Some(since)) => (now - since >= PATIENCE).then_some(Due::HangUp),
            (None, None) => (now - self.asked_at >= PING_EVERY).then_some(Due::Ping),
        }
    }

    /// A dial or a ping went out.
    pub fn asked(&mut self, now: Millis) {
        self.lost = None;
        self.asked_at = now;
        self.unanswered_since.get_or_insert(now);
    }

    pub fn asked_at(&self) -> Millis {
        self.asked_at
    }

    pub fn heard(&mut self) {
        self.unanswered_since = None;
    }

    /// The connection has carried a heartbeat both ways, so its loss starts a new backoff.
    pub fn proved(&mut self) {
        self.failures = 0;
    }

    /// `chance`, from 0 to 1, spreads out the players whom one restart dropped together.
    pub fn lost(&mut self, now: Millis, chance: f64) {
        let backoff = (FIRST_BACKOFF * 2_f64.powi(self.failures)).min(LONGEST_BACKOFF);
        self.lost = Some(Lost { dial_at: now + backoff * (0.5 + chance / 2.0) });
        self.failures += 1;
        self.unanswered_since = None;
    }

    /// The network or the player is back: check at once.
    pub fn hurry(&mut self) {
        match &mut self.lost {
            Some(lost) => lost.dial_at = 0.0,
            None if self.unanswered_since.is_none() => self.asked_at = -PING_EVERY,
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silent_socket_is_pinged_and_then_given_up() {
        let mut pulse = Pulse::default();
        assert_eq!([pulse.due(9_999.0), pulse.due(10_000.0)], [None, Some(Due::Ping)]);
        pulse.asked(10_000.0);
        pulse.asked(15_000.0);
        assert_eq!([pulse.due(17_999.0), pulse.due(18_000.0)], [None, Some(Due::HangUp)]);
    }

    #[test]
    fn dialling_backs_off_to_a_limit_unless_hurried() {
        let mut pulse = Pulse::default();
        for wait in [400.0, 800.0, 1_600.0, 3_200.0, 6_000.0, 6_000.0] {
            pulse.lost(0.0, 1.0);
            assert_eq!([pulse.due(wait - 1.0), pulse.due(wait)], [None, Some(Due::Dial)]);
        }
        pulse.hurry();
        assert_eq!(pulse.due(1.0), Some(Due::Dial));
    }
}

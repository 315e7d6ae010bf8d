//! The heartbeat and the backoff: when to ping, when to give a socket up, and when to connect again.

use crate::platform::browser::Millis;

const PING_EVERY: Millis = 10_000.0;
const TIMEOUT: Millis = 8_000.0;
const FIRST_BACKOFF: Millis = 400.0;
const LONGEST_BACKOFF: Millis = 6_000.0;

#[derive(Debug, PartialEq, Eq)]
pub enum Due {
    Connect,
    Ping,
    Disconnect,
}

#[derive(Default)]
pub struct Heartbeat {
    /// `None` from an attempt to connect until the connection is lost.
    lost: Option<Lost>,
    failures: i32,
    asked_at: Millis,
    unanswered_since: Option<Millis>,
}

struct Lost {
    connect_at: Millis,
}

impl Heartbeat {
    pub fn due(&self, now: Millis) -> Option<Due> {
        match (&self.lost, self.unanswered_since) {
            (Some(lost), _) => (now >= lost.connect_at).then_some(Due::Connect),
            (None, Some(since)) => (now - since >= TIMEOUT).then_some(Due::Disconnect),
            (None, None) => (now - self.asked_at >= PING_EVERY).then_some(Due::Ping),
        }
    }

    /// An attempt to connect, or a ping, went out.
    pub fn note_sent(&mut self, now: Millis) {
        self.lost = None;
        self.asked_at = now;
        self.unanswered_since.get_or_insert(now);
    }

    pub fn asked_at(&self) -> Millis {
        self.asked_at
    }

    pub fn note_received(&mut self) {
        self.unanswered_since = None;
    }

    /// The connection has carried a heartbeat both ways, so its loss starts a new backoff.
    pub fn note_round_trip(&mut self) {
        self.failures = 0;
    }

    /// `chance`, from 0 to 1, spreads out the players whom one restart dropped together.
    pub fn lost(&mut self, now: Millis, chance: f64) {
        let backoff = (FIRST_BACKOFF * 2_f64.powi(self.failures)).min(LONGEST_BACKOFF);
        self.lost = Some(Lost { connect_at: now + backoff * (0.5 + chance / 2.0) });
        self.failures += 1;
        self.unanswered_since = None;
    }

    /// The network or the player is back: check at once.
    pub fn retry_now(&mut self) {
        match &mut self.lost {
            Some(lost) => lost.connect_at = 0.0,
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
        let mut heartbeat = Heartbeat::default();
        assert_eq!([heartbeat.due(9_999.0), heartbeat.due(10_000.0)], [None, Some(Due::Ping)]);
        heartbeat.note_sent(10_000.0);
        heartbeat.note_sent(15_000.0);
        assert_eq!(
            [heartbeat.due(17_999.0), heartbeat.due(18_000.0)],
            [None, Some(Due::Disconnect)]
        );
    }

    #[test]
    fn connecting_backs_off_to_a_limit_unless_hurried() {
        let mut heartbeat = Heartbeat::default();
        for wait in [400.0, 800.0, 1_600.0, 3_200.0, 6_000.0, 6_000.0] {
            heartbeat.lost(0.0, 1.0);
            assert_eq!(
                [heartbeat.due(wait - 1.0), heartbeat.due(wait)],
                [None, Some(Due::Connect)]
            );
        }
        heartbeat.retry_now();
        assert_eq!(heartbeat.due(1.0), Some(Due::Connect));
    }
}

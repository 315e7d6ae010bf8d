//! The one clock of a node.

use std::{
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering},
    },
    time::{Duration, Instant, SystemTime},
};

use parlor_shared::day::Timestamp;

/// Calendar time that runs on the monotonic clock and is aligned to the database's, so that all
/// nodes stamp actions alike.
#[derive(Clone)]
pub struct Clock(Arc<Inner>);

struct Inner {
    made: Instant,
    time_when_made: AtomicI64,
    follows_database: bool,
}

impl Clock {
    pub fn real() -> Self {
        Self::new(system_time(), true)
    }

    /// A clock that runs from `time` and ignores the database's: for tests of midnight.
    pub fn starting_at(time: Timestamp) -> Self {
        Self::new(time, false)
    }

    pub fn now(&self) -> Timestamp {
        self.0.time_when_made.load(Ordering::Relaxed) + millis(self.0.made.elapsed())
    }

    pub fn advance(&self, by: Duration) {
        self.0.time_when_made.fetch_add(millis(by), Ordering::Relaxed);
    }

    pub(crate) fn align(&self, database_time: Timestamp) {
        if self.0.follows_database {
            self.0.time_when_made.fetch_add(database_time - self.now(), Ordering::Relaxed);
        }
    }

    fn new(time: Timestamp, follows_database: bool) -> Self {
        let time_when_made = AtomicI64::new(time);
        Self(Arc::new(Inner { made: Instant::now(), time_when_made, follows_database }))
    }
}

pub(crate) fn system_time() -> Timestamp {
    millis(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default())
}

pub(crate) const fn millis(duration: Duration) -> i64 {
    duration.as_millis() as i64
}

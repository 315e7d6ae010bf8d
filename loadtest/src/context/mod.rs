//! What the bots of one load test share.

mod expected;
mod fault_recorder;
mod scheduler;
mod spectator_view;
mod stats;

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{Semaphore, mpsc, watch},
    time::Instant,
};
use tokio_util::sync::CancellationToken;

pub use self::{
    expected::Expected,
    fault_recorder::{Activity, FaultRecorder, PlayedRun, Record, Recovery},
    scheduler::Scheduler,
    spectator_view::SpectatorView,
    stats::Stats,
};
use crate::plan::Plan;

/// For joining, and for the last answers and checks after the end.
const TIMEOUT: Duration = Duration::from_secs(30);
const TIMEOUT_PER_BOT: Duration = Duration::from_millis(10);
/// A socket that owes an answer and is silent for this long is given up, as the browser does.
pub const SILENCE_TIMEOUT: Duration = Duration::from_secs(8);

pub struct LoadTest {
    pub plan: Plan,
    pub fault_recorder: Option<Arc<FaultRecorder>>,
    pub stats: Stats,
    pub scheduler: Option<Scheduler>,
    /// Held while a bot joins, and while its run is read back.
    pub permits: Semaphore,
    /// Set once every bot has joined or given up.
    pub began: watch::Sender<Option<Instant>>,
    pub stop: CancellationToken,
}

/// Dropped by a bot when it has joined or given up.
pub type Joining = mpsc::Sender<()>;

impl LoadTest {
    pub fn timeout(&self) -> Duration {
        TIMEOUT + TIMEOUT_PER_BOT * self.plan.bots()
    }

    /// Does nothing unless faults are being injected.
    pub fn record<T>(&self, write: impl FnOnce(&mut Record) -> T) -> Option<T> {
        self.fault_recorder.as_ref().map(|fault_recorder| write(&mut fault_recorder.record()))
    }

    pub fn note_silence(&self) {
        if self.fault_recorder.is_none() {
            self.stats.error("the server went silent".into());
        }
    }
}

//! What the bots of one load test share.

mod api_pool;
mod expected;
mod fault_recorder;
mod scheduler;
mod solutions;
mod spectator_view;
mod stats;
mod tournament;

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{Semaphore, mpsc, watch},
    time::Instant,
};
use tokio_util::sync::CancellationToken;

pub use self::{
    api_pool::ApiPool,
    expected::Expected,
    fault_recorder::{Activity, FaultRecorder, PlayedRun, Record, Recovery},
    scheduler::Scheduler,
    solutions::Solutions,
    spectator_view::SpectatorView,
    stats::Stats,
    tournament::Tournament,
};
use crate::plan::{Plan, Scenario};

/// For joining, and for the last answers and checks after the end.
const TIMEOUT: Duration = Duration::from_secs(30);
const TIMEOUT_PER_BOT: Duration = Duration::from_millis(10);
/// A socket that owes an answer and is silent for this long is given up, as the browser does.
pub const SILENCE_TIMEOUT: Duration = Duration::from_secs(8);

pub struct LoadTest {
    pub plan: Plan,
    pub fault_recorder: Option<Arc<FaultRecorder>>,
    pub tournament: Option<Tournament>,
    pub stats: Stats,
    pub api_pool: ApiPool,
    pub solutions: Solutions,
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

    /// Whether the bots also ask for all that a browser does. Among faults, those requests would fail.
    pub fn has_browsers(&self) -> bool {
        matches!(
            self.plan.scenario,
            Scenario::Daily | Scenario::Rush | Scenario::Crowd | Scenario::Tournament
        ) && self.fault_recorder.is_none()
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

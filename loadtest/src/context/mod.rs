//! What the bots of one load test share.

mod expected;
mod fault_run;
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
    expected::Sightline,
    fault_run::{Activity, Comeback, Drill, PlayedRun, Record},
    scheduler::Metronome,
    spectator_view::Picture,
    stats::Scoreboard,
};
use crate::plan::Plan;

/// For joining, and for the last answers and checks after the end.
const PATIENCE: Duration = Duration::from_secs(30);
const PATIENCE_PER_BOT: Duration = Duration::from_millis(10);
/// A socket that owes an answer and is silent for this long is given up, as the browser does.
pub const SILENCE_PATIENCE: Duration = Duration::from_secs(8);

pub struct Trial {
    pub plan: Plan,
    pub drill: Option<Arc<Drill>>,
    pub scoreboard: Scoreboard,
    pub metronome: Option<Metronome>,
    /// Held while a bot joins, and while its run is read back.
    pub turns: Semaphore,
    /// Set once every bot has joined or given up.
    pub began: watch::Sender<Option<Instant>>,
    pub stop: CancellationToken,
}

/// Dropped by a bot when it has joined or given up.
pub type Joining = mpsc::Sender<()>;

impl Trial {
    pub fn patience(&self) -> Duration {
        PATIENCE + PATIENCE_PER_BOT * self.plan.bots()
    }

    /// Does nothing unless this is a drill.
    pub fn record<T>(&self, write: impl FnOnce(&mut Record) -> T) -> Option<T> {
        self.drill.as_ref().map(|drill| write(&mut drill.record()))
    }

    pub fn note_silence(&self) {
        if self.drill.is_none() {
            self.scoreboard.error("the server went silent".into());
        }
    }
}

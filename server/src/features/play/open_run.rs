//! A run that this node holds: its board, and the entries that the database does not have yet.

use std::{pin::pin, sync::Arc};

use parking_lot::{Mutex, MutexGuard};
use parlor_shared::{
    day::Timestamp,
    protocol::{PlayerId, RunInfo, RunResult},
    run::{Entry, Referee, Run},
};
use tokio::sync::Notify;

use super::messages::Claim;
use crate::{
    features::runs::{
        Seat,
        store::{StoredRun, Unsaved},
    },
    platform::mailbox::{Mailbox, Notice},
};

/// One epoch of a run. Opening the run again makes a new one, from the stored log.
pub struct OpenRun {
    pub info: RunInfo,
    pub player: PlayerId,
    pub epoch: u32,
    pub seat: Option<Seat>,
    state: Mutex<State>,
    /// Signalled when the journal has saved some of the run, or has found it taken over.
    settled: Notify,
}

pub(super) struct State {
    pub referee: Referee,
    /// The entries after the saved watermark.
    pub unsaved: Vec<Entry>,
    pub result: Option<Box<RunResult>>,
    /// The socket that drives the run.
    pub driver: Option<Arc<Mailbox>>,
    /// The epoch of the last entry.
    pub last_writer: u32,
    pub is_queued: bool,
    /// From an attempt to save the run until one has succeeded.
    is_being_saved: bool,
    /// A later epoch holds the run, so what is unsaved here never will be.
    pub is_fenced: bool,
    /// Its socket is to end it.
    pub is_called_off: bool,
    pub observed_until: Timestamp,
}

/// The run has been opened on another socket.
#[derive(Debug, Clone, Copy)]
pub struct Superseded;

impl State {
    pub fn run(&self) -> &Run {
        self.referee.run()
    }

    pub fn saved(&self) -> u32 {
        self.run().seq() - self.unsaved.len() as u32
    }

    pub fn needs_saving(&self) -> bool {
        let lacks_result = self.run().is_over() && self.result.is_none();
        !self.is_fenced && (!self.unsaved.is_empty() || lacks_result)
    }

    fn dismiss_driver(&mut self) {
        if let Some(driver) = self.driver.take() {
            driver.post(Notice::Wake);
        }
    }
}

impl OpenRun {
    pub(super) fn new(
        stored: StoredRun,
        referee: Referee,
        last_writer: u32,
        driver: Arc<Mailbox>,
    ) -> Arc<Self> {
        let StoredRun { info, player, epoch, seat, result, .. } = stored;
        let state = Mutex::new(State {
            referee,
            unsaved: Vec::new(),
            result: result.map(Box::new),
            driver: Some(driver),
            last_writer,
            is_queued: false,
            is_being_saved: false,
            is_fenced: false,
            is_called_off: false,
            observed_until: 0,
        });
        Arc::new(Self { info, player, epoch, seat, state, settled: Notify::new() })
    }

    /// Reads the run. Keep `read` short: the player's next move waits for it.
    pub fn inspect<T>(&self, read: impl FnOnce(&Run) -> T) -> T {
        read(self.lock().run())
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    /// Has observers told of each move until `time`. `read` sees the run as it is before the first.
    pub fn observe_until(&self, time: Timestamp, read: impl FnOnce(&Run)) {
        let mut state = self.lock();
        state.observed_until = time;
        read(state.run());
    }

    /// As [`inspect`](Self::inspect), but only while observers are told of moves.
    pub fn inspect_if_observed(&self, now: Timestamp, read: impl FnOnce(&Run)) {
        let state = self.lock();
        if state.observed_until > now {
            read(state.run());
        }
    }

    /// Takes the run from its socket, if the claim is good.
    pub(super) fn yield_to(&self, claim: Claim) -> bool {
        let mut state = self.lock();
        let is_good = match claim {
            Claim::Expiry => state.driver.is_none(),
            claim => state.last_writer <= claim.latest_writer(),
        };
        if is_good {
            state.dismiss_driver();
        }
        is_good
    }

    pub(super) fn call_off(&self) {
        let mut state = self.lock();
        state.is_called_off = true;
        state.driver.iter().for_each(|driver| driver.post(Notice::Wake));
    }

    pub(super) fn fence(&self) {
        let mut state = self.lock();
        state.is_fenced = true;
        state.dismiss_driver();
        self.settled.notify_waiters();
    }

    pub(super) fn to_save(&self) -> Unsaved {
        let mut state = self.lock();
        let may_be_stored = std::mem::replace(&mut state.is_being_saved, true);
        let ended_at = self.info.starts_at + state.run().tally().time_ms as i64;
        let outcome = state.run().outcome().map(|outcome| (outcome, ended_at));
        Unsaved {
            run: self.info.id,
            epoch: self.epoch,
            entries: state.unsaved.clone(),
            may_be_stored,
            outcome,
        }
    }

    pub(super) fn mark_saved(&self, entries: usize, result: Option<RunResult>) {
        let mut state = self.lock();
        // `split_off` frees the buffer of an idle run, which `drain` would keep.
        state.unsaved = state.unsaved.split_off(entries);
        state.result = result.map(Box::new);
        state.is_being_saved = false;
        self.settled.notify_waiters();
    }

    /// Waits until every entry, and the result if there is one, is in the database.
    pub(super) async fn until_saved(&self) -> Result<(), Superseded> {
        loop {
            let settled = pin!(self.settled.notified());
            let (is_fenced, needs_saving) = {
                let state = self.lock();
                (state.is_fenced, state.needs_saving())
            };
            match (is_fenced, needs_saving) {
                (true, _) => return Err(Superseded),
                (false, false) => return Ok(()),
                (false, true) => settled.await,
            }
        }
    }
}

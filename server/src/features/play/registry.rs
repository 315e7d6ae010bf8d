//! The runs that this node owns. Each stays until it is saved, socket or no socket.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use parlor_shared::protocol::RunId;
use prometheus_client::metrics::gauge::Gauge;

use super::open_run::OpenRun;

pub struct Registry {
    runs: Mutex<HashMap<RunId, Arc<OpenRun>>>,
    count: Gauge,
}

impl Registry {
    pub fn new(count: Gauge) -> Self {
        Self { runs: Mutex::default(), count }
    }

    pub fn get(&self, id: RunId) -> Option<Arc<OpenRun>> {
        self.runs.lock().get(&id).cloned()
    }

    pub fn all(&self) -> Vec<Arc<OpenRun>> {
        self.runs.lock().values().cloned().collect()
    }

    /// Of two sockets that open a run at once, the later epoch wins and the other is fenced.
    pub fn admit(&self, run: &Arc<OpenRun>) {
        let mut runs = self.runs.lock();
        let loser = match runs.get(&run.info.id) {
            Some(held) if held.epoch > run.epoch => Some(run.clone()),
            _ => runs.insert(run.info.id, run.clone()),
        };
        self.count.set(runs.len() as i64);
        if let Some(loser) = loser {
            loser.fence();
        }
    }

    /// Forgets the run if it has neither a socket nor anything to save.
    pub fn retire_if_idle(&self, run: &Arc<OpenRun>) {
        let state = run.lock();
        if state.driver.is_some() || state.needs_saving() {
            return;
        }
        drop(state);
        let mut runs = self.runs.lock();
        if runs.get(&run.info.id).is_some_and(|held| Arc::ptr_eq(held, run)) {
            runs.remove(&run.info.id);
            self.count.set(runs.len() as i64);
        }
    }
}

//! What a watched player shares with their spectators, apart from the server.

use std::{collections::VecDeque, sync::Arc};

use parking_lot::Mutex;
use parlor_shared::{
    protocol::{Me, RunId},
    run::Run,
};
use tokio::{sync::SetOnce, time::Instant};

/// A move that is seen after this many more were made counts from the oldest that is kept.
const MOVES_KEPT: usize = 256;

pub struct Expected {
    pub watch_code: String,
    /// The run that the player ended on; `None` if they could not finish.
    pub last_run: SetOnce<Option<(RunId, Run)>>,
    /// The latest that has ended.
    pub finished_run: Mutex<Option<(RunId, Run)>>,
    due_times: Mutex<VecDeque<((RunId, u32), Instant)>>,
}

impl Expected {
    pub fn to(player: &Me) -> Arc<Self> {
        Arc::new(Self {
            watch_code: player.watch_code.clone(),
            last_run: SetOnce::default(),
            finished_run: Mutex::default(),
            due_times: Mutex::default(),
        })
    }

    pub fn note_move(&self, run: RunId, seq: u32, due: Instant) {
        let mut due_times = self.due_times.lock();
        if due_times.len() == MOVES_KEPT {
            due_times.pop_front();
        }
        due_times.push_back(((run, seq), due));
    }

    /// `None` for an action that the server took by itself.
    pub fn due_time(&self, run: RunId, seq: u32) -> Option<Instant> {
        let due_times = self.due_times.lock();
        let &(oldest, oldest_due) = due_times.front()?;
        let found = due_times.iter().rfind(|(position, _)| *position == (run, seq));
        found.map(|&(_, due)| due).or(((run, seq) < oldest).then_some(oldest_due))
    }
}

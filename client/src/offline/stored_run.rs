//! The forms in which the device keeps its runs. Every later release must read them.

use js_sys::Math;
use parlor_shared::{
    flat::Ints,
    game::Document,
    lean,
    protocol::{RunId, RunInfo, RunResult},
    rng::Seed,
    run::RunState,
    upload::{Continuation, Upload},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::storage::{self, State};

/// It holds its own deal, so that it opens whatever a later dealer makes of its seed.
#[derive(Serialize, Deserialize)]
pub struct StoredRun {
    /// One that the device has dealt has a negative id.
    pub info: RunInfo,
    /// Where the upload's steps begin.
    pub start: RunState,
    pub secret: Document,
    pub upload: Upload,
    /// As far as the device can tell.
    pub result: Option<RunResult>,
}

#[derive(Serialize, Deserialize)]
pub struct InterruptedRun {
    pub info: RunInfo,
    pub setup: Option<Document>,
    /// As far as the server has answered.
    pub confirmed: RunState,
    /// The actions since, with their times.
    pub predictions: Vec<(Ints, u64)>,
}

/// With an id and a seed of its own.
pub fn empty_upload(
    run: &RunInfo,
    setup: Option<Document>,
    continues: Option<Continuation>,
) -> Upload {
    Upload {
        id: random::<16>().iter().map(|byte| format!("{byte:02x}")).collect(),
        game: run.game.clone(),
        mode: run.mode.clone(),
        setup,
        rules_version: run.rules_version,
        seed: Seed(random()),
        started_at: run.starts_at,
        continues,
        steps: Vec::new(),
        outcome: None,
    }
}

fn random<const BYTES: usize>() -> [u8; BYTES] {
    std::array::from_fn(|_| (Math::random() * 256.0) as u8)
}

pub fn read<T: DeserializeOwned>(state: State, run: RunId) -> Option<T> {
    lean::read_json(&storage::read(state, run)?).ok()
}

pub fn all<T: DeserializeOwned>(state: State) -> impl Iterator<Item = T> {
    storage::runs(state).into_iter().filter_map(move |run| read(state, run))
}

/// In the order in which they were finished, which is one in which levels unlock.
pub fn finished() -> Vec<StoredRun> {
    let mut runs: Vec<StoredRun> = Vec::new();
    let ended_at = |run: &StoredRun| run.result.as_ref().map(|result| result.ended_at);
    for run in all(State::Finished) {
        runs.insert(runs.partition_point(|other| ended_at(other) <= ended_at(&run)), run);
    }
    runs
}

//! Packs the logs of finished runs, some time after the rush in which they were played.

use std::{sync::Arc, time::Duration};

use parlor_shared::{game::MAX_ACTIONS, protocol::RunId};
use tokio::time::{Instant, sleep};

use crate::{
    features::runs::store::{
        packed_log::{self, LooseLog},
        read_logs,
    },
    platform::{clock::millis, due_jobs::DueJob, error::Result, node::Node, step_size::StepSize},
};

const JOB: DueJob = DueJob { name: "pack logs", interval: Duration::from_mins(10) };
/// By then the crowd that a run was played in has gone.
const AGE: Duration = Duration::from_mins(10);
const RUNS_PER_STEP: u32 = 200;

pub async fn pack_logs_forever(node: Arc<Node>) {
    JOB.repeat_forever(&node, || pack_all(&node)).await;
}

async fn pack_all(node: &Node) {
    let mut size = StepSize::up_to(RUNS_PER_STEP);
    let mut after = RunId(0);
    loop {
        let began = Instant::now();
        let was_single = size.is_smallest();
        match size.take(|runs| pack_next(node, after, runs)).await {
            Ok(Some(last)) => after = last,
            Ok(None) => return,
            Err(error) if was_single => {
                tracing::warn!(%error, after = after.0, "cannot pack the next run's log yet");
                // It is left for the next round, and holds up no other.
                let next = packed_log::loose_logs(&node.db, after, 1).await.unwrap_or_default();
                let Some(skipped) = next.first() else { return };
                after = skipped.run;
            }
            Err(_) => {}
        }
        // Players get at least half of the database's time, however much there is to pack.
        sleep(began.elapsed()).await;
    }
}

/// Returns the last run that it has looked at.
async fn pack_next(node: &Node, after: RunId, limit: u32) -> Result<Option<RunId>> {
    let ended_by = node.clock.now() - millis(AGE);
    let mut last = None;
    let mut due = Vec::new();
    let mut actions = 0;
    for LooseLog { run, ended_at, length } in packed_log::loose_logs(&node.db, after, limit).await?
    {
        last = Some(run);
        if ended_at.is_some_and(|ended_at| ended_at <= ended_by) {
            due.push(run);
            actions += length;
        }
        if actions >= MAX_ACTIONS {
            break;
        }
    }
    if !due.is_empty() {
        pack(node, &due).await?;
    }
    Ok(last)
}

/// A log that cannot be packed whole stays as it is.
async fn pack(node: &Node, runs: &[RunId]) -> Result<()> {
    let mut packed = Vec::new();
    for (run, log) in read_logs(&node.db, runs).await? {
        match log.ok().and_then(|log| Some((log.len() as u32, packed_log::encode(&log)?))) {
            Some((last_seq, bytes)) => packed.push((run, last_seq, bytes)),
            None => tracing::warn!(run = run.0, "a damaged log is left unpacked"),
        }
    }
    packed_log::replace_rows(&node.db, &packed).await
}

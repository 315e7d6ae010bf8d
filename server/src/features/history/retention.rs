//! Erases old runs, if the operator has asked for that.

use std::{sync::Arc, time::Duration};

use parlor_shared::{day::Timestamp, protocol::RunId};
use tokio::time::sleep;

use super::store;
use crate::platform::{
    clock::millis, due_jobs::DueJob, error::Result, node::Node, step_size::StepSize,
};

const JOB: DueJob = DueJob { name: "erase old runs", interval: Duration::from_hours(6) };
const RETRY_DELAY: Duration = Duration::from_secs(5);
const RUNS_PER_STEP: u32 = 500;

pub async fn retire_runs_forever(node: Arc<Node>, age: Duration) {
    let retire = || async {
        let runs = retire_runs(&node, node.clock.now() - millis(age)).await;
        if runs > 0 {
            tracing::info!(runs, "erased old runs");
        }
    };
    JOB.repeat_forever(&node, retire).await;
}

async fn retire_runs(node: &Node, before: Timestamp) -> usize {
    let mut size = StepSize::up_to(RUNS_PER_STEP);
    let mut after = RunId(0);
    let mut erased = 0;
    loop {
        let was_single = size.is_smallest();
        match size.take(|runs| retire_next(node, before, after, runs)).await {
            Ok(Some((last, runs))) => {
                after = last;
                erased += runs;
            }
            Ok(None) => return erased,
            Err(error) => {
                tracing::warn!(%error, after = after.0, "cannot erase the next old runs yet");
                // If only this run is at fault, it is left for the next sweep.
                if was_single && node.db.check_writable().await.is_ok() {
                    after = store::last_old_run(&node.db, before, after, 1)
                        .await
                        .ok()
                        .flatten()
                        .unwrap_or(after);
                }
                sleep(RETRY_DELAY).await;
            }
        }
    }
}

/// Returns the last run that it has looked at, and how many it has erased.
async fn retire_next(
    node: &Node,
    before: Timestamp,
    after: RunId,
    limit: u32,
) -> Result<Option<(RunId, usize)>> {
    let Some(last) = store::last_old_run(&node.db, before, after, limit).await? else {
        return Ok(None);
    };
    Ok(Some((last, store::erase_old_runs(&node.db, before, after, last).await?)))
}

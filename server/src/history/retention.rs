//! Erases old runs, if the operator has asked for that.

use std::{sync::Arc, time::Duration};

use parlor_shared::protocol::RunId;

use crate::{clock::millis, error::Result, node::Node};

const INTERVAL: Duration = Duration::from_hours(6);
/// Each transaction looks at this many, so that it stays short however many runs there are.
const RUNS_PER_STEP: u32 = 500;

/// Every node does, since erasing twice is harmless.
pub async fn retire_runs_forever(node: Arc<Node>, age: Duration) {
    loop {
        match retire_runs(&node, age).await {
            Ok(0) => {}
            Ok(runs) => tracing::info!(runs, "erased old runs"),
            Err(error) => tracing::warn!(%error, "cannot erase old runs"),
        }
        tokio::time::sleep(INTERVAL).await;
    }
}

async fn retire_runs(node: &Node, age: Duration) -> Result<usize> {
    let (before, mut after, mut erased) = (node.clock.now() - millis(age), RunId(0), 0);
    while let Some(last) = node.store.last_old_run(before, after, RUNS_PER_STEP).await? {
        erased += node.store.erase_old_runs(before, after, last).await?;
        after = last;
    }
    Ok(erased)
}

//! Erases what heats leave behind: their ghosts, and notes of who has seen their boards.

use std::{sync::Arc, time::Duration};

use super::store;
use crate::{
    features::access,
    platform::{clock::millis, due_jobs::DueJob, error::Result, node::Node},
};

const JOB: DueJob = DueJob { name: "erase ghosts and peeks", interval: Duration::from_hours(6) };
/// A finished race still shows its ghosts when it is opened within this time.
const GHOST_LIFETIME: Duration = Duration::from_hours(7 * 24);
const ROWS_PER_STEP: u32 = 1000;

pub async fn sweep_forever(node: Arc<Node>) {
    let sweep = || async {
        if let Err(error) = sweep(&node).await {
            tracing::warn!(%error, "cannot erase old ghosts and peeks");
        }
    };
    JOB.repeat_forever(&node, sweep).await;
}

async fn sweep(node: &Node) -> Result<()> {
    let now = node.clock.now();
    while store::erase_old_ghosts(&node.db, now - millis(GHOST_LIFETIME), ROWS_PER_STEP).await? {}
    while access::store::erase_spent_peeks(&node.db, now, ROWS_PER_STEP).await? {}
    Ok(())
}

//! Closes timed runs whose players have gone. Any node may, from the stored log.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::StreamExt;
use parlor_shared::protocol::RunId;

use super::{Asker, Play};
use crate::{
    error::{Error, Result},
    live::Claim,
};

const INTERVAL: Duration = Duration::from_millis(500);
/// The owner gets this long to close a run itself.
const GRACE_MS: i64 = 1_000;
/// After an outage, owners get this long to save the finishes that they were holding.
const GRACE_AFTER_OUTAGE: Duration = Duration::from_secs(5);
const RUNS_PER_ROUND: u32 = 500;
/// Closing several at once lets their results share commits.
const RUNS_AT_ONCE: usize = 8;

pub(super) async fn sweep_forever(play: Arc<Play>) {
    let mut failed_at: Option<Instant> = None;
    loop {
        tokio::time::sleep(INTERVAL).await;
        let node = &play.node;
        let Ok(overdue) =
            node.store.overdue_runs(node.clock.now() - GRACE_MS, RUNS_PER_ROUND).await
        else {
            failed_at = Some(Instant::now());
            continue;
        };
        if failed_at.is_some_and(|at| at.elapsed() < GRACE_AFTER_OUTAGE) {
            continue;
        }
        let play = &play;
        let closing = futures_util::stream::iter(overdue).for_each_concurrent(
            RUNS_AT_ONCE,
            |run| async move {
                if let Err(error) = close(play, run).await {
                    tracing::warn!(%run, %error, "cannot close an expired run");
                }
            },
        );
        closing.await;
    }
}

async fn close(play: &Arc<Play>, run: RunId) -> Result<()> {
    let stored = play.node.store.run(run).await?.ok_or_else(|| Error::not_found("run"))?;
    // Opening a run that is past its deadline is what closes it.
    let nobody = Asker { mailbox: Arc::default(), at: stored.asked_at };
    play.open(stored, Claim::Expiry, &nobody).await.map(drop)
}

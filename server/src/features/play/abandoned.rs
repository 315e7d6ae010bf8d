//! Ends runs on players' own boards that have lain untouched for months. Each such board has a slot
//! of its own, so they would pile up. An ended run keeps its replay and its score.

use std::{sync::Arc, time::Duration};

use parlor_shared::protocol::{PlayerId, RunId};

use super::Play;
use crate::{
    features::runs::{self, store::UntimedRun},
    platform::{clock::millis, due_jobs::DueJob, error::Result},
};

const JOB: DueJob = DueJob { name: "end abandoned runs", interval: Duration::from_hours(24) };
const LONGEST_REST: Duration = Duration::from_hours(90 * 24);
const RUNS_PER_QUERY: u32 = 500;

pub async fn sweep_forever(play: Arc<Play>) {
    let sweep = || async {
        if let Err(error) = sweep(&play).await {
            tracing::warn!(%error, "cannot look for abandoned runs");
        }
    };
    JOB.repeat_forever(&play.node, sweep).await;
}

async fn sweep(play: &Arc<Play>) -> Result<()> {
    let mut after = (PlayerId(0), RunId(0));
    loop {
        let page = runs::store::untimed_runs(&play.node.db, after, RUNS_PER_QUERY).await?;
        let Some(last) = page.last() else { return Ok(()) };
        after = (last.player, last.info.id);
        for run in &page {
            if is_abandoned(play, run)
                && let Err(error) = play.end_if_unattended(run.info.id).await
            {
                tracing::warn!(run = run.info.id.0, %error, "cannot end an abandoned run");
            }
        }
    }
}

/// The mode of an own board is the one kind that means nothing without a setup.
fn is_abandoned(play: &Play, UntimedRun { info, played_at, .. }: &UntimedRun) -> bool {
    let game = play.node.catalog.find(&info.game);
    *played_at < play.node.clock.now() - millis(LONGEST_REST)
        && game.is_some_and(|game| game.mode(&info.mode, None).is_err())
}

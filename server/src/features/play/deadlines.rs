//! Closes timed runs whose players have gone. One node at a time does, from the stored logs.

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures_util::StreamExt;
use parlor_shared::protocol::RunId;
use tokio::time::{Instant, sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::Play;
use crate::{
    features::runs,
    platform::{
        due_jobs::DueJob,
        error::{Error, Result},
    },
};

const JOB: DueJob = DueJob { name: "close overdue runs", interval: Duration::ZERO };
const INTERVAL: Duration = Duration::from_millis(500);
/// The owner gets this long to close a run itself.
const GRACE_MS: i64 = 1_000;
/// After an outage, owners get this long to save the finishes that they were holding.
const GRACE_AFTER_OUTAGE: Duration = Duration::from_secs(5);
const RUNS_PER_ROUND: u32 = 500;
/// Closing several at once lets their results share commits.
const RUNS_AT_ONCE: usize = 8;
/// The journal goes on with a result that takes longer.
const TIME_TO_CLOSE: Duration = Duration::from_secs(10);
const FIRST_DELAY: Duration = Duration::from_secs(2);
const LONGEST_DELAY: Duration = Duration::from_mins(30);

/// Runs that this node could not close. Each waits twice as long after each failure, so that they
/// do not crowd out the others.
#[derive(Default)]
struct Postponed(HashMap<RunId, (Instant, Duration)>);

impl Postponed {
    fn add(&mut self, run: RunId) {
        let delay = self.0.get(&run).map_or(FIRST_DELAY, |(_, last)| LONGEST_DELAY.min(*last * 2));
        self.0.insert(run, (Instant::now() + delay, delay));
    }

    fn not_yet_due(&mut self) -> Vec<i64> {
        // One that is long overdue has been closed.
        self.0.retain(|_, (due, _)| due.elapsed() < LONGEST_DELAY);
        let waiting = self.0.iter().filter(|(_, (due, _))| *due > Instant::now());
        waiting.map(|(run, _)| run.0).collect()
    }
}

pub async fn sweep_forever(play: Arc<Play>) {
    let node = &play.node;
    let mut failed_at: Option<Instant> = None;
    let mut postponed = Postponed::default();
    loop {
        sleep(INTERVAL).await;
        let due_by = node.clock.now() - GRACE_MS;
        let overdue =
            runs::store::overdue_runs(&node.db, due_by, postponed.not_yet_due(), RUNS_PER_ROUND);
        let Ok(overdue) = overdue.await else {
            failed_at = Some(Instant::now());
            continue;
        };
        let is_in_grace = failed_at.is_some_and(|at| at.elapsed() < GRACE_AFTER_OUTAGE);
        if !is_in_grace && !overdue.is_empty() {
            JOB.do_if_due(node, close_all(&play, overdue, &mut postponed)).await.ok();
        }
    }
}

async fn close_all(play: &Arc<Play>, overdue: Vec<RunId>, postponed: &mut Postponed) {
    let mut closing = futures_util::stream::iter(overdue)
        .map(|run| close_apart(play.clone(), run))
        .buffer_unordered(RUNS_AT_ONCE);
    while let Some((run, closed)) = closing.next().await {
        if let Err(error) = closed {
            tracing::warn!(%run, %error, "cannot close an expired run; it will be tried later");
            postponed.add(run);
        }
    }
}

/// In a task of its own, so that a log on which the rules panic stops no node.
async fn close_apart(play: Arc<Play>, run: RunId) -> (RunId, Result<()>) {
    // Opening a run that is past its deadline is what closes it.
    let close = async move { play.open_unattended(run).await.map(drop) };
    let task = AbortOnDropHandle::new(tokio::spawn(close));
    let closed = match timeout(TIME_TO_CLOSE, task).await {
        Ok(Ok(closed)) => closed,
        Ok(Err(panic)) => Err(Error::Internal(panic.to_string())),
        Err(_) => Err(Error::Timeout("the journal")),
    };
    (run, closed)
}

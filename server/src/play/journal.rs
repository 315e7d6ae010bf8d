//! The one writer, which commits the entries of all open runs in batches.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{Notify, mpsc},
    time::Instant,
};

use super::{OpenRun, Play, open_run::State};
use crate::{
    error::{Error, Result},
    live::{HeatNews, Topic},
};

/// How long a move may wait for others to share its commit.
const BATCH_WINDOW: Duration = Duration::from_millis(100);
/// From the start of one batch to the next, so that a stream of results shares commits too.
const SHORTEST_BATCH_INTERVAL: Duration = Duration::from_millis(15);
const RETRY_DELAY: Duration = Duration::from_millis(250);
const MAX_RUNS_PER_BATCH: usize = 4000;
/// Results take several statements each, and a batch must finish within the store's patience.
const MAX_RESULTS_PER_BATCH: usize = 100;

/// A run is queued at most once, and holds a bounded number of entries itself.
pub(super) struct Journal {
    queue: mpsc::UnboundedSender<Arc<OpenRun>>,
    is_urgent: Notify,
}

pub(super) type Queue = mpsc::UnboundedReceiver<Arc<OpenRun>>;

impl Journal {
    pub fn new() -> (Self, Queue) {
        let (queue, queued) = mpsc::unbounded_channel();
        (Self { queue, is_urgent: Notify::new() }, queued)
    }

    pub fn enqueue(&self, run: &Arc<OpenRun>, state: &mut State) {
        if !state.is_queued && state.needs_saving() {
            state.is_queued = true;
            self.queue.send(run.clone()).ok();
        }
    }

    /// Saves the run without waiting for the batch window to close.
    pub async fn flush(&self, run: &Arc<OpenRun>) -> Result<(), super::Superseded> {
        {
            let mut state = run.lock();
            self.enqueue(run, &mut state);
            if state.needs_saving() {
                self.is_urgent.notify_one();
            }
        }
        run.until_saved().await
    }
}

pub(super) async fn write_forever(play: Arc<Play>, mut queue: Queue) {
    let (journal, unsaved_since) = (&play.journal, &play.node.metrics.unsaved_since);
    let (mut is_failing, mut next_batch_at) = (false, Instant::now());
    while let Some(first) = queue.recv().await {
        unsaved_since.lock().get_or_insert_with(std::time::Instant::now);
        tokio::time::timeout(BATCH_WINDOW, journal.is_urgent.notified()).await.ok();
        tokio::time::sleep_until(next_batch_at).await;
        let filled_at = Instant::now();
        next_batch_at = filled_at + SHORTEST_BATCH_INTERVAL;
        let runs = fill_batch(first, &mut queue);
        if !queue.is_empty() {
            journal.is_urgent.notify_one();
        }
        let committed = commit_or_isolate(&play, &runs).await;
        for run in &runs {
            let mut state = run.lock();
            state.is_queued = false;
            journal.enqueue(run, &mut state);
            drop(state);
            play.registry.retire_if_idle(run);
        }
        if let Err(error) = &committed {
            if !is_failing {
                tracing::error!(%error, "cannot save moves; keeping them and trying again");
            }
            play.node.metrics.journal_failures.inc();
            tokio::time::sleep(RETRY_DELAY).await;
        } else if is_failing {
            tracing::info!("moves are being saved again");
        }
        is_failing = committed.is_err();
        if !is_failing {
            *unsaved_since.lock() = (!queue.is_empty()).then_some(filled_at.into_std());
        }
    }
}

fn fill_batch(first: Arc<OpenRun>, queue: &mut Queue) -> Vec<Arc<OpenRun>> {
    let (mut runs, mut results) = (vec![first], 0);
    while runs.len() < MAX_RUNS_PER_BATCH && results < MAX_RESULTS_PER_BATCH {
        let Ok(run) = queue.try_recv() else { break };
        results += usize::from(run.inspect(|run| run.is_over()));
        runs.push(run);
    }
    runs
}

/// If the database is up but rejects the batch, one run's fault must not hold up the others.
async fn commit_or_isolate(play: &Play, runs: &[Arc<OpenRun>]) -> Result<()> {
    let committed = commit(play, runs).await;
    if is_rejected(&committed) && runs.len() > 1 {
        for run in runs {
            let alone = commit(play, std::slice::from_ref(run)).await;
            if alone.is_err() && !is_rejected(&alone) {
                break;
            }
        }
    }
    committed
}

fn is_rejected(committed: &Result<()>) -> bool {
    matches!(committed, Err(Error::Database(sqlx::Error::Database(_)) | Error::Internal(_)))
}

async fn commit(play: &Play, runs: &[Arc<OpenRun>]) -> Result<()> {
    let node = &play.node;
    let batch: Vec<_> = runs.iter().map(|run| run.to_save()).collect();
    let lengths: Vec<_> = batch.iter().map(|unsaved| unsaved.entries.len()).collect();
    let began = Instant::now();
    let mut saved = node.store.save(batch, node.limiter.limits.min_move_ms).await?;
    node.metrics.journal_commit_seconds.observe(began.elapsed().as_secs_f64());
    for (run, entries) in runs.iter().zip(lengths) {
        if saved.fenced.contains(&(run.info.id, run.epoch)) {
            tracing::warn!(
                run = run.info.id.0,
                player = run.player.0,
                "the run was taken over before it was saved"
            );
            run.fence();
            continue;
        }
        let result = saved.results.remove(&run.info.id);
        node.metrics.actions_saved.inc_by(entries as u64);
        if result.is_some() {
            node.metrics.runs_finished.inc();
            tracing::debug!(run = run.info.id.0, player = run.player.0, "run finished");
            if let Some(seat) = &run.seat {
                node.live.publish(&Topic::heat(&seat.heat), &HeatNews::RosterChanged);
            }
        }
        run.mark_saved(entries, result);
    }
    Ok(())
}

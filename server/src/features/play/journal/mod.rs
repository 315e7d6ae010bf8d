//! Commits the entries of all open runs in batches. A batch that fails goes to [`retries`], and
//! the batches after it do not wait.

mod logging;
mod retries;

use std::{sync::Arc, time::Duration};

use anyhow::bail;
use parking_lot::Mutex;
use parlor_shared::protocol::RunId;
use tokio::{
    sync::{Notify, mpsc},
    time::{Instant, sleep_until, timeout, timeout_at},
};
use tokio_util::sync::CancellationToken;

use self::retries::{Attempt, Retries};
use super::{
    Play,
    open_run::{OpenRun, State},
};
use crate::platform::{error::Result, plural::counted};

/// How long a move may wait for others to share its commit.
const BATCH_WINDOW: Duration = Duration::from_millis(100);
/// From the start of one batch to the next, so that a stream of results shares commits too.
const SHORTEST_BATCH_INTERVAL: Duration = Duration::from_millis(15);
/// The same after a batch of a crowd's, where each commit that is spared is worth more.
const CROWDED_BATCH_INTERVAL: Duration = Duration::from_millis(50);
const RUNS_IN_A_CROWD: usize = 50;
const MAX_RUNS_PER_BATCH: usize = 4000;
/// A stopping node gives up once it has saved nothing for this long.
const LONGEST_STALL_AT_STOP: Duration = Duration::from_secs(15);

/// A run is queued at most once, and holds a bounded number of entries itself.
pub struct Journal {
    queue: mpsc::UnboundedSender<Queued>,
    is_urgent: Notify,
    /// When the first run of the present batch was queued.
    batch_waits_since: Mutex<Option<Instant>>,
    retries: Retries,
    stop: CancellationToken,
    /// Held by whoever commits, since a run must not be in two batches at once.
    writing: tokio::sync::Mutex<()>,
}

#[derive(Clone)]
pub struct Queued {
    run: Arc<OpenRun>,
    since: Instant,
}

pub type Queue = mpsc::UnboundedReceiver<Queued>;

/// What waits to be saved.
pub struct Backlog {
    /// How long the oldest move has waited.
    pub lag: Duration,
    /// Whether runs in general are not being saved, and not only those that are set aside.
    pub is_stalled: bool,
    /// Runs that the database does not take, though it takes other writes.
    pub set_aside: Vec<RunId>,
    pub last_failure: Option<String>,
}

impl Journal {
    pub fn new() -> (Self, Queue) {
        let (queue, queued) = mpsc::unbounded_channel();
        let journal = Self {
            queue,
            is_urgent: Notify::new(),
            batch_waits_since: Mutex::new(None),
            retries: Retries::default(),
            stop: CancellationToken::new(),
            writing: tokio::sync::Mutex::new(()),
        };
        (journal, queued)
    }

    pub fn enqueue(&self, run: &Arc<OpenRun>, state: &mut State) {
        if !state.is_queued && state.needs_saving() {
            state.is_queued = true;
            self.queue.send(Queued { run: run.clone(), since: Instant::now() }).ok();
        }
    }

    /// Saves the run without waiting for the batch window to close.
    pub async fn flush(&self, run: &Arc<OpenRun>) -> Result<(), super::open_run::Superseded> {
        {
            let mut state = run.lock();
            self.enqueue(run, &mut state);
            if state.needs_saving() {
                self.is_urgent.notify_one();
            }
        }
        run.until_saved().await
    }

    pub fn backlog(&self) -> Backlog {
        self.retries.backlog(*self.batch_waits_since.lock())
    }
}

pub async fn write_until_stopped(play: Arc<Play>, queue: Queue) {
    let journal = &play.journal;
    let _writing = journal.writing.lock().await;
    let writing =
        async { tokio::join!(write_batches(&play, queue), retries::retry_forever(&play)) };
    journal.stop.run_until_cancelled(writing).await;
}

/// Saves every run that the node holds. It does not rely on the journal's task, which may have died.
pub async fn stop_and_save_all(play: &Play) -> anyhow::Result<()> {
    let journal = &play.journal;
    journal.stop.cancel();
    let _writing = journal.writing.lock().await;
    let unsaved = || {
        let runs = play.registry.all().into_iter().filter(|run| run.lock().needs_saving());
        runs.map(|run| Queued { run, since: Instant::now() }).collect::<Vec<_>>()
    };
    journal.retries.start_over(unsaved().chunks(MAX_RUNS_PER_BATCH));
    let mut deadline = Instant::now() + LONGEST_STALL_AT_STOP;
    while let Ok(attempt) = timeout_at(deadline, retries::attempt_next(play)).await {
        match attempt {
            Attempt::Saved => deadline = Instant::now() + LONGEST_STALL_AT_STOP,
            Attempt::Failed => {}
            Attempt::NothingLeft if unsaved().is_empty() => return Ok(()),
            Attempt::NothingLeft => {
                journal.retries.start_over(unsaved().chunks(MAX_RUNS_PER_BATCH))
            }
        }
    }
    bail!(
        "the database did not take the last moves of {} ({}); their players will send them again",
        counted(unsaved().len() as i64, "run"),
        journal.backlog().last_failure.as_deref().unwrap_or("it does not answer")
    )
}

async fn write_batches(play: &Play, mut queue: Queue) {
    let journal = &play.journal;
    let mut next_batch_at = Instant::now();
    while let Some(first) = queue.recv().await {
        *journal.batch_waits_since.lock() = Some(first.since);
        timeout(BATCH_WINDOW, journal.is_urgent.notified()).await.ok();
        sleep_until(next_batch_at).await;

        let mut batch = vec![first];
        batch.extend(std::iter::from_fn(|| queue.try_recv().ok()).take(MAX_RUNS_PER_BATCH - 1));
        let is_crowded = batch.len() >= RUNS_IN_A_CROWD && queue.is_empty();
        next_batch_at = Instant::now()
            + if is_crowded { CROWDED_BATCH_INTERVAL } else { SHORTEST_BATCH_INTERVAL };
        if !queue.is_empty() {
            journal.is_urgent.notify_one();
        }
        match commit(play, &batch).await {
            Ok(()) => {
                journal.retries.note_success();
                logging::if_stalled(&batch);
            }
            Err(error) => journal.retries.add(&batch, &error),
        }
        *journal.batch_waits_since.lock() = None;
    }
}

/// If it succeeds, the runs may be queued again.
async fn commit(play: &Play, batch: &[Queued]) -> Result<()> {
    let node = &play.node;
    let unsaved: Vec<_> = batch.iter().map(|queued| queued.run.to_save()).collect();
    let lengths: Vec<_> = unsaved.iter().map(|unsaved| unsaved.entries.len()).collect();
    let began = Instant::now();
    let saved = play.results.save(unsaved).await;
    let mut saved = saved.inspect_err(|_| {
        node.metrics.journal_failures.inc();
    })?;
    node.metrics.journal_commit_seconds.observe(began.elapsed().as_secs_f64());
    for (Queued { run, .. }, entries) in batch.iter().zip(lengths) {
        if saved.fenced.contains(&(run.info.id, run.epoch)) {
            tracing::warn!(
                run = run.info.id.0,
                player = run.player.0,
                "the run was taken over before it was saved"
            );
            run.fence();
        } else {
            let result = saved.results.remove(&run.info.id);
            node.metrics.actions_saved.inc_by(entries as u64);
            if let Some(result) = &result {
                node.metrics.runs_finished.inc();
                logging::result(run, result);
                play.observers.iter().for_each(|observer| observer.finished(run));
            }
            run.mark_saved(entries, result);
        }
        let mut state = run.lock();
        state.is_queued = false;
        play.journal.enqueue(run, &mut state);
        drop(state);
        play.registry.retire_if_idle(run);
    }
    Ok(())
}

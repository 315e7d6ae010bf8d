//! A batch that has failed is tried again in quarters, and so on down to single runs. That gets
//! through a slow database, and finds the one run that a database rejects.

use std::{collections::VecDeque, time::Duration};

use parking_lot::Mutex;
use tokio::{
    sync::Notify,
    time::{Instant, sleep, timeout},
};

use super::{Backlog, Queued, commit};
use crate::{features::play::Play, platform::error::Error};

const PARTS: usize = 4;
const RETRY_DELAY: Duration = Duration::from_millis(250);
const LONGEST_DELAY_FOR_SET_ASIDE: Duration = Duration::from_secs(10);
/// Moves that wait longer mean that the node is not saving.
const LONGEST_HEALTHY_LAG: Duration = Duration::from_secs(5);
/// So do this many runs that are set aside with no commit in between.
const SET_ASIDE_IN_A_ROW: usize = 3;

#[derive(Default)]
pub struct Retries {
    state: Mutex<State>,
    added: Notify,
}

/// What is being tried stays at the front of its queue, so that it counts towards the lag.
#[derive(Default)]
struct State {
    parts: VecDeque<Vec<Queued>>,
    /// These are tried now and then, when nothing else waits.
    set_aside: VecDeque<Queued>,
    set_aside_since_success: usize,
    last_failure: Option<String>,
}

pub enum Attempt {
    Saved,
    Failed,
    NothingLeft,
}

impl State {
    fn note_success(&mut self) {
        self.set_aside_since_success = 0;
        if self.parts.is_empty() && self.set_aside.is_empty() && self.last_failure.take().is_some()
        {
            tracing::info!("every move is being saved again");
        }
    }

    fn note_failure(&mut self, batch: &[Queued], error: &Error) {
        if self.last_failure.replace(error.to_string()).is_none() {
            let runs = super::logging::first_ids(batch);
            tracing::error!(%error, count = batch.len(), ?runs, "cannot save moves; keeping them and trying again");
        }
    }
}

fn split(batch: &[Queued]) -> impl DoubleEndedIterator<Item = Vec<Queued>> {
    batch.chunks(batch.len().div_ceil(PARTS)).map(<[_]>::to_vec)
}

impl Retries {
    pub fn add(&self, batch: &[Queued], error: &Error) {
        let mut state = self.state.lock();
        state.parts.extend(split(batch));
        state.note_failure(batch, error);
        self.added.notify_one();
    }

    pub fn note_success(&self) {
        self.state.lock().note_success();
    }

    pub fn start_over<'a>(&self, batches: impl Iterator<Item = &'a [Queued]>) {
        let mut state = self.state.lock();
        state.parts = batches.map(<[_]>::to_vec).collect();
        state.set_aside.clear();
    }

    pub fn backlog(&self, batch_waits_since: Option<Instant>) -> Backlog {
        let state = self.state.lock();
        let age = |queued: &Queued| queued.since.elapsed();
        let retried = state.parts.iter().flatten().map(age);
        let lag = retried.chain(batch_waits_since.map(|it| it.elapsed())).max().unwrap_or_default();
        Backlog {
            lag: state.set_aside.iter().map(age).fold(lag, Duration::max),
            is_stalled: lag > LONGEST_HEALTHY_LAG
                || state.set_aside_since_success >= SET_ASIDE_IN_A_ROW,
            set_aside: state.set_aside.iter().map(|queued| queued.run.info.id).collect(),
            last_failure: state.last_failure.clone(),
        }
    }
}

pub async fn retry_forever(play: &Play) {
    loop {
        if let Attempt::NothingLeft = attempt_next(play).await {
            play.journal.retries.added.notified().await;
        }
    }
}

pub async fn attempt_next(play: &Play) -> Attempt {
    let retries = &play.journal.retries;
    let part = retries.state.lock().parts.front().cloned();
    if let Some(part) = part {
        return attempt_part(play, &part).await;
    }
    let Some(queued) = retries.state.lock().set_aside.front().cloned() else {
        return Attempt::NothingLeft;
    };
    let delay = (queued.since.elapsed() / 4).clamp(RETRY_DELAY, LONGEST_DELAY_FOR_SET_ASIDE);
    match timeout(delay, retries.added.notified()).await {
        Ok(()) => Attempt::Failed,
        Err(_due) => attempt_set_aside(play, queued).await,
    }
}

async fn attempt_part(play: &Play, part: &[Queued]) -> Attempt {
    let state = &play.journal.retries.state;
    let Err(error) = commit(play, part).await else {
        let mut state = state.lock();
        state.parts.pop_front();
        state.note_success();
        return Attempt::Saved;
    };
    state.lock().note_failure(part, &error);
    let [only] = part else {
        let parts = &mut state.lock().parts;
        parts.pop_front();
        split(part).rev().for_each(|smaller| parts.push_front(smaller));
        return Attempt::Failed;
    };
    // In an outage the run is not to blame, and the parts behind it stay as large as they are.
    if play.node.db.check_writable().await.is_err() {
        sleep(RETRY_DELAY).await;
        return Attempt::Failed;
    }
    let run = &only.run;
    tracing::error!(run = run.info.id.0, player = run.player.0, %error, "a run is set aside");
    let mut state = state.lock();
    state.parts.pop_front();
    state.set_aside.push_back(only.clone());
    state.set_aside_since_success += 1;
    Attempt::Failed
}

async fn attempt_set_aside(play: &Play, queued: Queued) -> Attempt {
    let committed = commit(play, std::slice::from_ref(&queued)).await;
    let mut state = play.journal.retries.state.lock();
    state.set_aside.pop_front();
    if let Err(error) = committed {
        state.note_failure(std::slice::from_ref(&queued), &error);
        state.set_aside.push_back(queued);
        return Attempt::Failed;
    }
    tracing::info!(run = queued.run.info.id.0, "a run that was set aside is saved");
    // They may have had the same cause, such as a full disk.
    let others: Vec<_> = state.set_aside.drain(..).collect();
    if !others.is_empty() {
        state.parts.push_back(others);
    }
    state.note_success();
    Attempt::Saved
}

//! Reads the live rankings, but only while they are known to equal SQL's.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{
    sync::{Notify, watch},
    time::{Instant, timeout, timeout_at},
};

use super::{
    key::LeaderboardKey,
    live::{LiveRankings, RankedPlayers, Ranks},
    store,
};
use crate::platform::{
    error::{Error, Result},
    node::Node,
};

/// How long a reader waits for the writer, before it is served from SQL.
pub const READERS_TIMEOUT: Duration = Duration::from_secs(3);
const BEHIND: Error = Error::Timeout("the writer of the rankings");

#[derive(Clone, Copy)]
pub enum Progress {
    /// Every result that was committed by this time is in the rankings.
    CurrentAt(Instant),
    BehindSince(Instant),
}

pub struct Rankings {
    pub node: Arc<Node>,
    pub live_rankings: LiveRankings,
    /// Signalled when this node has added to the outbox.
    pub outbox_filled: Notify,
    /// The writer sends it after each of its steps.
    pub progress: watch::Sender<Progress>,
    /// Boards that a reader has found missing, for the writer to rebuild.
    pub missing: Mutex<BTreeSet<LeaderboardKey>>,
    pub reader_waits: Notify,
}

impl Rankings {
    pub fn new(node: Arc<Node>) -> Self {
        Self {
            live_rankings: LiveRankings::new(node.redis.as_ref()),
            node,
            outbox_filled: Notify::new(),
            progress: watch::Sender::new(Progress::CurrentAt(Instant::now())),
            missing: Mutex::default(),
            reader_waits: Notify::new(),
        }
    }

    pub fn behind_for(&self) -> Option<Duration> {
        match *self.progress.borrow() {
            Progress::CurrentAt(_) => None,
            Progress::BehindSince(since) => Some(since.elapsed()),
        }
    }

    /// Waits until the results that are committed now are in the rankings. It fails at once if the
    /// writer is known to be behind.
    pub async fn catch_up(&self) -> Result<()> {
        let asked_at = Instant::now();
        if store::read_outbox(&self.node.db, 1).await?.is_empty() {
            if self.behind_for().is_some() {
                self.progress.send_replace(Progress::CurrentAt(asked_at));
            }
            return Ok(());
        }
        self.reader_waits.notify_one();
        self.until_current_at(asked_at).await
    }

    /// As [`catch_up`](Self::catch_up), but it asks SQL nothing and leaves the writer its own pace,
    /// so a crowd may call it.
    pub async fn await_next_write(&self) -> Result<()> {
        let asked_at = Instant::now();
        self.outbox_filled.notify_one();
        self.until_current_at(asked_at).await
    }

    async fn until_current_at(&self, asked_at: Instant) -> Result<()> {
        let mut progress = self.progress.subscribe();
        let settled =
            progress.wait_for(|now| !matches!(*now, Progress::CurrentAt(at) if at < asked_at));
        match timeout(READERS_TIMEOUT, settled).await {
            Ok(Ok(now)) if matches!(*now, Progress::CurrentAt(_)) => Ok(()),
            _ => Err(BEHIND),
        }
    }

    /// Waits for the rankings that have to be rebuilt.
    pub async fn read(&self, windows: &[(&LeaderboardKey, Ranks)]) -> Result<Vec<RankedPlayers>> {
        let deadline = Instant::now() + READERS_TIMEOUT;
        let mut progress = self.progress.subscribe();
        while self.behind_for().is_none() {
            let found = self.try_read(windows).await?;
            if found.iter().all(Option::is_some) {
                return Ok(found.into_iter().flatten().collect());
            }
            let missing = windows.iter().zip(found).filter(|(_, found)| found.is_none());
            self.missing.lock().extend(missing.map(|((leaderboard, _), _)| (*leaderboard).clone()));
            self.reader_waits.notify_one();
            if timeout_at(deadline, progress.changed()).await.is_err() {
                break;
            }
        }
        Err(BEHIND)
    }

    /// `None` for a ranking that is missing, or is not this database's as it is now.
    pub async fn try_read(
        &self,
        windows: &[(&LeaderboardKey, Ranks)],
    ) -> Result<Vec<Option<RankedPlayers>>> {
        let db = &self.node.db;
        let mut state = store::ranking_state(db).await?;
        let readings = self.live_rankings.read(&state.generation, windows).await?;
        if readings.iter().any(|reading| reading.last_write > state.begun) {
            // Most likely a write began after the state was read.
            let now = store::ranking_state(db).await?;
            if now.generation == state.generation {
                state.begun = now.begun;
            }
        }
        let trusted = readings
            .into_iter()
            .map(|reading| reading.ranked.filter(|_| state.agrees_with(reading.last_write)));
        Ok(trusted.collect())
    }
}

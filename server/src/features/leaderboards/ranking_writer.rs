//! Keeps the live rankings equal to SQL's: by the outbox, and by a rebuild when one is missing.
//! Both go in steps, each of which is one numbered write.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::Duration,
};

use parlor_shared::protocol::{LeaderboardName, PlayerId};
use tokio::time::{Instant, sleep};

use super::{
    key::{LeaderboardKey, ranking_topic},
    live::{RankingChange, Ranks, RebuildStep},
    rankings::{Progress, READERS_TIMEOUT, Rankings},
    store::{self, RankingState},
    weeks,
};
use crate::platform::{error::Result, step_size::StepSize};

const OUTBOX_ROWS_PER_STEP: u32 = 5000;
/// A day's board takes several statements, since its week is scored again.
const LEADERBOARDS_PER_STEP: usize = 16;
const REBUILT_ROWS_PER_STEP: u32 = 20_000;
/// Finds the rows of a node that died before it applied them.
const POLL_INTERVAL: Duration = Duration::from_secs(2);
/// Lets results gather, unless a reader waits.
const REST: Duration = Duration::from_millis(500);
const SHORTEST_REST: Duration = Duration::from_millis(20);

/// What a step has left in the outbox, of the results that were there when it began.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Left {
    Nothing,
    TheirWeeks,
    More,
}

/// Where an unfinished rebuild stands.
#[derive(Clone)]
struct Rebuild {
    generation: String,
    began_with: i64,
    last_row: (u64, PlayerId),
}

pub struct RankingWriter {
    rankings: Arc<Rankings>,
    outbox_size: StepSize,
    rebuild_size: StepSize,
    rebuilds: HashMap<LeaderboardKey, Rebuild>,
}

impl RankingWriter {
    pub fn new(rankings: Arc<Rankings>) -> Self {
        Self {
            rankings,
            outbox_size: StepSize::up_to(OUTBOX_ROWS_PER_STEP),
            rebuild_size: StepSize::up_to(REBUILT_ROWS_PER_STEP),
            rebuilds: HashMap::new(),
        }
    }

    pub async fn write_forever(mut self) {
        let mut is_failing = false;
        loop {
            let began = Instant::now();
            let written = async {
                self.apply_outbox().await?;
                self.rebuild_next().await
            };
            let written = written.await;
            match &written {
                Ok(()) if is_failing => tracing::info!("the leaderboards have caught up"),
                Ok(()) => {}
                Err(error) => {
                    self.note_behind(began);
                    if !is_failing {
                        tracing::warn!(%error, "the leaderboards are behind");
                    }
                }
            }
            is_failing = written.is_err();
            if is_failing {
                sleep(REST).await;
            } else if !self.rankings.missing.lock().is_empty() {
                continue;
            }
            self.rest().await;
        }
    }

    async fn rest(&self) {
        let results_have_gathered = async {
            sleep(REST).await;
            tokio::time::timeout(POLL_INTERVAL, self.rankings.outbox_filled.notified()).await.ok();
        };
        sleep(SHORTEST_REST).await;
        tokio::select! {
            () = results_have_gathered => {}
            () = self.rankings.reader_waits.notified() => {}
        }
    }

    fn note_behind(&self, since: Instant) {
        if self.rankings.behind_for().is_none() {
            self.rankings.progress.send_replace(Progress::BehindSince(since));
        }
    }

    async fn apply_outbox(&mut self) -> Result<()> {
        let began = Instant::now();
        let mut read_to_the_end_at = None;
        loop {
            let step_began = Instant::now();
            let left = self.outbox_size.take(|rows| apply_step(&self.rankings, rows)).await?;
            let current_at = match left {
                Left::Nothing => Some(step_began),
                // A step that reads to the end takes the weeks of the one before it too.
                Left::TheirWeeks => read_to_the_end_at.replace(step_began),
                Left::More => None,
            };
            if let Some(time) = current_at {
                self.rankings.progress.send_replace(Progress::CurrentAt(time));
                return Ok(());
            } else if began.elapsed() > READERS_TIMEOUT {
                self.note_behind(began);
            }
        }
    }

    /// One step of one board, so that new results never wait long.
    async fn rebuild_next(&mut self) -> Result<()> {
        let Some(leaderboard) = self.rankings.missing.lock().pop_first() else { return Ok(()) };
        let nobody = Ranks::From { offset: 0, limit: 0 };
        let is_whole =
            self.rankings.try_read(&[(&leaderboard, nobody)]).await?.pop().flatten().is_some();
        let mut unfinished = None;
        if !is_whole {
            let so_far = self.rebuilds.get(&leaderboard).cloned();
            let step = |rows| rebuild_step(&self.rankings, &leaderboard, so_far, rows);
            unfinished = self.rebuild_size.take(step).await?;
        }
        match unfinished {
            Some(rebuild) => {
                self.rebuilds.insert(leaderboard.clone(), rebuild);
                self.rankings.missing.lock().insert(leaderboard);
            }
            None => {
                self.rebuilds.remove(&leaderboard);
                self.rankings.progress.send_modify(|_| {});
            }
        }
        Ok(())
    }
}

/// Begins a new generation if the live rankings are not those that the database has written.
async fn state_to_write_on(rankings: &Rankings) -> Result<RankingState> {
    let db = &rankings.node.db;
    let state = store::ranking_state(db).await?;
    if state.agrees_with(rankings.live_rankings.last_write(&state.generation).await?) {
        return Ok(state);
    }
    tracing::info!("the live rankings do not match the database, and will be rebuilt");
    store::begin_generation(db).await
}

/// Applying a row twice is harmless, since it only says which row of SQL to copy.
async fn apply_step(rankings: &Rankings, limit: u32) -> Result<Left> {
    let db = &rankings.node.db;
    if store::read_outbox(db, 1).await?.is_empty() {
        return Ok(Left::Nothing);
    }
    let _lock = store::lock_rankings(db).await?;
    let state = state_to_write_on(rankings).await?;
    let rows = store::read_outbox(db, limit).await?;
    let mut left = if rows.len() < limit as usize { Left::Nothing } else { Left::More };
    let mut leaderboards = BTreeMap::<_, Vec<_>>::new();
    let mut taken = Vec::new();
    for row in rows {
        if leaderboards.len() < LEADERBOARDS_PER_STEP || leaderboards.contains_key(&row.leaderboard)
        {
            leaderboards.entry(row.leaderboard).or_default().push((row.rank_key, row.player));
            taken.push(row.id);
        } else {
            left = Left::More;
        }
    }
    let change = |(leaderboard, rows)| RankingChange { leaderboard, rows, rebuild: None };
    let changes: Vec<_> = leaderboards.into_iter().map(change).collect();
    let write = store::begin_ranking_write(db, state).await?;
    rankings.live_rankings.write(&write, &changes).await?;
    store::confirm_ranking_write(db, &write).await?;
    for RankingChange { leaderboard, rows, .. } in &changes {
        let changed = rows.iter().map(|&(_, player)| player).collect();
        rankings.node.pubsub.publish(&ranking_topic(leaderboard), &changed);
    }
    for RankingChange { leaderboard, rows, .. } in &changes {
        if let LeaderboardName::Day(day) = leaderboard.parsed_name() {
            let changed = rows.iter().map(|&(_, player)| player).collect();
            if weeks::rescore(db, &write, leaderboard, day, changed).await? && left == Left::Nothing
            {
                left = Left::TheirWeeks;
            }
        }
    }
    store::clear_outbox(db, taken).await?;
    Ok(left)
}

/// Copies the board's next rows. Those that change meanwhile follow through the outbox.
async fn rebuild_step(
    rankings: &Rankings,
    leaderboard: &LeaderboardKey,
    so_far: Option<Rebuild>,
    limit: u32,
) -> Result<Option<Rebuild>> {
    let db = &rankings.node.db;
    let _lock = store::lock_rankings(db).await?;
    let state = state_to_write_on(rankings).await?;
    let so_far = so_far.filter(|rebuild| rebuild.generation == state.generation);
    let after = so_far.as_ref().map_or((0, PlayerId(0)), |rebuild| rebuild.last_row);
    let keys = store::rank_keys(db, leaderboard, after, limit).await?;
    let write = store::begin_ranking_write(db, state).await?;
    let began_with = so_far.map_or(write.number, |rebuild| rebuild.began_with);
    let last_of_full_step = keys.get(limit as usize - 1).copied();
    let change = RankingChange {
        leaderboard: leaderboard.clone(),
        rows: keys.into_iter().map(|(key, player)| (Some(key), player)).collect(),
        rebuild: Some(RebuildStep { began_with, is_last: last_of_full_step.is_none() }),
    };
    rankings.live_rankings.write(&write, &[change]).await?;
    store::confirm_ranking_write(db, &write).await?;
    let generation = write.generation;
    Ok(last_of_full_step.map(|last_row| Rebuild { generation, began_with, last_row }))
}

//! The one transaction that saves a batch of moves and, for the runs that have ended, their results
//! with all that follows: streaks, bests and coins. Its statements are as many for any batch.

mod rewards;
pub mod store;

use std::{collections::HashMap, sync::Arc};

use parlor_shared::{
    calendar::Calendar,
    day::Timestamp,
    game::Outcome,
    protocol::{RunId, RunResult},
};

use self::rewards::Rewards;
use crate::{
    features::{
        coins,
        leaderboards::{self, Leaderboards},
        runs::{
            self,
            store::{Fenced, Unsaved, read_result},
        },
        streaks,
    },
    platform::{
        db::{Connection, Priority, Statements},
        error::Result,
        node::Node,
    },
};

pub struct Saved {
    /// The runs that have been taken over from these epochs. Nothing of them was written.
    pub fenced: Fenced,
    pub results: HashMap<RunId, RunResult>,
}

pub struct Results {
    node: Arc<Node>,
    leaderboards: Arc<Leaderboards>,
}

impl Results {
    pub fn new(node: Arc<Node>, leaderboards: Arc<Leaderboards>) -> Self {
        Self { node, leaderboards }
    }

    pub async fn save(&self, batch: Vec<Unsaved>) -> Result<Saved> {
        let min_move_ms = self.node.limiter.limits.min_move_ms;
        let site = self.node.site();
        let has_results = batch.iter().any(|run| run.outcome.is_some());
        let statements = if has_results { Statements::Many } else { Statements::One };
        let saved =
            self.node.db.transact_with(Priority::Saving, statements, move |mut connection| {
                Box::pin(async move {
                    let fenced = runs::store::append(&mut connection, &batch).await?;
                    let endings: HashMap<_, _> = batch
                        .iter()
                        .filter(|run| !fenced.contains(&(run.run, run.epoch)))
                        .filter_map(|run| Some((run.run, run.outcome?)))
                        .collect();
                    if endings.is_empty() {
                        return Ok(Saved { fenced, results: HashMap::new() });
                    }
                    Ok(Saved {
                        fenced,
                        results: finish(&mut connection, endings, min_move_ms, &site.calendar)
                            .await?,
                    })
                })
            });
        let saved = saved.await?;
        if saved.results.values().any(|result| result.is_best && result.leaderboard.is_some()) {
            self.leaderboards.note_outbox_filled();
        }
        Ok(saved)
    }
}

/// `endings` has each run's outcome, and when it ended.
pub async fn finish(
    connection: &mut Connection<'_>,
    endings: HashMap<RunId, (Outcome, Timestamp)>,
    min_move_ms: u32,
    calendar: &Calendar,
) -> Result<HashMap<RunId, RunResult>> {
    let ids: Vec<_> = endings.keys().map(|run| run.0).collect();
    let mut stored = HashMap::new();
    let mut fresh = HashMap::new();
    let mut rewards = Rewards::default();
    for context in store::contexts(connection, ids).await? {
        let run = RunId(context.id);
        match &context.result {
            Some(result) => stored.insert(run, read_result(result)?),
            None => fresh.insert(run, rewards.add(context, endings[&run], min_move_ms, calendar)?),
        };
    }

    let bests = leaderboards::store::update_bests(connection, &rewards.candidates).await?;
    let paid = coins::pay(connection, &rewards.prizes).await?;
    for (run, result) in &mut fresh {
        result.is_best = bests.runs.contains(run);
        result.coins_paid = paid.get(run).copied().unwrap_or(0);
    }
    let mut writes = vec![store::save_results(&fresh)];
    writes.extend(bests.announcement);
    if !rewards.streak_days.is_empty() {
        writes.push(streaks::store::extend_streaks(&rewards.streak_days));
    }
    connection.execute_together(writes).await?;
    stored.extend(fresh);
    Ok(stored)
}

//! Commits a batch of log entries and results, for the runs whose epoch still holds.

use std::collections::HashMap;

use parlor_shared::{
    day::Timestamp,
    flat::Flat,
    protocol::{PlayerId, RunId, RunResult},
    run::{Entry, Outcome},
};
use sqlx::{PgConnection, QueryBuilder, SqliteConnection};

use super::{
    Backend, Connection, Store, bests, ledger, pack, patiently, players::read_league,
    runs::read_result, sql,
};
use crate::{error::Result, league::BoardKey};

/// Six values a row stay far below SQLite's limit of 32,766 a statement.
const SQLITE_ROWS_PER_INSERT: usize = 1000;

/// What one run has to save. Saving it twice is harmless, so a commit whose answer was lost
/// can be tried again.
pub struct Unsaved {
    pub run: RunId,
    pub epoch: u32,
    pub entries: Vec<Entry>,
    /// The result and when the run ended, if it has.
    pub outcome: Option<(Outcome, Timestamp)>,
}

/// The runs and epochs that were saved, each with its result if it has one. A run that is missing has been
/// taken over, and nothing of it was written.
pub type Saved = HashMap<(RunId, u32), Option<RunResult>>;

impl Store {
    pub async fn save(&self, batch: Vec<Unsaved>) -> Result<Saved> {
        let has_results = batch.iter().any(|run| run.outcome.is_some());
        if let (Backend::Postgres(pool), false) = (&self.backend, has_results) {
            // One statement is atomic by itself, which saves two round trips.
            return patiently(async {
                append_to_postgres(&mut *pool.acquire().await?, &batch).await
            })
            .await;
        }
        let saved = self.transact(|mut db| {
            Box::pin(async move {
                let mut saved = match &mut db {
                    Connection::Postgres(db) => append_to_postgres(db, &batch).await?,
                    Connection::Sqlite(db) => append_to_sqlite(db, &batch).await?,
                };
                for run in &batch {
                    if let (Some(result), Some(end)) =
                        (saved.get_mut(&(run.run, run.epoch)), run.outcome)
                    {
                        *result = Some(finish(&mut db, run.run, end).await?);
                    }
                }
                Ok(saved)
            })
        });
        let saved = saved.await?;
        if saved.values().flatten().any(|result| result.is_best && result.leaderboard.is_some()) {
            self.outbox_filled.notify_one();
        }
        Ok(saved)
    }
}

fn entries(batch: &[Unsaved]) -> impl Iterator<Item = (&Unsaved, &Entry)> {
    batch.iter().flat_map(|run| run.entries.iter().map(move |entry| (run, entry)))
}

/// `FOR SHARE` makes a takeover wait for this commit, so the new owner reads all of it.
async fn append_to_postgres(db: &mut PgConnection, batch: &[Unsaved]) -> Result<Saved> {
    fn column<T>(batch: &[Unsaved], value: impl Fn(&Unsaved, &Entry) -> T) -> Vec<T> {
        entries(batch).map(|(run, entry)| value(run, entry)).collect()
    }
    let owned: Vec<(i64, i64)> = sqlx::query_as(
        "WITH owned AS (
             SELECT run.id, run.epoch FROM unnest($1::int8[], $2::int8[]) AS claim (id, epoch),
             LATERAL (SELECT id, epoch FROM runs
                      WHERE id = claim.id AND epoch = claim.epoch FOR SHARE) AS run
         ), appended AS (
             INSERT INTO actions (run_id, epoch, seq, time_ms, action, diff)
             SELECT * FROM unnest($3::int8[], $4::int8[], $5::int8[], $6::int8[], $7::bytea[], $8::bytea[])
                 AS entry (run_id, epoch, seq, time_ms, action, diff)
             WHERE (run_id, epoch) IN (SELECT id, epoch FROM owned)
             ON CONFLICT DO NOTHING
         )
         SELECT id, epoch FROM owned",
    )
    .bind(batch.iter().map(|run| run.run.0).collect::<Vec<_>>())
    .bind(batch.iter().map(|run| i64::from(run.epoch)).collect::<Vec<_>>())
    .bind(column(batch, |run, _| run.run.0))
    .bind(column(batch, |run, _| i64::from(run.epoch)))
    .bind(column(batch, |_, entry| i64::from(entry.seq)))
    .bind(column(batch, |_, entry| entry.time_ms as i64))
    .bind(column(batch, |_, entry| pack(&entry.action.to_ints())))
    .bind(column(batch, |_, entry| pack(&entry.diff.to_ints())))
    .fetch_all(db)
    .await?;
    Ok(owned.into_iter().map(|(id, epoch)| ((RunId(id), epoch as u32), None)).collect())
}

/// The one writer needs no row locks.
async fn append_to_sqlite(db: &mut SqliteConnection, batch: &[Unsaved]) -> Result<Saved> {
    // One row for all: each row costs a hop between threads.
    let claims: Vec<_> = batch.iter().map(|run| [run.run.0, run.epoch.into()]).collect();
    let owned: String = sqlx::query_scalar(
        "SELECT json_group_array(json(claim.value)) FROM json_each($1) AS claim
         CROSS JOIN runs ON runs.id = claim.value ->> 0 AND runs.epoch = claim.value ->> 1",
    )
    .bind(serde_json::json!(claims).to_string())
    .fetch_one(&mut *db)
    .await?;
    let owned: Vec<(RunId, u32)> =
        serde_json::from_str(&owned).map_err(|cause| sqlx::Error::Decode(cause.into()))?;
    let saved: Saved = owned.into_iter().map(|claim| (claim, None)).collect();
    let rows: Vec<_> =
        entries(batch).filter(|(run, _)| saved.contains_key(&(run.run, run.epoch))).collect();
    for rows in rows.chunks(SQLITE_ROWS_PER_INSERT) {
        QueryBuilder::new(
            "INSERT OR IGNORE INTO actions (run_id, epoch, seq, time_ms, action, diff) ",
        )
        .push_values(rows, |mut row, (run, entry)| {
            row.push_bind(run.run.0)
                .push_bind(run.epoch)
                .push_bind(entry.seq)
                .push_bind(entry.time_ms as i64)
                .push_bind(pack(&entry.action.to_ints()))
                .push_bind(pack(&entry.diff.to_ints()));
        })
        .build()
        .persistent(false)
        .execute(&mut *db)
        .await?;
    }
    Ok(saved)
}

#[derive(sqlx::FromRow)]
struct Stakes {
    player_id: i64,
    league: String,
    game: String,
    mode: String,
    board: Option<String>,
    is_public: bool,
    result: Option<String>,
}

/// Stores a result with all that follows from it, once.
async fn finish(
    db: &mut Connection<'_>,
    run: RunId,
    (outcome, ended_at): (Outcome, Timestamp),
) -> Result<RunResult> {
    let query = sql("SELECT player_id, league, game, mode, board, is_public, result
         FROM runs JOIN players ON players.id = player_id WHERE runs.id = $1");
    let stakes: Stakes = db.optional(query.bind(run)).await?.ok_or(sqlx::Error::RowNotFound)?;
    if let Some(stored) = stakes.result {
        return read_result(&stored);
    }
    let player = PlayerId(stakes.player_id);
    let mut result =
        RunResult { outcome, ended_at, leaderboard: None, is_best: false, coins_paid: 0 };
    if let (Some(board), Some(rank_key)) = (stakes.board, outcome.merit.rank_key) {
        let key =
            BoardKey { league: read_league(&stakes.league)?, game: stakes.game.clone(), board };
        result.is_best = bests::offer(db, &key, player, run, rank_key, stakes.is_public).await?;
        result.leaderboard = stakes.is_public.then_some(key.board);
    }
    let (coins, reason) = (outcome.merit.coins, format!("won {}/{}", stakes.game, stakes.mode));
    if coins > 0 && ledger::record(db, player, reason, coins.into(), ended_at).await? {
        result.coins_paid = coins;
    }
    let close = sql("UPDATE runs SET ended_at = $2, result = $3 WHERE id = $1");
    db.execute(close.bind(run).bind(ended_at).bind(serde_json::json!(result).to_string())).await?;
    Ok(result)
}

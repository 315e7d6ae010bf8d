//! Runs' logs. A batch of entries and results commits for the runs whose epoch still holds.

use std::collections::HashMap;

use parlor_shared::{
    day::Timestamp,
    flat::{Flat, Ints},
    protocol::{RunId, RunResult},
    run::{Action, Diff, Entry, Outcome},
};
use sqlx::{PgConnection, QueryBuilder, SqliteConnection};

use super::{Backend, Connection, Store, pack, patiently, results, sql, unpack};
use crate::error::Result;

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

/// `seq`, `epoch`, `time_ms`, `action` and `diff`.
type ActionRow = (i64, i64, i64, Vec<u8>, Vec<u8>);

impl Store {
    /// A ranked result that took less than `min_move_ms` a move is held for the operator.
    pub async fn save(&self, batch: Vec<Unsaved>, min_move_ms: u32) -> Result<Saved> {
        let has_results = batch.iter().any(|run| run.outcome.is_some());
        if let (Backend::Postgres(pool), false) = (&self.backend, has_results) {
            // One statement is atomic by itself, which saves two round trips.
            return patiently(async {
                append_to_postgres(&mut *pool.acquire().await?, &batch).await
            })
            .await;
        }
        let saved = self.transact(move |mut db| {
            Box::pin(async move {
                let mut saved = match &mut db {
                    Connection::Postgres(db) => append_to_postgres(db, &batch).await?,
                    Connection::Sqlite(db) => append_to_sqlite(db, &batch).await?,
                };
                for run in &batch {
                    if let (Some(result), Some(end)) =
                        (saved.get_mut(&(run.run, run.epoch)), run.outcome)
                    {
                        *result = Some(results::finish(&mut db, run.run, end, min_move_ms).await?);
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

    /// The run's log in order, and the epoch that wrote its last entry.
    pub async fn log(&self, id: RunId) -> Result<(Vec<Entry>, u32)> {
        let query = sql("SELECT seq, epoch, time_ms, action, diff FROM actions
             WHERE run_id = $1 ORDER BY seq");
        let rows: Vec<ActionRow> = self.all(query.bind(id)).await?;
        let last_epoch = rows.last().map_or(0, |&(_, epoch, ..)| epoch as u32);
        let entries = rows.into_iter().map(|(seq, _, time_ms, action, diff)| {
            Ok(Entry {
                seq: seq as u32,
                time_ms: time_ms.unsigned_abs(),
                action: Action::from_ints(&unpack::<Ints>("action", &action)?)?,
                diff: Diff::from_ints(&unpack::<Ints>("diff", &diff)?)?,
            })
        });
        Ok((entries.collect::<Result<_>>()?, last_epoch))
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

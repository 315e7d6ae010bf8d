//! Runs' logs. A batch of entries and results commits for the runs whose epoch still holds.

use std::collections::{HashMap, HashSet};

use parlor_shared::{
    day::Timestamp,
    flat::{Flat, Ints},
    game::Outcome,
    protocol::RunId,
    run::{Action, Diff, Entry},
};
use sqlx::{
    Encode, PgConnection, Postgres, QueryBuilder, SqliteConnection, Type,
    encode::IsNull,
    error::BoxDynError,
    postgres::{PgArgumentBuffer, PgBindIterExt, PgHasArrayType, PgTypeInfo},
};

use super::packed_log::{self, Log};
use crate::platform::{
    db::{Connection, Database, pack, sql, sql_with_ids, unpack},
    error::Result,
};

/// Six values a row stay far below SQLite's limit of 32,766 a statement.
const SQLITE_ROWS_PER_INSERT: usize = 1000;

/// What one run has to save. Saving it twice is harmless, so a commit whose answer was lost
/// can be tried again.
pub struct Unsaved {
    pub run: RunId,
    pub epoch: u32,
    pub entries: Vec<Entry>,
    /// An earlier attempt to save them has failed, or its answer was lost.
    pub may_be_stored: bool,
    /// The result and when the run ended, if it has.
    pub outcome: Option<(Outcome, Timestamp)>,
}

pub type Fenced = HashSet<(RunId, u32)>;

/// `run_id`, `seq`, `epoch`, `time_ms`, `action` and `diff`. A packed log is one row with no diff.
type LogRow = (i64, i64, i64, i64, Vec<u8>, Option<Vec<u8>>);

/// The run's log in order, and the epoch that wrote its last entry.
pub async fn read_log(db: &Database, id: RunId) -> Result<(Vec<Entry>, u32)> {
    let log = read_logs(db, &[id]).await?.remove(&id).transpose()?.unwrap_or_default();
    let last_epoch = log.last().map_or(0, |&(epoch, _)| epoch);
    Ok((log.into_iter().map(|(_, entry)| entry).collect(), last_epoch))
}

/// Of the runs that have one. One statement reads both tables, since a log may move between them.
pub async fn read_logs(db: &Database, ids: &[RunId]) -> Result<HashMap<RunId, Result<Log>>> {
    let query = sql_with_ids!(
        "SELECT run_id, seq, epoch, time_ms, action, diff FROM actions WHERE run_id", in "$1",
        "UNION ALL SELECT run_id, 0, 0, 0, entries, NULL FROM packed_logs WHERE run_id", in "$1";
        "ORDER BY 1, 2"
    );
    let rows: Vec<LogRow> = db.all(query.bind(Vec::from_iter(ids.iter().map(|id| id.0)))).await?;
    let read = |rows: &[LogRow]| match &rows[0] {
        (run, .., packed, None) => (RunId(*run), packed_log::decode(packed)),
        (run, ..) => (RunId(*run), rows.iter().map(read_entry).collect()),
    };
    Ok(rows.chunk_by(|one, other| one.0 == other.0).map(read).collect())
}

fn read_entry((_, seq, epoch, time_ms, action, diff): &LogRow) -> Result<(u32, Entry)> {
    let entry = Entry {
        seq: *seq as u32,
        time_ms: time_ms.unsigned_abs(),
        action: Action::from_ints(&unpack::<Ints>("action", action)?)?,
        diff: Diff::from_ints(&unpack::<Ints>("diff", diff.as_deref().unwrap_or_default())?)?,
    };
    Ok((*epoch as u32, entry))
}

/// The number of the run's last saved action; 0 before the first.
pub async fn last_seq(db: &Database, id: RunId) -> Result<u32> {
    let query = sql("SELECT coalesce((SELECT last_seq FROM packed_logs WHERE run_id = $1),
         (SELECT max(seq) FROM actions WHERE run_id = $1), 0)");
    Ok(db.optional(query.bind(id)).await?.map_or(0, |(seq,): (i64,)| seq as u32))
}

/// Adds the entries of the runs whose epoch still holds, and returns the others.
pub async fn append(connection: &mut Connection<'_>, batch: &[Unsaved]) -> Result<Fenced> {
    match connection {
        Connection::Postgres(connection) => append_to_postgres(connection, batch).await,
        Connection::Sqlite(connection) => append_to_sqlite(connection, batch).await,
    }
}

fn entries(batch: &[Unsaved]) -> impl Iterator<Item = (&Unsaved, &Entry)> {
    batch.iter().flat_map(|run| run.entries.iter().map(move |entry| (run, entry)))
}

/// A flat form as `bytea`, encoded straight into the statement's arguments.
struct Packed(Ints);

impl Type<Postgres> for Packed {
    fn type_info() -> PgTypeInfo {
        <[u8] as Type<Postgres>>::type_info()
    }
}

impl PgHasArrayType for Packed {
    fn array_type_info() -> PgTypeInfo {
        <&[u8]>::array_type_info()
    }
}

impl Encode<'_, Postgres> for Packed {
    fn encode_by_ref(&self, buffer: &mut PgArgumentBuffer) -> Result<IsNull, BoxDynError> {
        rmp_serde::encode::write(&mut **buffer, &self.0)?;
        Ok(IsNull::No)
    }
}

/// `FOR SHARE` makes a takeover wait for this commit, so the new owner reads all of it.
macro_rules! append {
    ($on_conflict:literal) => {
        concat!(
            "WITH fenced AS MATERIALIZED (
                 SELECT claim.id, claim.epoch FROM unnest($1::int8[], $2::int8[]) AS claim (id, epoch)
                 LEFT JOIN LATERAL (SELECT id FROM runs
                     WHERE id = claim.id AND epoch = claim.epoch FOR SHARE) AS owned ON TRUE
                 WHERE owned.id IS NULL
             ), appended AS (
                 INSERT INTO actions (run_id, epoch, seq, time_ms, action, diff)
                 SELECT * FROM
                     unnest($3::int8[], $4::int8[], $5::int8[], $6::int8[], $7::bytea[], $8::bytea[])
                     AS entry (run_id, epoch, seq, time_ms, action, diff)
                 WHERE (run_id, epoch) NOT IN (SELECT id, epoch FROM fenced) ",
            $on_conflict,
            ") SELECT id, epoch FROM fenced"
        )
    };
}

async fn append_to_postgres(connection: &mut PgConnection, batch: &[Unsaved]) -> Result<Fenced> {
    // Looking for a conflict is a large part of what a row costs.
    let is_retry = batch.iter().any(|run| run.may_be_stored);
    let append =
        sqlx::query_as(if is_retry { append!("ON CONFLICT DO NOTHING") } else { append!("") })
            .bind(batch.iter().map(|run| run.run.0).bind_iter())
            .bind(batch.iter().map(|run| i64::from(run.epoch)).bind_iter())
            .bind(entries(batch).map(|(run, _)| run.run.0).bind_iter())
            .bind(entries(batch).map(|(run, _)| i64::from(run.epoch)).bind_iter())
            .bind(entries(batch).map(|(_, entry)| i64::from(entry.seq)).bind_iter())
            .bind(entries(batch).map(|(_, entry)| entry.time_ms as i64).bind_iter())
            .bind(entries(batch).map(|(_, entry)| Packed(entry.action.to_ints())).bind_iter())
            .bind(entries(batch).map(|(_, entry)| Packed(entry.diff.to_ints())).bind_iter());
    let fenced: Vec<(i64, i64)> = append.fetch_all(connection).await?;
    Ok(fenced.into_iter().map(|(id, epoch)| (RunId(id), epoch as u32)).collect())
}

/// The one writer needs no row locks.
async fn append_to_sqlite(connection: &mut SqliteConnection, batch: &[Unsaved]) -> Result<Fenced> {
    let claims: Vec<_> = batch.iter().map(|run| [run.run.0, run.epoch.into()]).collect();
    let fenced: Vec<(i64, u32)> = sqlx::query_as(
        "SELECT value ->> 0, value ->> 1 FROM json_each($1) AS claim WHERE NOT EXISTS
         (SELECT 1 FROM runs WHERE runs.id = claim.value ->> 0 AND epoch = claim.value ->> 1)",
    )
    .bind(serde_json::json!(claims).to_string())
    .fetch_all(&mut *connection)
    .await?;
    let fenced: Fenced = fenced.into_iter().map(|(id, epoch)| (RunId(id), epoch)).collect();
    let rows: Vec<_> =
        entries(batch).filter(|(run, _)| !fenced.contains(&(run.run, run.epoch))).collect();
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
        .execute(&mut *connection)
        .await?;
    }
    Ok(fenced)
}

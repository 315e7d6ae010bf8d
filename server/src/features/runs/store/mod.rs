//! Runs: finding them and taking them over.

mod attempts;
mod finished;
mod log;
mod new;
pub mod packed_log;

use std::{cmp::Reverse, sync::Arc};

use parlor_shared::{
    day::Timestamp,
    game::Deal,
    protocol::{PlayerId, RunId, RunInfo, RunKind, RunResult},
};
use serde_json::json;

pub use self::{
    attempts::{AttemptKey, StoredAttempt, find_attempt, find_attempts, give_up_attempt},
    finished::{finished_attempts, finished_dailies, finished_runs, read_finished},
    log::{Fenced, Unsaved, append, last_seq, read_log, read_logs},
    new::{FIRST_EPOCH, NewRun, RunToAdd, add_runs},
};
use super::seat::Seat;
use crate::platform::{
    db::{AnyRow, Database, Row, Statement, sql, sql_with_ids, sql_with_rows, unpack},
    error::{Error, Result},
};

/// A player has one open run for each game and name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub player: PlayerId,
    pub game: &'static str,
    pub name: String,
}

pub struct StoredRun {
    pub info: RunInfo,
    pub player: PlayerId,
    pub deal: Arc<Deal>,
    pub seat: Option<Seat>,
    pub epoch: u32,
    /// The node that opened it last.
    pub owner: String,
    /// When the request that opened it last had reached that node.
    pub asked_at: Timestamp,
    pub result: Option<RunResult>,
}

macro_rules! select_info {
    ($rest:expr) => {
        $crate::platform::db::sql(concat!(
            "SELECT id, game, mode, kind, day, starts_at, rules_version",
            $rest
        ))
    };
}
pub(crate) use select_info;

macro_rules! select_run {
    ($rest:literal) => {
        select_info!(concat!(
            ", player_id, deal, heat, lane, epoch, owner, asked_at, result FROM runs ",
            $rest
        ))
    };
}

/// Reads the columns of `select_info!`.
pub fn read_info(row: &AnyRow) -> Result<RunInfo> {
    let day = row.get::<Option<String>>("day")?.map(|day| day.parse()).transpose();
    Ok(RunInfo {
        id: RunId(row.get("id")?),
        game: row.get("game")?,
        mode: row.get("mode")?,
        kind: row.get::<String>("kind")?.parse().unwrap_or(RunKind::Other),
        day: day.map_err(|cause| Error::unreadable("day", cause))?,
        starts_at: row.get("starts_at")?,
        rules_version: row.get::<i64>("rules_version")? as u32,
    })
}

impl Row for StoredRun {
    fn read(row: &AnyRow) -> Result<Self> {
        let heat: Option<String> = row.get("heat")?;
        let lane: Option<i64> = row.get("lane")?;
        let result: Option<String> = row.get("result")?;
        Ok(Self {
            info: read_info(row)?,
            player: PlayerId(row.get("player_id")?),
            deal: Arc::new(unpack("deal", &row.get::<Vec<u8>>("deal")?)?),
            seat: heat.zip(lane).map(|(heat, lane)| Seat { heat, lane: lane as u32 }),
            epoch: row.get::<i64>("epoch")? as u32,
            owner: row.get("owner")?,
            asked_at: row.get("asked_at")?,
            result: result.as_deref().map(read_result).transpose()?,
        })
    }
}

pub fn read_result(json: &str) -> Result<RunResult> {
    serde_json::from_str(json).map_err(|cause| Error::unreadable("result", cause))
}

pub async fn find_run(db: &Database, id: RunId) -> Result<Option<StoredRun>> {
    db.optional(select_run!("WHERE id = $1").bind(id)).await
}

/// The open run in each of these slots, in order.
pub async fn runs_in_slots(db: &Database, slots: &[Slot]) -> Result<Vec<Option<RunId>>> {
    let query = sql_with_rows!(
        "SELECT (SELECT runs.id FROM runs WHERE player_id = CAST(value ->> 0 AS BIGINT)
             AND game = value ->> 1 AND slot = value ->> 2 AND ended_at IS NULL)",
        from "$1",
        ""
    );
    let rows = slots.iter().map(|slot| json!([slot.player, slot.game, slot.name]));
    let ids: Vec<(Option<i64>,)> = db.all(query.bind_rows(rows)).await?;
    Ok(ids.into_iter().map(|(id,)| id.map(RunId)).collect())
}

pub async fn find_runs(db: &Database, ids: &[RunId]) -> Result<Vec<StoredRun>> {
    let query = sql_with_ids!(
        "SELECT id, game, mode, kind, day, starts_at, rules_version,
             player_id, deal, heat, lane, epoch, owner, asked_at, result FROM runs WHERE id",
        in "$1"
    );
    db.all(query.bind(Vec::from_iter(ids.iter().map(|id| id.0)))).await
}

pub async fn latest_run(
    db: &Database,
    player: PlayerId,
    begun_by: Timestamp,
) -> Result<Option<StoredRun>> {
    let query = select_run!("WHERE player_id = $1 AND starts_at <= $2 ORDER BY id DESC LIMIT 1");
    db.optional(query.bind(player).bind(begun_by)).await
}

/// Some of the player's runs, finished or not, in order from the one after `after`.
pub async fn runs_after(
    db: &Database,
    player: PlayerId,
    after: RunId,
    limit: u32,
) -> Result<Vec<StoredRun>> {
    let query = select_run!("WHERE player_id = $1 AND id > $2 ORDER BY id LIMIT $3");
    db.all(query.bind(player).bind(after).bind(limit)).await
}

/// The same, newest first.
pub async fn runs_before(
    db: &Database,
    player: PlayerId,
    before: RunId,
    limit: u32,
) -> Result<Vec<StoredRun>> {
    let query = select_run!("WHERE player_id = $1 AND id < $2 ORDER BY id DESC LIMIT $3");
    db.all(query.bind(player).bind(before).bind(limit)).await
}

pub async fn overdue_runs(
    db: &Database,
    due_by: Timestamp,
    except: Vec<i64>,
    limit: u32,
) -> Result<Vec<RunId>> {
    let query = Statement::per_dialect(
        "SELECT id FROM runs WHERE ended_at IS NULL AND deadline IS NOT NULL AND deadline <= $1
         AND id NOT IN (SELECT unnest($2)) ORDER BY deadline LIMIT $3",
        "SELECT id FROM runs WHERE ended_at IS NULL AND deadline IS NOT NULL AND deadline <= $1
         AND id NOT IN (SELECT value FROM json_each($2)) ORDER BY deadline LIMIT $3",
    );
    let rows = db.all(query.bind(due_by).bind(except).bind(limit)).await?;
    Ok(rows.into_iter().map(|(id,)| RunId(id)).collect())
}

/// Newest first.
pub async fn open_runs(
    db: &Database,
    players: &[PlayerId],
    game: &str,
) -> Result<Vec<(PlayerId, RunInfo)>> {
    let query = sql_with_ids!(
        "SELECT id, game, mode, kind, day, starts_at, rules_version, player_id
         FROM runs WHERE game = $1 AND ended_at IS NULL AND player_id",
        in "$2"
    );
    let rows = db.rows(query.bind(game).bind_ids(players.iter().copied())).await?;
    let read = |row: &AnyRow| Ok((PlayerId(row.get("player_id")?), read_info(row)?));
    let mut runs = rows.iter().map(read).collect::<Result<Vec<_>>>()?;
    runs.sort_by_key(|(_, run)| Reverse(run.id));
    Ok(runs)
}

/// A run without a deadline that has not ended.
pub struct UntimedRun {
    pub player: PlayerId,
    pub info: RunInfo,
    pub played_at: Timestamp,
}

/// In order of player and id, from the one that follows `after`.
pub async fn untimed_runs(
    db: &Database,
    after: (PlayerId, RunId),
    limit: u32,
) -> Result<Vec<UntimedRun>> {
    let query = select_info!(
        ", player_id, starts_at + coalesce((SELECT time_ms FROM actions
             WHERE run_id = runs.id ORDER BY seq DESC LIMIT 1), 0) AS played_at
         FROM runs WHERE ended_at IS NULL AND deadline IS NULL
         AND player_id >= $1 AND (player_id > $1 OR id > $2) ORDER BY player_id, id LIMIT $3"
    );
    let read = |row: &AnyRow| {
        let player = PlayerId(row.get("player_id")?);
        Ok(UntimedRun { player, info: read_info(row)?, played_at: row.get("played_at")? })
    };
    db.rows(query.bind(after.0).bind(after.1).bind(limit)).await?.iter().map(read).collect()
}

/// Raises the run's epoch, its fencing token, after which no earlier owner can write. `None` if it has ended,
/// if an epoch later than `latest_writer` has written, or if it has been opened since it was
/// read, so that a statement which arrives late takes nothing from a newer owner.
pub async fn take_run(
    db: &Database,
    run: &StoredRun,
    (owner, asked_at): (&str, Timestamp),
    latest_writer: u32,
) -> Result<Option<u32>> {
    let take = sql("UPDATE runs SET epoch = epoch + 1, owner = $2, asked_at = $5
         WHERE id = $1 AND epoch = $4 AND ended_at IS NULL AND $3 >= coalesce(
             (SELECT epoch FROM actions WHERE run_id = $1 ORDER BY seq DESC LIMIT 1), 0)
         RETURNING epoch");
    let take = take.bind(run.info.id).bind(owner).bind(latest_writer).bind(run.epoch);
    let row = db.write(take.bind(asked_at)).await?;
    Ok(row.map(|(epoch,): (i64,)| epoch as u32))
}

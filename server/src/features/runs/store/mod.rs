//! Runs: making, finding and taking them over. `journal` has their logs.

mod attempts;
mod finished;
mod log;

use std::sync::Arc;

use parlor_shared::{
    day::{Day, Timestamp},
    game::Deal,
    protocol::{PlayerId, RunId, RunInfo, RunKind, RunResult},
};

pub use self::{
    attempts::{find_attempt, give_up_attempt},
    finished::{finished_attempts, finished_dailies, finished_runs, read_finished},
    log::{Fenced, Unsaved, append, last_seq, read_log},
};
use super::seat::Seat;
use crate::platform::{
    db::{AnyRow, Database, Row, Statement, pack, sql, unpack},
    error::{Error, Result},
};

/// Of a run that has never been opened again.
pub const FIRST_EPOCH: u32 = 1;

pub struct NewRun {
    pub player: PlayerId,
    pub game: &'static str,
    pub mode: String,
    pub kind: RunKind,
    pub day: Option<Day>,
    pub deal: Arc<Deal>,
    pub starts_at: Timestamp,
    pub seat: Option<Seat>,
    /// Where the result counts as a personal best: a day or a mode.
    pub leaderboard: Option<String>,
    /// Whether that board is a leaderboard.
    pub is_public: bool,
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

impl NewRun {
    fn insert(&self, slot: &str, owner: &str, asked_at: Timestamp) -> Statement {
        let deadline = self.deal.terms.time_limit_ms.map(|limit| self.starts_at + limit as i64);
        sql("INSERT INTO runs (player_id, game, mode, kind, day, slot, deal, rules_version,
                 starts_at, deadline, heat, lane, board, is_public, owner, asked_at, epoch)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)
             ON CONFLICT DO NOTHING RETURNING id")
        .bind(self.player)
        .bind(self.game)
        .bind(&*self.mode)
        .bind(<&str>::from(self.kind))
        .bind(self.day.map(String::from))
        .bind(slot)
        .bind(pack(&*self.deal))
        .bind(self.deal.rules_version)
        .bind(self.starts_at)
        .bind(deadline)
        .bind(self.seat.as_ref().map(|seat| seat.heat.clone()))
        .bind(self.seat.as_ref().map(|seat| i64::from(seat.lane)))
        .bind(self.leaderboard.clone())
        .bind(self.is_public)
        .bind(owner)
        .bind(asked_at)
        .bind(FIRST_EPOCH)
    }
}

/// A player has one open run per game and slot. `None` if the slot is taken, or if
/// the run is a ranked attempt and that is used.
pub async fn add_run(
    db: &Database,
    run: NewRun,
    slot: &str,
    (owner, asked_at): (&str, Timestamp),
) -> Result<Option<StoredRun>> {
    let insert = run.insert(slot, owner, asked_at);
    let id = match (run.kind, run.day) {
        (RunKind::Daily, Some(day)) => add_attempt(db, insert, run.player, run.game, day).await?,
        _ => db.write(insert).await?.map(|(id,)| id),
    };
    let NewRun { player, game, mode, kind, day, deal, starts_at, seat, .. } = run;
    let game = game.to_owned();
    let rules_version = deal.rules_version;
    let owner = owner.to_owned();
    Ok(id.map(|id| {
        let info = RunInfo { id: RunId(id), game, mode, kind, day, starts_at, rules_version };
        StoredRun { info, player, deal, seat, epoch: FIRST_EPOCH, owner, asked_at, result: None }
    }))
}

async fn add_attempt(
    db: &Database,
    insert_run: Statement,
    player: PlayerId,
    game: &str,
    day: Day,
) -> Result<Option<i64>> {
    let claim = sql("INSERT INTO attempts (player_id, game, day, run_id) VALUES ($1, $2, $3, $4)");
    let claim = claim.bind(player).bind(game).bind(day);
    let added = db.transact(|mut connection| {
        Box::pin(async move {
            let Some((id,)) = connection.optional(insert_run).await? else { return Ok(None) };
            connection.execute(claim.bind(id)).await?;
            Ok(Some(id))
        })
    });
    match added.await {
        Err(Error::Database(sqlx::Error::Database(error))) if error.is_unique_violation() => {
            Ok(None)
        }
        added => added,
    }
}

pub async fn find_run(db: &Database, id: RunId) -> Result<Option<StoredRun>> {
    db.optional(select_run!("WHERE id = $1").bind(id)).await
}

pub async fn run_in_slot(
    db: &Database,
    player: PlayerId,
    game: &str,
    slot: &str,
) -> Result<Option<StoredRun>> {
    let query =
        select_run!("WHERE player_id = $1 AND game = $2 AND slot = $3 AND ended_at IS NULL");
    db.optional(query.bind(player).bind(game).bind(slot)).await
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

pub async fn open_runs(db: &Database, player: PlayerId, game: &str) -> Result<Vec<RunInfo>> {
    let query = select_info!(
        " FROM runs WHERE player_id = $1 AND game = $2 AND ended_at IS NULL
         ORDER BY id DESC LIMIT 500"
    );
    db.rows(query.bind(player).bind(game)).await?.iter().map(read_info).collect()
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

pub async fn run_in_heat(db: &Database, heat: &str, player: PlayerId) -> Result<Option<RunId>> {
    let query = sql("SELECT id FROM runs WHERE heat = $1 AND player_id = $2");
    Ok(db.optional(query.bind(heat).bind(player)).await?.map(|(id,)| RunId(id)))
}

//! Reported names, and results under review.

mod bans;

use parlor_shared::protocol::{
    ErrorCode, Player, PlayerId, Review, RunId,
    api::{FinishedRun, PlayerRun, PlayerSummary},
};

pub use self::bans::{ban, lift_ban};
use crate::{
    features::{
        leaderboards, player_jobs, results,
        runs::store::{read_finished, read_result, select_info},
    },
    platform::{
        db::{AnyRow, Database, Statement, sql},
        error::{Error, Result},
    },
};

macro_rules! select_summaries {
    ($condition:literal) => {
        sql(concat!(
            "SELECT id, name, created_at, banned_at IS NOT NULL,
                 (SELECT count(*) FROM reports WHERE player_id = id)
             FROM players WHERE id < $1 AND ",
            $condition,
            " ORDER BY id DESC LIMIT $2"
        ))
    };
}

pub async fn add_report(db: &Database, reporter: PlayerId, player: PlayerId) -> Result<()> {
    let report = sql("INSERT INTO reports (reporter_id, player_id) VALUES ($1, $2)
         ON CONFLICT DO NOTHING");
    db.execute(report.bind(reporter).bind(player)).await
}

pub async fn dismiss_reports(db: &Database, player: PlayerId) -> Result<()> {
    db.execute(sql("DELETE FROM reports WHERE player_id = $1").bind(player)).await
}

pub async fn reported_by(db: &Database, reporter: PlayerId) -> Result<Vec<PlayerId>> {
    let query = sql("SELECT player_id FROM reports WHERE reporter_id = $1 ORDER BY player_id");
    db.player_ids(query.bind(reporter)).await
}

pub async fn reported_players(
    db: &Database,
    before: PlayerId,
    limit: u32,
) -> Result<Vec<PlayerSummary>> {
    let query = select_summaries!("id IN (SELECT player_id FROM reports)");
    read_summaries(db, query.bind(before).bind(limit)).await
}

/// The people whose name has `part` in it, in any case of its Latin letters.
pub async fn players_named(
    db: &Database,
    part: &str,
    before: PlayerId,
    limit: u32,
) -> Result<Vec<PlayerSummary>> {
    let query = select_summaries!(
        "league = 'people' AND ($3 = '' OR replace(lower(name), lower($3), '') <> lower(name))"
    );
    read_summaries(db, query.bind(before).bind(limit).bind(part)).await
}

pub async fn held_runs(db: &Database, before: RunId, limit: u32) -> Result<Vec<PlayerRun>> {
    let query = select_info!(
        ", result, player_id, (SELECT name FROM players WHERE id = player_id) AS name
         FROM runs WHERE review = 'held' AND id < $1 ORDER BY id DESC LIMIT $2"
    );
    let read = |row: &AnyRow| {
        let player = Player { id: PlayerId(row.get("player_id")?), name: row.get("name")? };
        let FinishedRun { run, result } = read_finished(row)?;
        Ok(PlayerRun { player, run, result })
    };
    db.rows(query.bind(before).bind(limit)).await?.iter().map(read).collect()
}

/// Strikes a ranked result, or with `None` lets it count, and corrects the leaderboards.
/// Returns the run's player, for whom it may have left a job.
pub async fn review_run(db: &Database, run: RunId, review: Option<Review>) -> Result<PlayerId> {
    let query = sql("SELECT player_id, result, board, is_public FROM runs WHERE id = $1");
    db.transact(move |mut connection| {
        Box::pin(async move {
            let row: Option<(i64, Option<String>, _, bool)> =
                connection.optional(query.bind(run)).await?;
            let (player, Some(result), leaderboard, true) =
                row.ok_or_else(|| Error::not_found("run"))?
            else {
                let message = "this run is unfinished, or is not for a leaderboard";
                return Err(Error::denied(ErrorCode::BadRequest, message));
            };
            let player = PlayerId(player);
            player_jobs::store::lock_for_job(&mut connection, player).await?;
            let mut result = read_result(&result)?;
            let has_place = review.is_none() && result.outcome.merit.rank_key.is_some();
            result.review = review;
            result.leaderboard = if has_place { leaderboard } else { None };
            connection.execute(results::store::save_results(&[(run, result)].into())).await?;
            if review.is_some() {
                connection.execute(sql("DELETE FROM ghosts WHERE run_id = $1").bind(run)).await?;
                leaderboards::store::withdraw_run(&mut connection, run).await?;
            }
            leaderboards::store::recount_first_runs(&mut connection, player).await?;
            Ok(player)
        })
    })
    .await
}

async fn read_summaries(db: &Database, query: Statement) -> Result<Vec<PlayerSummary>> {
    let read = |(id, name, created_at, is_banned, reports): (i64, String, i64, bool, i64)| {
        let player = Player { id: PlayerId(id), name };
        PlayerSummary { player, created_at, is_banned, reports: reports as u32 }
    };
    Ok(db.all(query).await?.into_iter().map(read).collect())
}

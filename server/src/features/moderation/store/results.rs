//! Reported results, and those under review.

use parlor_shared::protocol::{
    ErrorCode, Player, PlayerId, Review, RunId,
    api::{FinishedRun, PlayerRun},
};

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

/// A condition on `runs`. A banned player's are on no leaderboard, so they wait for nobody.
macro_rules! with_player_in_good_standing {
    () => {
        "(SELECT banned_at FROM players WHERE players.id = runs.player_id) IS NULL"
    };
}
pub(super) use with_player_in_good_standing;

macro_rules! select_waiting {
    ($condition:literal) => {
        select_info!(concat!(
            ", result, player_id, (SELECT name FROM players WHERE id = player_id) AS name
             FROM runs WHERE id < $1 AND ",
            $condition,
            " AND ",
            with_player_in_good_standing!(),
            " ORDER BY id DESC LIMIT $2"
        ))
    };
}

pub async fn add_report(
    db: &Database,
    reporter: PlayerId,
    player: PlayerId,
    run: RunId,
) -> Result<()> {
    let report = sql("INSERT INTO run_reports (run_id, reporter_id) SELECT id, $1 FROM runs
         WHERE id = $2 AND player_id = $3 AND is_public AND ended_at IS NOT NULL AND review IS NULL
         ON CONFLICT (run_id, reporter_id) DO UPDATE SET reporter_id = $1 RETURNING run_id");
    let added = db.write::<()>(report.bind(reporter).bind(run).bind(player)).await?;
    added.ok_or_else(|| Error::not_found("result on a leaderboard"))
}

pub fn dismiss_reports(run: RunId) -> Statement {
    sql("DELETE FROM run_reports WHERE run_id = $1").bind(run)
}

pub async fn reported_by(db: &Database, reporter: PlayerId) -> Result<Vec<RunId>> {
    let query = sql("SELECT run_id FROM run_reports WHERE reporter_id = $1 ORDER BY run_id");
    Ok(db.all(query.bind(reporter)).await?.into_iter().map(|(run,)| RunId(run)).collect())
}

/// `None` unless the run is for a leaderboard.
pub async fn count_reports(db: &Database, run: RunId) -> Result<Option<u32>> {
    let query = sql("SELECT (SELECT count(*) FROM run_reports WHERE run_id = $1)
         FROM runs WHERE id = $1 AND is_public");
    Ok(db.optional::<(i64,)>(query.bind(run)).await?.map(|(reports,)| reports as u32))
}

pub async fn held_runs(db: &Database, before: RunId, limit: u32) -> Result<Vec<PlayerRun>> {
    read_runs(db, select_waiting!("review = 'held'").bind(before).bind(limit)).await
}

pub async fn reported_runs(db: &Database, before: RunId, limit: u32) -> Result<Vec<PlayerRun>> {
    let query = select_waiting!("id IN (SELECT run_id FROM run_reports)");
    read_runs(db, query.bind(before).bind(limit)).await
}

async fn read_runs(db: &Database, query: Statement) -> Result<Vec<PlayerRun>> {
    let read = |row: &AnyRow| {
        let player = Player { id: PlayerId(row.get("player_id")?), name: row.get("name")? };
        let FinishedRun { run, result } = read_finished(row)?;
        Ok(PlayerRun { player, run, result })
    };
    db.rows(query).await?.iter().map(read).collect()
}

/// Strikes a ranked result, or with `None` lets it count, and corrects the leaderboards.
/// Returns the run's player, for whom it may have left a job.
pub async fn review_run(
    db: &Database,
    run: RunId,
    review: Option<Review>,
    entry: Statement,
) -> Result<PlayerId> {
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
            connection.execute(dismiss_reports(run)).await?;
            connection.execute(entry).await?;
            leaderboards::store::recount_first_runs(&mut connection, player).await?;
            Ok(player)
        })
    })
    .await
}

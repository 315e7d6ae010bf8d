//! Finished runs.

use parlor_shared::{
    day::Day,
    protocol::{PlayerId, RunId, api::FinishedRun},
};

use super::{read_info, read_result, select_info};
use crate::platform::{
    db::{AnyRow, Database, Statement},
    error::Result,
};

pub fn read_finished(row: &AnyRow) -> Result<FinishedRun> {
    Ok(FinishedRun { run: read_info(row)?, result: read_result(&row.get::<String>("result")?)? })
}

/// Newest first.
pub async fn finished_runs(
    db: &Database,
    player: PlayerId,
    before: RunId,
    limit: u32,
) -> Result<Vec<FinishedRun>> {
    let query = select_info!(
        ", result FROM runs WHERE player_id = $1 AND id < $2 AND ended_at IS NOT NULL
         ORDER BY id DESC LIMIT $3"
    );
    read_all_finished(db, query.bind(player).bind(before).bind(limit)).await
}

/// Ranked attempts and practice on the dailies of these days.
pub async fn finished_dailies(
    db: &Database,
    player: PlayerId,
    (first, last): (Day, Day),
) -> Result<Vec<FinishedRun>> {
    let query = select_info!(
        ", result FROM runs WHERE player_id = $1 AND day BETWEEN $2 AND $3
         AND kind <> 'free' AND kind <> 'race' AND kind <> 'offline' AND ended_at IS NOT NULL"
    );
    read_all_finished(db, query.bind(player).bind(first).bind(last)).await
}

/// Newest first.
pub async fn finished_attempts(
    db: &Database,
    player: PlayerId,
    game: &str,
    limit: u32,
) -> Result<Vec<FinishedRun>> {
    let query = select_info!(
        ", result FROM runs WHERE ended_at IS NOT NULL AND id IN (SELECT run_id FROM attempts
             WHERE player_id = $1 AND game = $2 ORDER BY day DESC LIMIT $3)
         ORDER BY day DESC"
    );
    read_all_finished(db, query.bind(player).bind(game).bind(limit)).await
}

async fn read_all_finished(db: &Database, query: Statement) -> Result<Vec<FinishedRun>> {
    db.rows(query).await?.iter().map(read_finished).collect()
}

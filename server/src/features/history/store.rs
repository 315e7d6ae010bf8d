//! Old runs that nothing depends on.

use parlor_shared::{day::Timestamp, protocol::RunId};

use crate::platform::{
    db::{Database, sql, sql_with_ids},
    error::Result,
};

/// Of the `limit` runs that follow `after`, the last that began before `before`.
pub async fn last_old_run(
    db: &Database,
    before: Timestamp,
    after: RunId,
    limit: u32,
) -> Result<Option<RunId>> {
    let query = sql("SELECT max(id) FROM (SELECT id, starts_at FROM runs
         WHERE id > $2 ORDER BY id LIMIT $3) AS page WHERE starts_at < $1");
    let row: Option<(Option<i64>,)> =
        db.optional(query.bind(before).bind(after).bind(limit)).await?;
    Ok(row.and_then(|(id,)| id).map(RunId))
}

/// Returns how many. It spares dailies, bests, runs under review, the winners of rounds whose race
/// is kept, and each player's last result, which shows that they have played.
pub async fn erase_old_runs(
    db: &Database,
    before: Timestamp,
    after: RunId,
    last: RunId,
) -> Result<usize> {
    let erase = sql("DELETE FROM runs WHERE id > $2 AND id <= $3 AND ended_at < $1
         AND day IS NULL AND review IS NULL
         AND NOT EXISTS (SELECT 1 FROM bests WHERE run_id = runs.id)
         AND NOT EXISTS (SELECT 1 FROM race_results WHERE run_id = runs.id AND place = 1)
         AND EXISTS (SELECT 1 FROM runs AS later WHERE later.player_id = runs.player_id
             AND later.id > runs.id AND later.ended_at IS NOT NULL)
         RETURNING id");
    db.transact(move |mut connection| {
        Box::pin(async move {
            let erased: Vec<(i64,)> =
                connection.all(erase.bind(before).bind(after).bind(last)).await?;
            let count = erased.len();
            let logs = sql_with_ids!("DELETE FROM actions WHERE run_id", in "$1");
            connection
                .execute(logs.bind(erased.into_iter().map(|(id,)| id).collect::<Vec<_>>()))
                .await?;
            Ok(count)
        })
    })
    .await
}

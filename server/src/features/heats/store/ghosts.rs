//! The finished runs that fill a heat's empty lanes.

use parlor_shared::{
    day::Timestamp,
    protocol::{PlayerId, RunId},
};
use serde_json::json;

use crate::{
    features::leaderboards::{LeaderboardKey, store::bind_key},
    platform::{
        db::{Database, sql, sql_with_rows},
        error::Result,
    },
};

/// The newest runs on a board: at most `limit` of the racer's friends', and as many of anyone's.
/// It leaves out players who show themselves to nobody, and anyone with a block between them.
pub async fn ghost_candidates(
    db: &Database,
    key: &LeaderboardKey,
    racer: PlayerId,
    limit: u32,
) -> Result<[Vec<RunId>; 2]> {
    let friends = sql("SELECT run_id FROM ties
         JOIN bests ON bests.player_id = other_id AND bests.game = $2 AND board = $3
         JOIN players ON players.id = other_id AND players.league = $1
         WHERE ties.player_id = $4 AND kind = 'friend' AND audience <> 'nobody'
         ORDER BY run_id DESC LIMIT $5");
    let anyone = sql("SELECT run_id FROM bests JOIN players ON players.id = bests.player_id
         WHERE bests.league = $1 AND game = $2 AND board = $3 AND audience <> 'nobody'
         AND NOT EXISTS (SELECT 1 FROM ties WHERE kind = 'blocked' AND
             (player_id = $4 AND other_id = id OR player_id = id AND other_id = $4))
         ORDER BY run_id DESC LIMIT $5");
    let runs = async |query| -> Result<Vec<RunId>> {
        let rows = db.all(bind_key(query, key).bind(racer).bind(limit)).await?;
        Ok(rows.into_iter().map(|(id,)| RunId(id)).collect())
    };
    Ok([runs(friends).await?, runs(anyone).await?])
}

/// `lanes` has each ghost's lane and run. A run that has been erased meanwhile is left out.
pub async fn add_ghosts(
    db: &Database,
    heat: &str,
    lanes: Vec<(u32, RunId)>,
    now: Timestamp,
) -> Result<()> {
    let insert = sql_with_rows!(
        "INSERT INTO ghosts (heat, added_at, lane, run_id)
         SELECT $1, $2, CAST(value ->> 0 AS BIGINT), CAST(value ->> 1 AS BIGINT)",
        from "$3",
        "WHERE (SELECT 1 FROM runs WHERE runs.id = CAST(value ->> 1 AS BIGINT)) = 1
         ON CONFLICT DO NOTHING"
    );
    db.execute(insert.bind(heat).bind(now).bind_rows(lanes.iter().map(|lane| json!(lane)))).await
}

/// Erases some old ghosts of heats in which nobody is racing, and returns whether there were any.
pub async fn erase_old_ghosts(db: &Database, added_by: Timestamp, limit: u32) -> Result<bool> {
    let erase = sql("DELETE FROM ghosts WHERE (heat, lane) IN
         (SELECT heat, lane FROM ghosts old WHERE added_at <= $1
          AND NOT EXISTS (SELECT 1 FROM runs WHERE heat = old.heat AND ended_at IS NULL) LIMIT $2)
         RETURNING lane");
    Ok(db.write::<()>(erase.bind(added_by).bind(limit)).await?.is_some())
}

//! The finished runs that fill a heat's empty lanes.

use parlor_shared::protocol::{PlayerId, RunId};

use super::{Racer, read_racers};
use crate::{
    features::leaderboards::{LeaderboardKey, store::bind_key},
    platform::{
        db::{Database, sql},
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

pub async fn add_ghosts(db: &Database, heat: &str, lanes: Vec<(u32, RunId)>) -> Result<()> {
    let insert = |(lane, run)| {
        let insert = sql("INSERT INTO ghosts (heat, lane, run_id)
             SELECT $1, $2, id FROM runs WHERE id = $3 ON CONFLICT DO NOTHING");
        insert.bind(heat).bind(lane).bind(run)
    };
    db.execute_all(lanes.into_iter().map(insert).collect()).await
}

pub async fn ghosts_of(db: &Database, heat: &str) -> Result<Vec<Racer>> {
    let query = sql("SELECT ghosts.lane, run_id, player_id, name, result, FALSE FROM ghosts
         JOIN runs ON runs.id = run_id JOIN players ON players.id = player_id
         WHERE ghosts.heat = $1");
    read_racers(db, query.bind(heat)).await
}

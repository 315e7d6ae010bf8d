//! Who races with whom.

mod ghosts;

use parlor_shared::{
    day::Timestamp,
    game::Outcome,
    protocol::{Player, PlayerId, RunId},
};

pub use self::ghosts::{add_ghosts, ghost_candidates, ghosts_of};
use crate::{
    features::{
        access::store::unplaced,
        runs::{AGAINST_A_REPLAY, store::read_result},
    },
    platform::{
        db::{Database, Statement, sql},
        error::Result,
    },
};

pub struct Racer {
    pub lane: u32,
    pub run: RunId,
    pub player: Player,
    pub outcome: Option<Outcome>,
    pub is_unplaced: bool,
}

/// Joins the gate's next start if that is no sooner than `earliest`, or else sets a new one
/// at `latest`. Returns the start and how many arrived before. One statement, so that nodes
/// agree without a leader.
pub async fn arrive_at_gate(
    db: &Database,
    gate: &str,
    earliest: Timestamp,
    latest: Timestamp,
) -> Result<(Timestamp, u32)> {
    let arrive = sql("INSERT INTO starting_gates AS gate (name, starts_at, arrivals)
         VALUES ($1, $3, 1) ON CONFLICT (name) DO UPDATE SET
             starts_at = CASE WHEN gate.starts_at >= $2 THEN gate.starts_at ELSE $3 END,
             arrivals = CASE WHEN gate.starts_at >= $2 THEN gate.arrivals + 1 ELSE 1 END
         RETURNING starts_at, arrivals");
    let row = db.write(arrive.bind(gate).bind(earliest).bind(latest)).await?;
    let (starts_at, arrivals): (i64, i64) = row.ok_or(sqlx::Error::RowNotFound)?;
    Ok((starts_at, arrivals as u32 - 1))
}

pub async fn racers(db: &Database, heat: &str) -> Result<Vec<Racer>> {
    // Not a join, which Postgres begins with all the players until it has statistics.
    let query = sql(concat!(
        "SELECT lane, id, player_id, (SELECT name FROM players WHERE id = player_id), result, ",
        unplaced!(),
        " FROM runs WHERE heat = $1
         AND (SELECT banned_at FROM players WHERE id = player_id) IS NULL"
    ));
    let mut racers = read_racers(db, query.bind(heat)).await?;
    if heat.starts_with(AGAINST_A_REPLAY) {
        racers.iter_mut().for_each(|racer| racer.is_unplaced = false);
    }
    Ok(racers)
}

pub async fn read_racers(db: &Database, query: Statement) -> Result<Vec<Racer>> {
    type Row = (i64, i64, i64, String, Option<String>, bool);
    let read = |(lane, run, id, name, result, is_unplaced): Row| {
        let result = result.as_deref().map(read_result).transpose()?;
        Ok(Racer {
            lane: lane as u32,
            run: RunId(run),
            player: Player { id: PlayerId(id), name },
            outcome: result.map(|result| result.outcome),
            is_unplaced,
        })
    };
    db.all(query).await?.into_iter().map(read).collect()
}

//! Reports, bans, and what waits for a moderator.

pub mod bans;
pub mod details;
pub mod names;
pub mod results;

use parlor_shared::protocol::api::Queue;

use self::results::with_player_in_good_standing;
use crate::platform::{
    db::{Database, sql},
    error::Result,
};

pub async fn queue(db: &Database) -> Result<Queue> {
    let query = sql(concat!(
        "SELECT (SELECT count(DISTINCT player_id) FROM reports),
         (SELECT count(*) FROM runs WHERE id IN (SELECT run_id FROM run_reports) AND ",
        with_player_in_good_standing!(),
        "), (SELECT count(*) FROM runs WHERE review = 'held' AND ",
        with_player_in_good_standing!(),
        ")"
    ));
    let (names, results, held_runs): (i64, i64, i64) =
        db.optional(query).await?.unwrap_or_default();
    Ok(Queue { names: names as u32, results: results as u32, held_runs: held_runs as u32 })
}

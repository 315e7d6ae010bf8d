//! Each player's one ranked attempt at a daily.

use parlor_shared::{
    day::Day,
    protocol::{PlayerId, RunId, api::Attempt},
};

use super::read_result;
use crate::platform::{
    db::{Database, sql},
    error::Result,
};

pub async fn find_attempt(
    db: &Database,
    player: PlayerId,
    game: &str,
    day: Day,
) -> Result<Attempt> {
    let query = sql("SELECT run_id, result FROM attempts LEFT JOIN runs ON runs.id = run_id
         WHERE attempts.player_id = $1 AND attempts.game = $2 AND attempts.day = $3");
    let row: Option<(Option<i64>, Option<String>)> =
        db.optional(query.bind(player).bind(game).bind(day)).await?;
    Ok(match row {
        None => Attempt::Unused,
        Some((None, _)) => Attempt::GivenUp,
        Some((Some(run), None)) => Attempt::Running { run: RunId(run) },
        Some((Some(run), Some(result))) => {
            Attempt::Finished { run: RunId(run), outcome: read_result(&result)?.outcome }
        }
    })
}

/// Makes sure that the player can no longer rank on this daily. A running attempt may be
/// played on, unranked; a finished one keeps its rank.
pub async fn give_up_attempt(db: &Database, player: PlayerId, game: &str, day: Day) -> Result<()> {
    let statements = [
        "INSERT INTO attempts (player_id, game, day) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        "UPDATE runs SET board = NULL, is_public = FALSE WHERE ended_at IS NULL AND id =
         (SELECT run_id FROM attempts WHERE player_id = $1 AND game = $2 AND day = $3)",
        "UPDATE attempts SET run_id = NULL WHERE player_id = $1 AND game = $2 AND day = $3
         AND EXISTS (SELECT 1 FROM runs WHERE id = run_id AND board IS NULL)",
    ]
    .map(|text| sql(text).bind(player).bind(game).bind(day));
    db.execute_all(statements.into()).await
}

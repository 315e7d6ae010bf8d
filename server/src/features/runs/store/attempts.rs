//! Each player's one ranked attempt at a daily.

use std::collections::{BTreeSet, HashMap};

use parlor_shared::{
    day::Day,
    protocol::{PlayerId, RunId, RunResult, api::Attempt},
};

use super::read_result;
use crate::platform::{
    db::{Database, sql, sql_with_ids},
    error::Result,
};

#[derive(Clone)]
pub struct AttemptKey {
    pub player: PlayerId,
    pub game: &'static str,
    pub day: Day,
}

#[derive(Clone)]
pub enum StoredAttempt {
    Unused,
    GivenUp,
    Running(RunId),
    Finished(RunId, Box<RunResult>),
}

impl From<StoredAttempt> for Attempt {
    fn from(attempt: StoredAttempt) -> Self {
        match attempt {
            StoredAttempt::Unused => Self::Unused,
            StoredAttempt::GivenUp => Self::GivenUp,
            StoredAttempt::Running(run) => Self::Running { run },
            StoredAttempt::Finished(run, result) => {
                Self::Finished { run, outcome: result.outcome, review: result.review }
            }
        }
    }
}

pub async fn find_attempt(
    db: &Database,
    player: PlayerId,
    game: &str,
    day: Day,
) -> Result<Attempt> {
    let mut used = used_attempts(db, vec![player], vec![game.into()], vec![day.into()]).await?;
    Ok(used.drain().next().map_or(Attempt::Unused, |(_, attempt)| attempt.into()))
}

/// One for each key, in order.
pub async fn find_attempts(db: &Database, keys: &[AttemptKey]) -> Result<Vec<StoredAttempt>> {
    let players = keys.iter().map(|key| key.player).collect();
    let games = BTreeSet::from_iter(keys.iter().map(|key| key.game)).into_iter().map(String::from);
    let days = BTreeSet::from_iter(keys.iter().map(|key| key.day)).into_iter().map(String::from);
    let used = used_attempts(db, players, games.collect(), days.collect()).await?;
    let find = |key: &AttemptKey| used.get(&(key.player, key.game.into(), key.day.into())).cloned();
    Ok(keys.iter().map(|key| find(key).unwrap_or(StoredAttempt::Unused)).collect())
}

async fn used_attempts(
    db: &Database,
    players: Vec<PlayerId>,
    games: Vec<String>,
    days: Vec<String>,
) -> Result<HashMap<(PlayerId, String, String), StoredAttempt>> {
    let query = sql_with_ids!(
        "SELECT player_id, game, day, run_id, (SELECT result FROM runs WHERE id = run_id)
         FROM attempts WHERE player_id", in "$1", "AND game", in "$2", "AND day", in "$3"
    );
    let read = |(player, game, day, run, result): (i64, _, _, Option<i64>, Option<String>)| {
        let attempt = match (run.map(RunId), result) {
            (None, _) => StoredAttempt::GivenUp,
            (Some(run), None) => StoredAttempt::Running(run),
            (Some(run), Some(result)) => StoredAttempt::Finished(run, read_result(&result)?.into()),
        };
        Ok(((PlayerId(player), game, day), attempt))
    };
    db.all(query.bind_ids(players).bind(games).bind(days)).await?.into_iter().map(read).collect()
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

//! What a result depends on, and the result's own columns.

use std::collections::HashMap;

use parlor_shared::{
    day::Day,
    protocol::{Review, RunId, RunKind, RunResult},
};
use serde_json::json;

use crate::platform::{
    db::{AnyRow, Connection, Row, Statement, sql_with_ids, sql_with_rows},
    error::Result,
};

pub struct ResultContext {
    pub id: i64,
    pub player_id: i64,
    pub population: String,
    pub banned_at: Option<i64>,
    pub game: String,
    pub mode: String,
    pub kind: RunKind,
    pub day: Option<Day>,
    pub starts_at: i64,
    pub leaderboard: Option<String>,
    pub is_public: bool,
    pub result: Option<String>,
}

impl Row for ResultContext {
    fn read(row: &AnyRow) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            player_id: row.get("player_id")?,
            population: row.get("league")?,
            banned_at: row.get("banned_at")?,
            game: row.get("game")?,
            mode: row.get("mode")?,
            kind: row.get::<String>("kind")?.parse().unwrap_or(RunKind::Other),
            day: row.get::<Option<String>>("day")?.and_then(|day| day.parse().ok()),
            starts_at: row.get("starts_at")?,
            leaderboard: row.get("board")?,
            is_public: row.get("is_public")?,
            result: row.get("result")?,
        })
    }
}

pub fn save_results(results: &HashMap<RunId, RunResult>) -> Statement {
    let keep = sql_with_rows!(
        "UPDATE runs SET ended_at = CAST(value ->> 1 AS BIGINT), result = value ->> 2,
             review = value ->> 3",
        from "$1",
        "WHERE runs.id = CAST(value ->> 0 AS BIGINT) AND runs.id",
        in "$2"
    );
    let rows = results.iter().map(|(run, result)| {
        let review = result.review.map(|review| match review {
            Review::Held => "held",
            Review::Struck => "struck",
        });
        json!([run, result.ended_at, json!(result).to_string(), review])
    });
    keep.bind_rows(rows).bind(results.keys().map(|run| run.0).collect::<Vec<_>>())
}

pub async fn contexts(
    connection: &mut Connection<'_>,
    runs: Vec<i64>,
) -> Result<Vec<ResultContext>> {
    let query = sql_with_ids!(
        "SELECT id, player_id, game, mode, kind, day, starts_at, board, is_public, result,
             (SELECT league FROM players WHERE players.id = player_id) AS league,
             (SELECT banned_at FROM players WHERE players.id = player_id) AS banned_at
         FROM runs WHERE id",
        in "$1"
    );
    connection.all(query.bind(runs)).await
}

//! The results of the rounds that are scored.

use parlor_shared::{
    day::Timestamp,
    game::Outcome,
    protocol::{PlayerId, RunId, api::RoundSummary},
};
use serde_json::json;

use super::rounds;
use crate::{
    features::private_races::race::PrivateRace,
    platform::{
        db::{Database, sql, sql_with_rows},
        error::{Error, Result},
    },
};

#[derive(Debug, Clone, PartialEq)]
pub struct StoredResult {
    pub player: PlayerId,
    pub place: Option<u32>,
    pub points: u32,
    pub outcome: Option<Outcome>,
    pub run: Option<RunId>,
}

/// What the table is made of.
#[derive(Debug, Clone, Copy)]
pub struct Score {
    pub round: u32,
    pub player: PlayerId,
    pub points: u32,
}

/// Stores the round's results and moves the race on, unless another node has.
pub async fn score(
    db: &Database,
    race: &PrivateRace,
    results: &[StoredResult],
    (next_at, now): (Option<Timestamp>, Timestamp),
) -> Result<()> {
    let code = &*race.code;
    let number = race.round.number;
    // The race is locked before its round, as everywhere.
    let lock = sql("UPDATE private_races SET round = round WHERE code = $1").bind(code);
    let claim = sql("UPDATE race_rounds SET is_scored = TRUE, due_at = NULL
         WHERE code = $1 AND round = $2 AND NOT is_scored RETURNING round");
    let claim = claim.bind(code).bind(number);
    let add = sql_with_rows!(
        "INSERT INTO race_results (code, round, player_id, place, points, outcome, run_id)
         SELECT $1, $2, CAST(value ->> 0 AS BIGINT), CAST(value ->> 1 AS BIGINT),
             CAST(value ->> 2 AS BIGINT), value ->> 3, CAST(value ->> 4 AS BIGINT)",
        from "$3",
        ""
    );
    let row = |it: &StoredResult| {
        json!([it.player, it.place, it.points, it.outcome.map(|it| json!(it).to_string()), it.run])
    };
    let add = add.bind(code).bind(number).bind_rows(results.iter().map(row));
    let race = race.clone();
    db.transact(move |mut connection| {
        Box::pin(async move {
            connection.execute(lock).await?;
            if connection.optional::<()>(claim).await?.is_none() {
                return Ok(());
            }
            connection.execute(add).await?;
            connection.execute(rounds::keep_if_played(&race.code)).await?;
            rounds::advance(&mut connection, &race, next_at, now).await
        })
    })
    .await
}

pub async fn scores(db: &Database, code: &str) -> Result<Vec<Score>> {
    let query = sql("SELECT round, player_id, points FROM race_results WHERE code = $1");
    let read = |(round, player, points): (i64, i64, i64)| Score {
        round: round as u32,
        player: PlayerId(player),
        points: points as u32,
    };
    Ok(db.all(query.bind(code)).await?.into_iter().map(read).collect())
}

/// In order of place.
pub async fn results(db: &Database, code: &str, round: u32) -> Result<Vec<StoredResult>> {
    let query = sql("SELECT player_id, place, points, outcome, run_id FROM race_results
         WHERE code = $1 AND round = $2 ORDER BY place NULLS LAST, player_id");
    type Row = (i64, Option<i64>, i64, Option<String>, Option<i64>);
    let read = |(player, place, points, outcome, run): Row| {
        let outcome = outcome.as_deref().map(serde_json::from_str).transpose();
        Ok(StoredResult {
            player: PlayerId(player),
            place: place.map(|place| place as u32),
            points: points as u32,
            outcome: outcome.map_err(|cause| Error::unreadable("result", cause))?,
            run: run.map(RunId),
        })
    };
    db.all(query.bind(code).bind(round)).await?.into_iter().map(read).collect()
}

pub async fn scored_rounds(db: &Database, code: &str) -> Result<Vec<RoundSummary>> {
    let query = sql("SELECT round, game, mode, is_daily FROM race_rounds
         WHERE code = $1 AND is_scored ORDER BY round");
    let read = |(round, game, mode, is_daily): (i64, _, _, _)| RoundSummary {
        round: round as u32,
        game,
        mode,
        is_daily,
    };
    Ok(db.all(query.bind(code)).await?.into_iter().map(read).collect())
}

/// For the player's export: a row for each round that they have a result in, or else for the race.
pub async fn of_player(db: &Database, player: PlayerId) -> Result<Vec<serde_json::Value>> {
    let query = sql("SELECT code, title, name, is_maker, it.round, place, points, run_id
         FROM entrants JOIN private_races USING (code) LEFT JOIN race_results it USING (code, player_id)
         WHERE player_id = $1 ORDER BY code, it.round");
    type Text = Option<String>;
    type Number = Option<i64>;
    type Row = (String, Text, Text, bool, Number, Number, Number, Number);
    let read = |(code, title, name, is_maker, round, place, points, run): Row| {
        json!({
            "code": code, "title": title, "name": name, "is_maker": is_maker,
            "round": round, "place": place, "points": points, "run": run,
        })
    };
    Ok(db.all(query.bind(player)).await?.into_iter().map(read).collect())
}

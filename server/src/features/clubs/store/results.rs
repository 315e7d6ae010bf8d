//! A club's results, which are its members' rows on the dailies' leaderboards.

use std::collections::HashMap;

use parlor_shared::{
    day::Day,
    game::Outcome,
    protocol::{Champion, ClubId, Period, Player, PlayerId, RunId, api::HeadToHead},
};
use serde_json::json;

use super::{is_in, read_day};
use crate::{
    features::{clubs::points::Finish, runs::store::read_result},
    platform::{
        db::{Database, Statement, sql, sql_with_ids, sql_with_rows},
        error::{Error, Result},
    },
};

const CHAMPIONS_SHOWN: u32 = 24;

/// From `first` until before `end`, each with its run.
pub async fn finishes(
    db: &Database,
    club: ClubId,
    games: &[String],
    (first, end): (Day, Day),
) -> Result<(Vec<Finish>, Vec<RunId>)> {
    let query = sql_with_ids!(
        concat!(
            "SELECT board, game, player_id, rank_key, run_id FROM club_members JOIN bests USING (player_id)
             WHERE club_id = $1 AND",
            is_in!(),
            "AND game"
        ), in "$2",
        "AND board", in "$3"
    );
    let days = (0..end.number() - first.number()).map(|days| first.plus(days).to_string());
    let query = query.bind(club).bind(games.to_vec()).bind(Vec::from_iter(days));
    let read = |(day, game, player, rank_key, run): (String, String, i64, i64, i64)| {
        let game = games.iter().position(|known| *known == game).unwrap_or(0);
        Ok((Finish { day: read_day(&day)?, game, player: PlayerId(player), rank_key }, RunId(run)))
    };
    db.all(query).await?.into_iter().map(read).collect()
}

pub async fn outcomes(
    db: &Database,
    runs: impl Iterator<Item = RunId>,
) -> Result<HashMap<RunId, Outcome>> {
    let query =
        sql_with_ids!("SELECT id, result FROM runs WHERE result IS NOT NULL AND id", in "$1");
    let rows: Vec<(i64, String)> =
        db.all(query.bind(Vec::from_iter(runs.map(|run| run.0)))).await?;
    rows.into_iter().map(|(run, result)| Ok((RunId(run), read_result(&result)?.outcome))).collect()
}

pub async fn head_to_head(
    db: &Database,
    player: PlayerId,
    other: PlayerId,
) -> Result<Vec<HeadToHead>> {
    let query = sql("SELECT game, count(*) FILTER (WHERE ours.rank_key < theirs.rank_key),
             count(*) FILTER (WHERE ours.rank_key = theirs.rank_key),
             count(*) FILTER (WHERE ours.rank_key > theirs.rank_key)
         FROM bests ours JOIN bests theirs USING (game, board)
         WHERE ours.player_id = $1 AND theirs.player_id = $2 AND board LIKE '____-__-__'
         GROUP BY game ORDER BY game");
    let read = |(game, won, tied, lost): (String, i64, i64, i64)| HeadToHead {
        game,
        won: won as u32,
        tied: tied as u32,
        lost: lost as u32,
    };
    Ok(db.all(query.bind(player).bind(other)).await?.into_iter().map(read).collect())
}

/// Those who have since left the club are left out.
pub async fn champions(db: &Database, club: ClubId) -> Result<Vec<Champion>> {
    let query = sql(concat!(
        "SELECT period, first_day, player_id, points,
             coalesce(name, (SELECT name FROM players WHERE id = player_id))
         FROM club_champions JOIN club_members USING (club_id, player_id) WHERE club_id = $1 AND",
        is_in!(),
        "ORDER BY first_day DESC, period, player_id LIMIT $2"
    ));
    let read = |(period, first_day, id, points, name): (String, String, i64, i64, String)| {
        Ok(Champion {
            period: period.parse().map_err(|cause| Error::unreadable("period", cause))?,
            first_day: read_day(&first_day)?,
            player: Player { id: PlayerId(id), name },
            points: points as u32,
        })
    };
    db.all(query.bind(club).bind(CHAMPIONS_SHOWN)).await?.into_iter().map(read).collect()
}

pub fn add_champions(club: ClubId, champions: &[(Period, Day, PlayerId, u32)]) -> Statement {
    let add = sql_with_rows!(
        "INSERT INTO club_champions (club_id, period, first_day, player_id, points)
         SELECT $1, value ->> 0, value ->> 1, CAST(value ->> 2 AS BIGINT), CAST(value ->> 3 AS BIGINT)",
        from "$2",
        "WHERE TRUE ON CONFLICT DO NOTHING"
    );
    add.bind(club).bind_rows(champions.iter().map(|champion| json!(champion)))
}

pub fn note_crowned(club: ClubId, until: Day) -> Statement {
    sql("UPDATE clubs SET crowned_until = $2 WHERE id = $1").bind(club).bind(until)
}

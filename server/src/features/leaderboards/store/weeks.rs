//! What a week's table is scored from, and its rows, which are kept in `bests`.

use std::collections::HashMap;

use parlor_shared::{
    day::Day,
    game::RankKey,
    protocol::{LeaderboardName, PlayerId, RunId},
};
use serde_json::json;

use super::{
    bests::bind_key,
    outbox::{self, Changed},
    ranking_state,
};
use crate::{
    features::leaderboards::{key::LeaderboardKey, live::RankingWrite},
    platform::{
        db::{Database, sql, sql_with_ids, sql_with_rows},
        error::{Error, Result},
    },
};

/// A row of `bests`: on one of the week's days, or the week's own.
pub struct WeekRow {
    pub player: PlayerId,
    pub leaderboard: LeaderboardName,
    pub rank_key: u64,
    pub run: RunId,
}

/// The leaders of each day of the week, as they were last scored.
pub async fn day_leaders(
    db: &Database,
    key: &LeaderboardKey,
    monday: Day,
) -> Result<HashMap<Day, Vec<PlayerId>>> {
    let query = sql("SELECT day, players FROM day_leaders
         WHERE league = $1 AND game = $2 AND day BETWEEN $3 AND $4");
    let query = query.bind(key.population).bind(&*key.game).bind(monday).bind(monday.plus(6));
    let read = |(day, players): (String, String)| {
        let read = day.parse().ok().zip(serde_json::from_str(&players).ok());
        read.ok_or_else(|| Error::unreadable("list of leaders", day))
    };
    db.all(query).await?.into_iter().map(read).collect()
}

pub async fn week_rows(
    db: &Database,
    game: &str,
    monday: Day,
    players: impl Iterator<Item = PlayerId>,
) -> Result<Vec<WeekRow>> {
    let query = sql_with_ids!(
        "SELECT player_id, board, rank_key, run_id FROM bests
         WHERE game = $1 AND board IN ($2, $3, $4, $5, $6, $7, $8, $9) AND player_id",
        in "$10"
    );
    let query = query.bind(game).bind(LeaderboardName::Week(monday).to_string());
    let query = (0..7).fold(query, |query, days| query.bind(monday.plus(days)));
    let read = |(player, leaderboard, rank_key, run): (i64, String, i64, i64)| WeekRow {
        player: PlayerId(player),
        leaderboard: LeaderboardName::parse(&leaderboard),
        rank_key: rank_key.unsigned_abs(),
        run: RunId(run),
    };
    Ok(db.all(query.bind_ids(players)).await?.into_iter().map(read).collect())
}

/// Commits a day's leaders with the changes that they make to the week; `None` removes a row.
pub async fn keep_week(
    db: &Database,
    write: &RankingWrite,
    (day, leaders): (&LeaderboardKey, &[PlayerId]),
    week: &LeaderboardKey,
    changes: &[(PlayerId, Option<(RankKey, RunId)>)],
) -> Result<()> {
    let keep = sql("INSERT INTO day_leaders (league, game, day, players)
         VALUES ($1, $2, $3, $4) ON CONFLICT (league, game, day) DO UPDATE SET players = $4");
    let set = sql_with_rows!(
        "INSERT INTO bests (league, game, board, player_id, rank_key, run_id)
         SELECT $1, $2, $3, CAST(value ->> 0 AS BIGINT), CAST(value ->> 1 AS BIGINT),
             CAST(value ->> 2 AS BIGINT)",
        from "$4",
        "WHERE TRUE ON CONFLICT (player_id, game, board)
         DO UPDATE SET rank_key = excluded.rank_key, run_id = excluded.run_id"
    );
    let remove = sql_with_ids!(
        "DELETE FROM bests WHERE game = $1 AND board = $2 AND player_id",
        in "$3"
    );
    let scored = changes
        .iter()
        .filter_map(|(player, row)| row.map(|(key, run)| json!([player, key.get(), run])));
    let removed = changes.iter().filter(|(_, row)| row.is_none()).map(|(player, _)| *player);
    let changed: Vec<Changed> = changes
        .iter()
        .map(|(player, _)| {
            (week.population.name().into(), week.game.clone(), week.name.clone(), player.0)
        })
        .collect();
    db.execute_all(vec![
        ranking_state::fail_unless_latest(write),
        bind_key(keep, day).bind(json!(leaders).to_string()),
        bind_key(set, week).bind_rows(scored),
        remove.bind(&*week.game).bind(&*week.name).bind_ids(removed),
        outbox::announcement(&changed),
    ])
    .await
}

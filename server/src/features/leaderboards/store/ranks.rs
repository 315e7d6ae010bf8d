//! Reading the leaderboards in SQL. Equal keys are ordered by player id, as in the live rankings.

use std::collections::HashMap;

use parlor_shared::{
    game::Outcome,
    protocol::{Player, PlayerId, RunId},
};

use super::bests::bind_key;
use crate::{
    features::{leaderboards::key::LeaderboardKey, runs::store::read_result},
    platform::{
        db::{Database, sql, sql_with_ids},
        error::Result,
    },
};

#[derive(Clone)]
pub struct LeaderboardRow {
    pub player: Player,
    pub run: RunId,
    pub rank_key: u64,
    pub outcome: Outcome,
}

/// The names and results behind some rows of a leaderboard.
pub async fn leaderboard_rows(
    db: &Database,
    key: &LeaderboardKey,
    players: impl Iterator<Item = PlayerId>,
) -> Result<HashMap<PlayerId, LeaderboardRow>> {
    let query = sql_with_ids!(
        "SELECT player_id, (SELECT name FROM players WHERE id = bests.player_id), run_id, rank_key,
             (SELECT result FROM runs WHERE id = run_id)
         FROM bests WHERE game = $1 AND board = $2 AND player_id",
        in "$3"
    );
    let read = |(id, name, run, rank_key, result): (i64, String, i64, i64, String)| {
        let player = Player { id: PlayerId(id), name };
        let outcome = read_result(&result)?.outcome;
        let rank_key = rank_key.unsigned_abs();
        Ok((player.id, LeaderboardRow { player, run: RunId(run), rank_key, outcome }))
    };
    let query = query.bind(&*key.game).bind(&*key.name).bind_ids(players);
    db.all(query).await?.into_iter().map(read).collect()
}

/// The next rows of a leaderboard, in order.
pub async fn rank_keys(
    db: &Database,
    key: &LeaderboardKey,
    (after_key, after_player): (u64, PlayerId),
    limit: u32,
) -> Result<Vec<(u64, PlayerId)>> {
    let query = sql("SELECT rank_key, player_id FROM bests
         WHERE league = $1 AND game = $2 AND board = $3 AND (rank_key, player_id) > ($4, $5)
         ORDER BY rank_key, player_id LIMIT $6");
    let query = bind_key(query, key).bind(after_key as i64).bind(after_player).bind(limit);
    let rows: Vec<(i64, i64)> = db.all(query).await?;
    Ok(rows.into_iter().map(|(key, player)| (key.unsigned_abs(), PlayerId(player))).collect())
}

pub async fn ranked_players(
    db: &Database,
    key: &LeaderboardKey,
    offset: u64,
    limit: u64,
) -> Result<Vec<PlayerId>> {
    let query = sql("SELECT player_id FROM bests WHERE league = $1 AND game = $2 AND board = $3
         ORDER BY rank_key, player_id LIMIT $5 OFFSET $4");
    db.player_ids(bind_key(query, key).bind(offset as i64).bind(limit as i64)).await
}

/// The board's length, and how many are ahead of the player if they are on it. It reads the
/// whole board, so it is only for when the live rankings are down.
pub async fn count_ranks(
    db: &Database,
    key: &LeaderboardKey,
    player: Option<PlayerId>,
) -> Result<(u64, Option<u64>)> {
    let query = sql("SELECT count(*), max(own.rank_key),
             count(*) FILTER (WHERE (bests.rank_key, bests.player_id) < (own.rank_key, $4))
         FROM bests LEFT JOIN bests own ON own.player_id = $4 AND own.game = $2 AND own.board = $3
         WHERE bests.league = $1 AND bests.game = $2 AND bests.board = $3");
    let query = bind_key(query, key).bind(player.map(|player| player.0));
    let (total, own, ahead): (i64, Option<i64>, i64) =
        db.optional(query).await?.unwrap_or_default();
    Ok((total.unsigned_abs(), own.map(|_| ahead.unsigned_abs())))
}

/// For each of these players, they and their friends in order.
pub async fn ranked_among_friends(
    db: &Database,
    key: &LeaderboardKey,
    players: impl Iterator<Item = PlayerId>,
) -> Result<HashMap<PlayerId, Vec<PlayerId>>> {
    let query = sql_with_ids!(
        "SELECT viewer, other,
             (SELECT rank_key FROM bests WHERE player_id = other AND game = $1 AND board = $2)
         FROM (SELECT player_id AS viewer, other_id AS other FROM ties
             WHERE kind = 'friend' AND player_id", in "$3",
        "UNION ALL SELECT id, id FROM players WHERE id", in "$3";
        ") AS pairs ORDER BY 3, 2"
    );
    let query = query.bind(&*key.game).bind(&*key.name).bind_ids(players);
    let rows: Vec<(i64, i64, Option<i64>)> = db.all(query).await?;
    let mut orders = HashMap::<_, Vec<_>>::new();
    for (viewer, other, _) in rows.into_iter().filter(|(.., rank_key)| rank_key.is_some()) {
        orders.entry(PlayerId(viewer)).or_default().push(PlayerId(other));
    }
    Ok(orders)
}

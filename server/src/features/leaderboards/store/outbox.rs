//! Rows of `bests` that have yet to reach the live rankings, and the lock of those who apply them.

use parlor_shared::protocol::PlayerId;

use crate::{
    features::leaderboards::key::LeaderboardKey,
    platform::{
        db::{AdvisoryLock, Connection, Database, Statement, sql, sql_with_ids, sql_with_rows},
        error::Result,
        population::Population,
    },
};

/// Any number that no other user of the database locks.
const RANKINGS_ADVISORY_LOCK: i64 = 0x7061_726c_6f72;

/// A row of `bests` as it is now; no key means that it is gone.
pub struct OutboxRow {
    pub id: i64,
    pub leaderboard: LeaderboardKey,
    pub player: PlayerId,
    pub rank_key: Option<u64>,
}

/// The population, game, leaderboard and player of a row of `bests`.
pub type Changed = (String, String, String, i64);

pub fn announcement(changed: &[Changed]) -> Statement {
    let insert = sql_with_rows!(
        "INSERT INTO outbox (league, game, board, player_id)
         SELECT value ->> 0, value ->> 1, value ->> 2, CAST(value ->> 3 AS BIGINT)",
        from "$1",
        ""
    );
    insert.bind_rows(changed.iter().map(|row| serde_json::json!(row)))
}

pub async fn announce(connection: &mut Connection<'_>, changed: &[Changed]) -> Result<()> {
    if changed.is_empty() { Ok(()) } else { connection.execute(announcement(changed)).await }
}

pub async fn read_outbox(db: &Database, limit: u32) -> Result<Vec<OutboxRow>> {
    let query = sql("SELECT id, outbox.league, game, board, player_id, rank_key
         FROM outbox LEFT JOIN bests USING (player_id, game, board) ORDER BY id LIMIT $1");
    let rows: Vec<(i64, String, String, String, i64, Option<i64>)> =
        db.all(query.bind(limit)).await?;
    let rows = rows.into_iter().map(|(id, population, game, leaderboard, player, rank_key)| {
        let leaderboard =
            LeaderboardKey { population: Population::read(&population)?, game, name: leaderboard };
        Ok(OutboxRow {
            id,
            leaderboard,
            player: PlayerId(player),
            rank_key: rank_key.map(i64::unsigned_abs),
        })
    });
    rows.collect()
}

pub async fn count_outbox(db: &Database) -> Result<i64> {
    Ok(db.optional(sql("SELECT count(*) FROM outbox")).await?.map_or(0, |(count,)| count))
}

pub async fn clear_outbox(db: &Database, ids: Vec<i64>) -> Result<()> {
    let delete = sql_with_ids!("DELETE FROM outbox WHERE id", in "$1");
    db.execute(delete.bind(ids)).await
}

/// While it is held, no other node begins a write to the live rankings.
pub async fn lock_rankings(db: &Database) -> Result<Option<AdvisoryLock>> {
    db.lock(RANKINGS_ADVISORY_LOCK).await
}

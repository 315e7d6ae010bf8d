//! Personal bests, which are also the rows of the leaderboards, and their outbox.

use std::collections::HashMap;

use parlor_shared::{
    protocol::{Player, PlayerId, RunId, api::Best},
    run::{Outcome, RankKey},
};
use tokio::sync::MutexGuard;

use super::{
    Backend, Connection, Statement, Store, patiently,
    players::read_league,
    runs::read_result,
    sql::{sql, sql_with_ids},
};
use crate::{error::Result, league::BoardKey};

/// Any number that no other user of the database locks.
const RANKINGS_ADVISORY_LOCK: i64 = 0x7061_726c_6f72;

/// A row of `bests` as it is now; no key means that it is gone.
pub struct OutboxRow {
    pub id: i64,
    pub board: BoardKey,
    pub player: PlayerId,
    pub rank_key: Option<u64>,
}

/// While it is held, no other worker on any node writes to the live rankings.
pub struct RankingsLock<'a> {
    _among_nodes: Option<sqlx::PgTransaction<'static>>,
    _on_this_node: MutexGuard<'a, ()>,
}

fn on_board(statement: Statement, key: &BoardKey) -> Statement {
    statement.bind(key.league).bind(&*key.game).bind(&*key.board)
}

/// Keeps the run if it beats the player's best, and returns whether it did.
pub(super) async fn offer(
    db: &mut Connection<'_>,
    key: &BoardKey,
    player: PlayerId,
    run: RunId,
    rank_key: RankKey,
    is_public: bool,
) -> Result<bool> {
    let keep_better = sql("INSERT INTO bests (league, game, board, player_id, run_id, rank_key)
         VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (player_id, game, board)
         DO UPDATE SET run_id = $5, rank_key = $6 WHERE $6 < bests.rank_key RETURNING run_id");
    let keep_better = on_board(keep_better, key).bind(player).bind(run).bind(rank_key.get() as i64);
    let is_best = db.optional::<()>(keep_better).await?.is_some();
    if is_best && is_public {
        let announce =
            sql("INSERT INTO outbox (league, game, board, player_id) VALUES ($1, $2, $3, $4)");
        db.execute(on_board(announce, key).bind(player)).await?;
    }
    Ok(is_best)
}

impl Store {
    pub async fn has_best(&self, player: PlayerId, game: &str, board: &str) -> Result<bool> {
        let query =
            sql("SELECT run_id FROM bests WHERE player_id = $1 AND game = $2 AND board = $3");
        Ok(self.optional::<()>(query.bind(player).bind(game).bind(board)).await?.is_some())
    }

    /// The player's best in each mode, without the dailies.
    pub async fn bests(&self, player: PlayerId, game: &str) -> Result<Vec<Best>> {
        let query = sql("SELECT mode, result FROM bests JOIN runs ON runs.id = run_id
             WHERE bests.player_id = $1 AND bests.game = $2 AND day IS NULL ORDER BY mode");
        let read = |(mode, result): (String, String)| {
            Ok(Best { mode, outcome: read_result(&result)?.outcome })
        };
        self.all(query.bind(player).bind(game)).await?.into_iter().map(read).collect()
    }

    /// The names and results behind some rows of a leaderboard.
    pub async fn leaderboard_rows(
        &self,
        key: &BoardKey,
        players: impl Iterator<Item = PlayerId>,
    ) -> Result<HashMap<PlayerId, (Player, Outcome)>> {
        let query = sql_with_ids!(
            "SELECT players.id, name, result FROM bests
             JOIN players ON players.id = bests.player_id JOIN runs ON runs.id = run_id
             WHERE bests.game = $1 AND bests.board = $2 AND bests.player_id",
            in "$3"
        );
        let ids: Vec<_> = players.map(|player| player.0).collect();
        let read = |(id, name, result): (i64, String, String)| {
            let id = PlayerId(id);
            Ok((id, (Player { id, name }, read_result(&result)?.outcome)))
        };
        self.all(query.bind(&*key.game).bind(&*key.board).bind(ids))
            .await?
            .into_iter()
            .map(read)
            .collect()
    }

    pub async fn rank_keys(&self, key: &BoardKey) -> Result<Vec<(u64, PlayerId)>> {
        let query = sql(
            "SELECT rank_key, player_id FROM bests WHERE league = $1 AND game = $2 AND board = $3",
        );
        let rows: Vec<(i64, i64)> = self.all(on_board(query, key)).await?;
        Ok(rows.into_iter().map(|(key, player)| (key.unsigned_abs(), PlayerId(player))).collect())
    }

    pub async fn outbox(&self, limit: u32) -> Result<Vec<OutboxRow>> {
        let query = sql("SELECT id, outbox.league, game, board, player_id, rank_key
             FROM outbox LEFT JOIN bests USING (player_id, game, board) ORDER BY id LIMIT $1");
        let rows: Vec<(i64, String, String, String, i64, Option<i64>)> =
            self.all(query.bind(limit)).await?;
        let rows = rows.into_iter().map(|(id, league, game, board, player, rank_key)| {
            let board = BoardKey { league: read_league(&league)?, game, board };
            Ok(OutboxRow {
                id,
                board,
                player: PlayerId(player),
                rank_key: rank_key.map(i64::unsigned_abs),
            })
        });
        rows.collect()
    }

    pub async fn clear_outbox(&self, ids: Vec<i64>) -> Result<()> {
        let delete = sql_with_ids!("DELETE FROM outbox WHERE id", in "$1");
        self.write::<()>(delete.bind(ids)).await.map(drop)
    }

    pub async fn lock_rankings(&self) -> Result<RankingsLock<'_>> {
        patiently(async {
            // Queueing here first keeps waiters from holding all of the pool's connections.
            let on_this_node = self.rankings_lock.lock().await;
            let mut among_nodes = None;
            if let Backend::Postgres(pool) = &self.backend {
                let transaction = among_nodes.insert(pool.begin().await?);
                let lock =
                    sqlx::query("SELECT pg_advisory_xact_lock($1)").bind(RANKINGS_ADVISORY_LOCK);
                lock.execute(&mut **transaction).await?;
            }
            Ok(RankingsLock { _among_nodes: among_nodes, _on_this_node: on_this_node })
        })
        .await
    }
}

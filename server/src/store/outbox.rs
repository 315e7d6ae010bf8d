//! Rows of `bests` that have yet to reach the live rankings, and the lock of those who apply them.

use parlor_shared::protocol::PlayerId;
use tokio::sync::MutexGuard;

use super::{
    Backend, Statement, Store,
    bests::on_board,
    patiently,
    players::read_league,
    postgres::Loan,
    sql::{sql, sql_with_ids},
};
use crate::{error::Result, league::BoardKey};

/// Any number that no other user of the database locks.
const RANKINGS_ADVISORY_LOCK: i64 = 0x7061_726c_6f72;
/// The lock's transaction is idle for a whole round, which may take longer than others get.
const BEGIN_HOLDING: &str = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '10s'";

/// A row of `bests` as it is now; no key means that it is gone.
pub struct OutboxRow {
    pub id: i64,
    pub board: BoardKey,
    pub player: PlayerId,
    pub rank_key: Option<u64>,
}

/// While it is held, no other worker on any node writes to the live rankings.
pub struct RankingsLock<'a> {
    _among_nodes: Option<Loan>,
    _on_this_node: MutexGuard<'a, ()>,
}

pub(super) fn announce(key: &BoardKey, player: PlayerId) -> Statement {
    let insert = sql("INSERT INTO outbox (league, game, board, player_id) VALUES ($1, $2, $3, $4)");
    on_board(insert, key).bind(player)
}

/// A setting cannot be null, so this fails its transaction once a later turn has been taken.
pub(super) fn fail_unless_in(turn: &str) -> Statement {
    sql("UPDATE settings SET value = CASE WHEN value = $1 THEN value END WHERE name = 'turn'")
        .bind(turn)
}

impl Store {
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
        self.execute(delete.bind(ids)).await
    }

    /// SQLite has one node, whose lock is enough.
    pub async fn take_turn_at_rankings(&self, turn: &str) -> Result<()> {
        let take = sql("INSERT INTO settings (name, value) VALUES ('turn', $1)
             ON CONFLICT (name) DO UPDATE SET value = $1");
        match self.backend {
            Backend::Postgres(_) => self.execute(take.bind(turn)).await,
            Backend::Sqlite(_) => Ok(()),
        }
    }

    pub async fn lock_rankings(&self) -> Result<RankingsLock<'_>> {
        patiently(async {
            // Queueing here first keeps waiters from holding all of the pool's connections.
            let on_this_node = self.rankings_lock.lock().await;
            let mut among_nodes = None;
            if let Backend::Postgres(pool) = &self.backend {
                let loan = among_nodes.insert(pool.borrow().await?);
                loan.hold(BEGIN_HOLDING).await?;
                let lock =
                    sqlx::query("SELECT pg_advisory_xact_lock($1)").bind(RANKINGS_ADVISORY_LOCK);
                lock.execute(loan.connection()).await?;
            }
            Ok(RankingsLock { _among_nodes: among_nodes, _on_this_node: on_this_node })
        })
        .await
    }
}

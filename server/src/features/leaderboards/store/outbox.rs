//! Rows of `bests` that have yet to reach the live rankings, and the lock of those who apply them.

use parlor_shared::protocol::PlayerId;

use crate::{
    features::players::store::read_league,
    platform::{
        db::{
            Backend, Connection, Loan, Priority, Statement, Store, sql, sql_with_ids, sql_with_rows,
        },
        error::Result,
        population::BoardKey,
    },
};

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

/// While it is held, no other node begins a write to the live rankings.
pub struct RankingsLock {
    _transaction: Loan,
}

/// The league, game, board and player of a row of `bests`.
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

pub async fn announce(db: &mut Connection<'_>, changed: &[Changed]) -> Result<()> {
    if changed.is_empty() { Ok(()) } else { db.execute(announcement(changed)).await }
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

    /// `None` on SQLite, which has one node.
    pub async fn lock_rankings(&self) -> Result<Option<RankingsLock>> {
        let Backend::Postgres(pool) = &self.backend else { return Ok(None) };
        self.patiently(async {
            let mut loan = pool.borrow(Priority::Normal).await?;
            loan.hold(BEGIN_HOLDING).await?;
            let lock = sqlx::query("SELECT pg_advisory_xact_lock($1)").bind(RANKINGS_ADVISORY_LOCK);
            lock.execute(loan.connection()).await?;
            Ok(Some(RankingsLock { _transaction: loan }))
        })
        .await
    }
}

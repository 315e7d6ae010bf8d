//! Coins. A balance changes only together with a ledger row, and a reason has only one row.

mod prizes;

use std::collections::HashMap;

use parlor_shared::{
    day::Timestamp,
    protocol::{ErrorCode, PlayerId, RunId},
};

pub use self::prizes::{Prize, pay};
use crate::platform::{
    db::{Connection, Database, sql, sql_with_ids},
    error::{Error, Result},
};

/// One use of a tool, bought in a run. It is paid for once, however often it is handed in.
pub struct Purchase {
    pub run: RunId,
    /// Among the run's purchases, from 1.
    pub number: u32,
    pub price: u32,
}

impl Purchase {
    /// Returns whether the ledger lacked it.
    async fn enter(
        &self,
        connection: &mut Connection<'_>,
        player: PlayerId,
        now: Timestamp,
    ) -> Result<bool> {
        let enter = sql("INSERT INTO ledger (player_id, reason, coins, created_at)
             VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING coins");
        let reason = format!("purchase {} in run {}", self.number, self.run);
        let enter = enter.bind(player).bind(reason).bind(-i64::from(self.price)).bind(now);
        Ok(connection.optional::<()>(enter).await?.is_some())
    }
}

pub async fn balance(db: &Database, player: PlayerId) -> Result<u64> {
    Ok(balances(db, vec![player]).await?.remove(&player).unwrap_or(0))
}

pub async fn balances(db: &Database, players: Vec<PlayerId>) -> Result<HashMap<PlayerId, u64>> {
    let query =
        sql_with_ids!("SELECT id, coins - coins_spent_offline FROM players WHERE id", in "$1");
    let rows: Vec<(i64, i64)> = db.all(query.bind_ids(players)).await?;
    Ok(rows.into_iter().map(|(id, coins)| (PlayerId(id), coins.max(0).unsigned_abs())).collect())
}

/// Each reason with its coins and its time, oldest first.
pub async fn read_ledger(db: &Database, player: PlayerId) -> Result<Vec<(String, i64, Timestamp)>> {
    let query = sql("SELECT reason, coins, created_at FROM ledger WHERE player_id = $1
         ORDER BY created_at, reason");
    db.all(query.bind(player)).await
}

/// Whether it is paid for, now or earlier; false if the player has too few coins.
pub async fn spend(
    db: &Database,
    player: PlayerId,
    purchase: Purchase,
    now: Timestamp,
) -> Result<bool> {
    let debit = sql("UPDATE players SET coins = coins - $2
         WHERE id = $1 AND coins - coins_spent_offline >= $2 RETURNING id");
    let debit = debit.bind(player).bind(purchase.price);
    let spent = db.transact(move |mut connection| {
        Box::pin(async move {
            if purchase.enter(&mut connection, player, now).await?
                && connection.optional::<()>(debit).await?.is_none()
            {
                return Err(Error::denied(ErrorCode::Forbidden, "too few coins"));
            }
            Ok(())
        })
    });
    match spent.await {
        Err(Error::Denied(_)) => Ok(false),
        spent => spent.map(|()| true),
    }
}

/// For a tool that has been used already. If two devices spent the same coins, later prizes pay the debt.
pub async fn charge(
    connection: &mut Connection<'_>,
    player: PlayerId,
    purchase: &Purchase,
    now: Timestamp,
) -> Result<()> {
    if purchase.enter(connection, player, now).await? {
        let debit =
            sql("UPDATE players SET coins_spent_offline = coins_spent_offline + $2 WHERE id = $1");
        connection.execute(debit.bind(player).bind(purchase.price)).await?;
    }
    Ok(())
}

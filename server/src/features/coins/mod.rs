//! Coins. A balance changes only together with a ledger row, and a reason has only one row.

mod prizes;

use std::collections::HashMap;

use parlor_shared::{day::Timestamp, protocol::PlayerId};

pub use self::prizes::{Prize, pay};
use crate::platform::{
    db::{Connection, Database, sql, sql_with_ids},
    error::{Error, Result},
};

/// Moves coins unless `reason` has done so before, and returns whether it did.
async fn record(
    connection: &mut Connection<'_>,
    player: PlayerId,
    reason: String,
    coins: i64,
    now: Timestamp,
) -> Result<bool> {
    let enter = sql("INSERT INTO ledger (player_id, reason, coins, created_at)
         VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING coins");
    let entered =
        connection.optional::<()>(enter.bind(player).bind(reason).bind(coins).bind(now)).await?;
    if entered.is_some() {
        let update = sql("UPDATE players SET coins = coins + $2 WHERE id = $1");
        connection.execute(update.bind(player).bind(coins)).await?;
    }
    Ok(entered.is_some())
}

pub async fn balance(db: &Database, player: PlayerId) -> Result<u64> {
    Ok(balances(db, vec![player]).await?.remove(&player).unwrap_or(0))
}

pub async fn balances(db: &Database, players: Vec<PlayerId>) -> Result<HashMap<PlayerId, u64>> {
    let query = sql_with_ids!("SELECT id, coins FROM players WHERE id", in "$1");
    let rows: Vec<(i64, i64)> = db.all(query.bind_ids(players)).await?;
    Ok(rows.into_iter().map(|(id, coins)| (PlayerId(id), coins.unsigned_abs())).collect())
}

/// Each reason with its coins and its time, oldest first.
pub async fn read_ledger(db: &Database, player: PlayerId) -> Result<Vec<(String, i64, Timestamp)>> {
    let query = sql("SELECT reason, coins, created_at FROM ledger WHERE player_id = $1
         ORDER BY created_at, reason");
    db.all(query.bind(player)).await
}

/// Whether `reason` is paid for, now or earlier; false if the player has too few coins.
pub async fn spend(
    db: &Database,
    player: PlayerId,
    reason: String,
    price: u32,
    now: Timestamp,
) -> Result<bool> {
    let debit = -i64::from(price);
    let spent = db
        .transact(move |mut connection| {
            Box::pin(async move { record(&mut connection, player, reason, debit, now).await })
        })
        .await;
    match spent {
        // The table's check is what keeps a balance from going below zero.
        Err(Error::Database(sqlx::Error::Database(error))) if error.is_check_violation() => {
            Ok(false)
        }
        spent => spent.map(|_| true),
    }
}

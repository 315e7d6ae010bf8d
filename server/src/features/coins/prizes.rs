//! Pays the coins that results have won.

use std::collections::{BTreeMap, HashMap, HashSet};

use parlor_shared::{
    day::Timestamp,
    protocol::{PlayerId, RunId},
};
use serde_json::json;

use crate::platform::{
    db::{Connection, sql_with_rows},
    error::Result,
};

/// Coins that are paid unless the ledger has this reason already.
pub struct Prize {
    pub run: RunId,
    pub player: PlayerId,
    pub reason: String,
    pub coins: u32,
    pub at: Timestamp,
}

/// Returns the coins that each run has paid.
pub async fn pay(connection: &mut Connection<'_>, prizes: &[Prize]) -> Result<HashMap<RunId, u32>> {
    let mut paid = HashMap::new();
    if prizes.is_empty() {
        return Ok(paid);
    }
    let enter = sql_with_rows!(
        "INSERT INTO ledger (player_id, reason, coins, created_at)
         SELECT CAST(value ->> 0 AS BIGINT), value ->> 1, CAST(value ->> 2 AS BIGINT),
             CAST(value ->> 3 AS BIGINT)",
        from "$1",
        "WHERE TRUE ON CONFLICT DO NOTHING RETURNING player_id, reason, coins"
    );
    let rows = prizes.iter().map(|it| json!([it.player, it.reason, it.coins, it.at]));
    let mut entered: HashSet<(i64, String, i64)> =
        connection.all(enter.bind_rows(rows)).await?.into_iter().collect();
    let mut totals = BTreeMap::<PlayerId, u32>::new();
    for Prize { run, player, reason, coins, .. } in prizes {
        if entered.remove(&(player.0, reason.clone(), i64::from(*coins))) {
            paid.insert(*run, *coins);
            *totals.entry(*player).or_default() += coins;
        }
    }
    let credit = sql_with_rows!(
        "UPDATE players SET coins = coins + CAST(value ->> 1 AS BIGINT)",
        from "$1",
        "WHERE players.id = CAST(value ->> 0 AS BIGINT) AND players.id",
        in "$2"
    );
    let credit = credit.bind_rows(totals.iter().map(|total| json!(total)));
    connection.execute(credit.bind_ids(totals.into_keys())).await?;
    Ok(paid)
}

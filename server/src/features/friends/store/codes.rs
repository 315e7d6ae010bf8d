//! The codes by which players ask to be friends.

use std::collections::HashMap;

use parlor_shared::protocol::PlayerId;
use serde_json::json;

use crate::{
    features::players::{Account, store::with_account_columns},
    platform::{
        codes,
        db::{Database, sql, sql_with_ids, sql_with_rows},
        error::Result,
    },
};

pub async fn player_with_friend_code(db: &Database, code: &str) -> Result<Option<Account>> {
    let query = with_account_columns!("SELECT", "FROM players WHERE friend_code = $1");
    db.optional(query.bind(code)).await
}

/// The players' friend codes. One who has none yet is given one.
pub async fn friend_codes(
    db: &Database,
    players: &[PlayerId],
) -> Result<HashMap<PlayerId, String>> {
    let read = async || -> Result<Vec<(i64, Option<String>)>> {
        let query = sql_with_ids!("SELECT id, friend_code FROM players WHERE id", in "$1");
        db.all(query.bind_ids(players.iter().copied())).await
    };
    let mut rows = read().await?;
    let lacking: Vec<_> =
        rows.iter().filter(|(_, code)| code.is_none()).map(|&(id, _)| id).collect();
    if !lacking.is_empty() {
        let give = sql_with_rows!(
            "UPDATE players SET friend_code = coalesce(friend_code, value ->> 1)",
            from "$1",
            "WHERE players.id = CAST(value ->> 0 AS BIGINT) AND players.id",
            in "$2"
        );
        let fresh = lacking.iter().map(|id| json!([id, codes::generate(codes::SHORT)]));
        db.execute(give.bind_rows(fresh).bind(lacking)).await?;
        rows = read().await?;
    }
    Ok(rows.into_iter().filter_map(|(id, code)| Some((PlayerId(id), code?))).collect())
}

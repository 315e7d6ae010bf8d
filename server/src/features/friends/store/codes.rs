//! The codes by which players ask to be friends.

use parlor_shared::protocol::PlayerId;

use crate::{
    features::players::{
        Account,
        store::{no_player, with_account_columns},
    },
    platform::{
        db::{Database, sql},
        error::Result,
    },
};

pub async fn player_with_friend_code(db: &Database, code: &str) -> Result<Option<Account>> {
    let query = with_account_columns!("SELECT", "FROM players WHERE friend_code = $1");
    db.optional(query.bind(code)).await
}

/// The player's friend code, which becomes `fresh` if they have none yet.
pub async fn friend_code(db: &Database, player: PlayerId, fresh: String) -> Result<String> {
    let query = sql("SELECT friend_code FROM players WHERE id = $1").bind(player);
    if let Some((Some(code),)) = db.optional(query).await? {
        return Ok(code);
    }
    let give = sql("UPDATE players SET friend_code = coalesce(friend_code, $2)
         WHERE id = $1 RETURNING friend_code");
    let (code,) = db.write(give.bind(player).bind(fresh)).await?.ok_or_else(no_player)?;
    Ok(code)
}

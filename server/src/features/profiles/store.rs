//! Changes to what others see of a player.

use parlor_shared::protocol::{Audience, ErrorCode, PlayerId};

use crate::{
    features::players::{
        Account,
        store::{no_player, with_account_columns},
    },
    platform::{
        db::{Database, Statement, sql},
        error::{Error, Result},
    },
};

pub async fn rename_player(db: &Database, player: PlayerId, name: String) -> Result<Account> {
    let update = with_account_columns!(
        "UPDATE players SET name = $2 WHERE id = $1 AND replaced_name IS NULL RETURNING",
        ""
    );
    let locked = || Error::denied(ErrorCode::LockedName, "a moderator has locked this name");
    db.write(update.bind(player).bind(name)).await?.ok_or_else(locked)
}

pub async fn set_audience(db: &Database, player: PlayerId, audience: Audience) -> Result<Account> {
    let update =
        with_account_columns!("UPDATE players SET audience = $2 WHERE id = $1 RETURNING", "");
    update_account(db, update.bind(player).bind(<&str>::from(audience))).await
}

pub async fn set_watch_code(db: &Database, player: PlayerId, code: String) -> Result<Account> {
    let update =
        with_account_columns!("UPDATE players SET watch_code = $2 WHERE id = $1 RETURNING", "");
    update_account(db, update.bind(player).bind(code)).await
}

async fn update_account(db: &Database, update: Statement) -> Result<Account> {
    db.write(update).await?.ok_or_else(no_player)
}

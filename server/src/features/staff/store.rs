//! Roles, and the links that make an owner.

use parlor_shared::{
    day::Timestamp,
    protocol::{PlayerId, Role},
};

use crate::{
    features::players::{Account, store::with_account_columns},
    platform::{
        db::{Connection, Database, Statement, sql},
        error::{Error, Result},
    },
};

pub fn no_link() -> Error {
    Error::not_found("owner's link; it may be used or expired, and `parlor admin owner` makes one")
}

pub async fn has_owner(db: &Database) -> Result<bool> {
    let query = sql("SELECT 1 FROM players WHERE role = 'owner' AND banned_at IS NULL");
    Ok(db.optional::<()>(query).await?.is_some())
}

pub async fn add_link(
    db: &Database,
    hash: [u8; 32],
    (now, expires_at): (Timestamp, Timestamp),
    entry: Option<Statement>,
) -> Result<()> {
    let sweep = sql("DELETE FROM owner_links WHERE expires_at <= $1").bind(now);
    let add = sql("INSERT INTO owner_links (hash, expires_at) VALUES ($1, $2)");
    let add = add.bind(hash.to_vec()).bind(expires_at);
    db.execute_all([sweep, add].into_iter().chain(entry).collect()).await
}

pub fn find_link(hash: [u8; 32], now: Timestamp) -> Statement {
    sql("SELECT 1 FROM owner_links WHERE hash = $1 AND expires_at > $2")
        .bind(hash.to_vec())
        .bind(now)
}

/// Every other link ends too, such as those that earlier starts have printed.
pub async fn use_link(
    db: &Database,
    hash: [u8; 32],
    player: PlayerId,
    now: Timestamp,
    entry: Statement,
) -> Result<Account> {
    let use_up = sql("DELETE FROM owner_links RETURNING hash = $1 AND expires_at > $2");
    db.transact(move |mut connection| {
        Box::pin(async move {
            let links: Vec<(bool,)> = connection.all(use_up.bind(hash.to_vec()).bind(now)).await?;
            if !links.contains(&(true,)) {
                return Err(no_link());
            }
            give_role(&mut connection, player, Some(Role::Owner), entry).await
        })
    })
    .await
}

pub async fn set_role(
    db: &Database,
    player: PlayerId,
    role: Option<Role>,
    entry: Statement,
) -> Result<Account> {
    db.transact(move |mut connection| {
        Box::pin(async move { give_role(&mut connection, player, role, entry).await })
    })
    .await
}

async fn give_role(
    connection: &mut Connection<'_>,
    player: PlayerId,
    role: Option<Role>,
    entry: Statement,
) -> Result<Account> {
    let update = with_account_columns!(
        "UPDATE players SET role = $2 WHERE id = $1 AND league = 'people' AND banned_at IS NULL
         RETURNING",
        ""
    );
    let update = update.bind(player).bind(role.map(|role| <&str>::from(role).to_owned()));
    let account = connection.optional(update).await?;
    connection.execute(entry).await?;
    account.ok_or_else(|| Error::not_found("player who is not banned"))
}

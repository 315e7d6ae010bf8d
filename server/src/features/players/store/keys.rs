//! The codes that bring a player to a new device.

use parlor_shared::{day::Timestamp, protocol::PlayerId};

use super::{
    devices::{self, NewToken},
    find_player, lock_player,
};
use crate::{
    features::players::account::{Account, DeviceId},
    platform::{
        db::{Database, Statement, sql},
        error::{Error, Result},
    },
};

/// Recovery codes that were shown, and that the player has not said they have saved.
const MAX_UNCONFIRMED_CODES: u32 = 20;

/// Replaces the player's pairing code if it expires, and else their recovery code.
fn set_key(player: &Account, hash: [u8; 32], expires_at: Option<Timestamp>) -> Statement {
    let kind = if expires_at.is_some() { "pairing" } else { "recovery" };
    let maker = player.device.map(|device| device.bytes().to_vec());
    sql("INSERT INTO keys (player_id, kind, hash, expires_at, made_by) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (player_id, kind) DO UPDATE SET hash = $3, expires_at = $4, made_by = $5")
    .bind(player.id)
    .bind(kind)
    .bind(hash.to_vec())
    .bind(expires_at)
    .bind(maker.unwrap_or_default())
}

fn find_key(hash: [u8; 32], now: Timestamp) -> Statement {
    sql("SELECT player_id, made_by FROM keys WHERE hash = $1 AND kind = 'recovery'
         UNION ALL SELECT player_id, made_by FROM keys WHERE hash = $1 AND expires_at > $2
         UNION ALL SELECT player_id, NULL FROM unconfirmed_keys WHERE hash = $1")
    .bind(hash.to_vec())
    .bind(now)
}

/// The player, and the device that made the code.
type KeyRow = (i64, Option<Vec<u8>>);

fn unknown_key() -> Error {
    Error::not_found("code; it may be mistyped, used, replaced or expired")
}

pub async fn set_pairing_key(
    db: &Database,
    player: &Account,
    hash: [u8; 32],
    expires_at: Timestamp,
) -> Result<()> {
    db.execute(set_key(player, hash, Some(expires_at))).await
}

/// Every other recovery code of the player's stops working.
pub async fn set_recovery_key(db: &Database, player: &Account, hash: [u8; 32]) -> Result<()> {
    let drop_others = sql("DELETE FROM unconfirmed_keys WHERE player_id = $1").bind(player.id);
    db.execute_all(vec![set_key(player, hash, None), drop_others]).await
}

pub async fn add_unconfirmed_key(
    db: &Database,
    player: PlayerId,
    hash: [u8; 32],
    now: Timestamp,
) -> Result<()> {
    let trim = sql("DELETE FROM unconfirmed_keys WHERE player_id = $1 AND hash NOT IN
         (SELECT hash FROM unconfirmed_keys WHERE player_id = $1
          ORDER BY created_at DESC LIMIT $2)");
    let trim = trim.bind(player).bind(MAX_UNCONFIRMED_CODES - 1);
    let add = sql("INSERT INTO unconfirmed_keys (player_id, hash, created_at) VALUES ($1, $2, $3)");
    db.execute_all(vec![trim, add.bind(player).bind(hash.to_vec()).bind(now)]).await
}

/// Makes one of the player's recovery codes their only one.
pub async fn confirm_recovery_key(db: &Database, player: &Account, hash: [u8; 32]) -> Result<()> {
    let query = sql("SELECT player_id FROM unconfirmed_keys WHERE player_id = $1 AND hash = $2
         UNION ALL SELECT player_id FROM keys
         WHERE player_id = $1 AND hash = $2 AND kind = 'recovery'");
    let found = db.optional::<()>(query.bind(player.id).bind(hash.to_vec())).await?;
    found.ok_or_else(unknown_key)?;
    set_recovery_key(db, player, hash).await
}

pub async fn has_recovery_code(db: &Database, player: PlayerId) -> Result<bool> {
    let query = sql("SELECT kind FROM keys WHERE player_id = $1 AND kind = 'recovery'");
    Ok(db.optional::<()>(query.bind(player)).await?.is_some())
}

pub async fn player_with_key(db: &Database, hash: [u8; 32], now: Timestamp) -> Result<Account> {
    let (id, _): KeyRow = db.optional(find_key(hash, now)).await?.ok_or_else(unknown_key)?;
    find_player(db, PlayerId(id)).await?.ok_or_else(unknown_key)
}

/// Gives the key's player one more token. Returns the devices that had to make room for it.
pub async fn redeem_key(
    db: &Database,
    player: PlayerId,
    hash: [u8; 32],
    token: NewToken,
    now: Timestamp,
) -> Result<Vec<DeviceId>> {
    let use_up = sql("DELETE FROM keys WHERE hash = $1 AND kind = 'pairing'");
    db.transact(move |mut connection| {
        Box::pin(async move {
            lock_player(&mut connection, player).await?;
            let key: Option<KeyRow> = connection.optional(find_key(hash, now)).await?;
            let (_, maker) = key.ok_or_else(unknown_key)?;
            connection.execute(use_up.bind(hash.to_vec())).await?;
            let signed_out = devices::make_room(&mut connection, player, maker, now).await?;
            connection.execute(token.insert(player, now, devices::NEVER_USED)).await?;
            Ok(signed_out)
        })
    })
    .await
}

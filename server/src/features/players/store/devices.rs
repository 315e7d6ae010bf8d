//! The tokens that devices hold.

use std::{collections::HashSet, time::Duration};

use parlor_shared::{
    day::Timestamp,
    protocol::{ErrorCode, PlayerId, api::Device},
};

use super::lock_player;
use crate::{
    features::players::account::{Account, DeviceId},
    platform::{
        clock::millis,
        db::{Connection, Database, Statement, sql, sql_with_ids},
        error::{Error, Result},
    },
};

/// One more signs out the one that is least in use.
const MAX_DEVICES: u32 = 20;
/// A device's visit is written down at most this often.
pub const VISIT_INTERVAL: Duration = Duration::from_hours(24);

/// The last visit of a token that may never have reached its device.
pub const NEVER_USED: Timestamp = 0;
/// A device that came back after its first day is in regular use until it stays away this long.
const REGULAR_USE: Duration = Duration::from_hours(7 * 24);

pub struct NewToken {
    pub hash: [u8; 32],
    pub label: String,
}

impl NewToken {
    /// The first tokens of new players.
    pub fn insert_all(tokens: &[(PlayerId, Self)], now: Timestamp) -> Statement {
        let row = |(player, token): &(PlayerId, Self)| {
            serde_json::json!([hex::encode(token.hash), token.label, player.0])
        };
        let insert = Statement::per_dialect(
            "INSERT INTO tokens (hash, label, player_id, created_at, seen_at)
             SELECT decode(value ->> 0, 'hex'), value ->> 1, CAST(value ->> 2 AS BIGINT), $1, $1
             FROM jsonb_array_elements(CAST($2 AS jsonb))",
            "INSERT INTO tokens (hash, label, player_id, created_at, seen_at)
             SELECT unhex(value ->> 0), value ->> 1, value ->> 2, $1, $1 FROM json_each($2)",
        );
        insert.bind(now).bind_rows(tokens.iter().map(row))
    }

    pub fn insert(self, player: PlayerId, now: Timestamp, seen_at: Timestamp) -> Statement {
        sql("INSERT INTO tokens (hash, label, player_id, created_at, seen_at)
             VALUES ($1, $2, $3, $4, $5)")
        .bind(self.hash.to_vec())
        .bind(self.label)
        .bind(player)
        .bind(now)
        .bind(seen_at)
    }
}

/// Whether player `$1` has a recovery code, or a device in use whose id is not the one given.
macro_rules! has_way_in_besides {
    ($device:literal) => {
        concat!(
            "(EXISTS (SELECT 1 FROM keys WHERE player_id = $1 AND kind = 'recovery')
             OR EXISTS (SELECT 1 FROM tokens other WHERE player_id = $1
                 AND (seen_at IS NULL OR seen_at > 0) AND substr(other.hash, 1, 8) <> ",
            $device,
            "))"
        )
    };
}

/// Has a row if the player can get in without this device.
pub fn other_way_in(player: PlayerId, device: Option<DeviceId>) -> Statement {
    let device = device.map(|device| device.bytes().to_vec()).unwrap_or_default();
    sql(concat!("SELECT 1 WHERE ", has_way_in_besides!("$2"))).bind(player).bind(device)
}

/// Signs out what is needed for one more device, and returns those. It keeps first the `maker` of
/// the code, then the devices in regular use, then those used on a later day, then the older.
pub async fn make_room(
    connection: &mut Connection<'_>,
    player: PlayerId,
    maker: Option<Vec<u8>>,
    now: Timestamp,
) -> Result<Vec<DeviceId>> {
    let trim = sql("DELETE FROM tokens WHERE player_id = $1 AND hash NOT IN
         (SELECT hash FROM tokens WHERE player_id = $1 ORDER BY substr(hash, 1, 8) = $3 DESC,
             coalesce(seen_at >= $4 AND seen_at >= created_at + $5, FALSE) DESC,
             coalesce(seen_at, $4) / $5 DESC, created_at LIMIT $2)
         RETURNING hash")
    .bind(player)
    .bind(MAX_DEVICES - 1)
    .bind(maker.unwrap_or_default())
    .bind(now - millis(REGULAR_USE))
    .bind(millis(VISIT_INTERVAL));
    let removed: Vec<(Vec<u8>,)> = connection.all(trim).await?;
    Ok(removed.iter().map(|(hash,)| DeviceId::of(hash)).collect())
}

pub async fn list_devices(db: &Database, player: &Account) -> Result<Vec<Device>> {
    let query = sql(concat!(
        "SELECT hash, label, created_at, NOT ",
        has_way_in_besides!("substr(tokens.hash, 1, 8)"),
        " FROM tokens WHERE player_id = $1 ORDER BY created_at DESC"
    ));
    let read = |(hash, label, created_at, is_last): (Vec<u8>, String, i64, bool)| {
        let id = DeviceId::of(&hash);
        let is_this = player.device == Some(id);
        Device { id: hex::encode(id.bytes()), label, created_at, is_this, is_last }
    };
    Ok(db.all(query.bind(player.id)).await?.into_iter().map(read).collect())
}

/// Whether the player can get in without the token that they were found by.
pub async fn has_another_way_in(db: &Database, player: &Account) -> Result<bool> {
    Ok(db.optional::<()>(other_way_in(player.id, player.device)).await?.is_some())
}

pub async fn note_visits(db: &Database, hashes: &[[u8; 32]], now: Timestamp) -> Result<()> {
    // A row that is locked is being noted or removed by another, and waiting for it could deadlock.
    let note = Statement::per_dialect(
        "UPDATE tokens SET seen_at = $2 WHERE hash =
         ANY(ARRAY(SELECT hash FROM tokens WHERE hash = ANY($1) FOR UPDATE SKIP LOCKED))",
        "UPDATE tokens SET seen_at = $2 WHERE hash IN (SELECT unhex(value) FROM json_each($1))",
    );
    db.execute(note.bind(Vec::from_iter(hashes.iter().map(Vec::from))).bind(now)).await
}

/// The devices of those of these players who are not banned.
pub async fn signed_in_devices(
    db: &Database,
    players: impl Iterator<Item = PlayerId>,
) -> Result<HashSet<(PlayerId, DeviceId)>> {
    let query = sql_with_ids!(
        "SELECT player_id, hash FROM tokens JOIN players ON players.id = player_id
         WHERE banned_at IS NULL AND player_id",
        in "$1"
    );
    let rows: Vec<(i64, Vec<u8>)> = db.all(query.bind_ids(players)).await?;
    Ok(rows.into_iter().map(|(id, hash)| (PlayerId(id), DeviceId::of(&hash))).collect())
}

/// A pairing code that it may have made goes with it.
pub async fn remove_device(
    db: &Database,
    player: PlayerId,
    device: DeviceId,
    unless_last: bool,
) -> Result<()> {
    let remove = sql(
        "DELETE FROM tokens WHERE player_id = $1 AND substr(hash, 1, 8) = $2 RETURNING player_id",
    );
    let remove = remove.bind(player).bind(device.bytes().to_vec());
    let unpair = sql("DELETE FROM keys WHERE player_id = $1 AND kind = 'pairing'").bind(player);
    db.transact(move |mut connection| {
        Box::pin(async move {
            lock_player(&mut connection, player).await?;
            connection.optional::<()>(remove).await?.ok_or_else(|| Error::not_found("device"))?;
            if unless_last && connection.optional::<()>(other_way_in(player, None)).await?.is_none()
            {
                let message = "it is the player's last device, and they have no recovery code";
                return Err(Error::denied(ErrorCode::Forbidden, message));
            }
            connection.execute(unpair).await
        })
    })
    .await
}

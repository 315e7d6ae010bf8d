//! The tokens that devices hold, and the keys that bring a player to a new one.

use std::collections::HashSet;

use parlor_shared::{
    day::Timestamp,
    protocol::{PlayerId, api::Device},
};

use super::{
    Account, Statement, Store,
    sql::{sql, sql_with_ids},
};
use crate::{error::Result, tokens::DeviceId};

pub struct NewToken {
    pub hash: [u8; 32],
    pub label: String,
}

impl NewToken {
    pub(super) fn insert(self, player: PlayerId, now: Timestamp) -> Statement {
        sql("INSERT INTO tokens (hash, label, player_id, created_at) VALUES ($1, $2, $3, $4)")
            .bind(self.hash.to_vec())
            .bind(self.label)
            .bind(player)
            .bind(now)
    }
}

impl Store {
    pub async fn devices(&self, player: &Account) -> Result<Vec<Device>> {
        let query = sql("SELECT hash, label, created_at FROM tokens WHERE player_id = $1
             ORDER BY created_at DESC");
        let read = |(hash, label, created_at): (Vec<u8>, String, i64)| {
            let id = DeviceId::of(&hash);
            Device {
                id: hex::encode(id.bytes()),
                label,
                created_at,
                is_this: player.device == Some(id),
            }
        };
        Ok(self.all(query.bind(player.id)).await?.into_iter().map(read).collect())
    }

    /// The devices of those of these players who are not banned.
    pub async fn signed_in_devices(
        &self,
        players: impl Iterator<Item = PlayerId>,
    ) -> Result<HashSet<(PlayerId, DeviceId)>> {
        let query = sql_with_ids!(
            "SELECT player_id, hash FROM tokens JOIN players ON players.id = player_id
             WHERE banned_at IS NULL AND player_id",
            in "$1"
        );
        let rows: Vec<(i64, Vec<u8>)> = self.all(query.bind_ids(players)).await?;
        Ok(rows.into_iter().map(|(id, hash)| (PlayerId(id), DeviceId::of(&hash))).collect())
    }

    /// Whether the player had that device. A pairing code that it may have made goes with it.
    pub async fn remove_device(&self, player: PlayerId, device: DeviceId) -> Result<bool> {
        let remove = sql(
            "DELETE FROM tokens WHERE player_id = $1 AND substr(hash, 1, 8) = $2 RETURNING player_id",
        );
        let remove = remove.bind(player).bind(device.bytes().to_vec());
        let unpair = sql("DELETE FROM keys WHERE player_id = $1 AND kind = 'pairing'").bind(player);
        self.transact(|mut db| {
            Box::pin(async move {
                db.execute(unpair).await?;
                Ok(db.optional::<()>(remove).await?.is_some())
            })
        })
        .await
    }

    /// Replaces the player's pairing code if it expires, and else their recovery code.
    pub async fn set_key(
        &self,
        player: PlayerId,
        hash: [u8; 32],
        expires_at: Option<Timestamp>,
    ) -> Result<()> {
        let kind = if expires_at.is_some() { "pairing" } else { "recovery" };
        let set =
            sql("INSERT INTO keys (player_id, kind, hash, expires_at) VALUES ($1, $2, $3, $4)
             ON CONFLICT (player_id, kind) DO UPDATE SET hash = $3, expires_at = $4");
        let set = set.bind(player).bind(kind).bind(hash.to_vec()).bind(expires_at);
        self.execute(set).await
    }

    pub async fn has_recovery_code(&self, player: PlayerId) -> Result<bool> {
        let query = sql("SELECT kind FROM keys WHERE player_id = $1 AND kind = 'recovery'");
        Ok(self.optional::<()>(query.bind(player)).await?.is_some())
    }

    /// Gives the key's player one more token, and drops their oldest beyond `max_devices`.
    pub async fn redeem_key(
        &self,
        key_hash: [u8; 32],
        token: NewToken,
        max_devices: u32,
        now: Timestamp,
    ) -> Result<Option<PlayerId>> {
        let recover = sql("SELECT player_id FROM keys WHERE hash = $1 AND kind = 'recovery'");
        let pair = sql("DELETE FROM keys WHERE hash = $1 AND expires_at > $2 RETURNING player_id");
        let trim = sql("DELETE FROM tokens WHERE player_id = $1 AND hash NOT IN
             (SELECT hash FROM tokens WHERE player_id = $1 ORDER BY created_at DESC LIMIT $2)");
        self.transact(move |mut db| {
            Box::pin(async move {
                let found = match db.optional(recover.bind(key_hash.to_vec())).await? {
                    None => db.optional(pair.bind(key_hash.to_vec()).bind(now)).await?,
                    found => found,
                };
                let Some(player) = found.map(|(id,)| PlayerId(id)) else { return Ok(None) };
                db.execute(trim.bind(player).bind(max_devices - 1)).await?;
                db.execute(token.insert(player, now)).await?;
                Ok(Some(player))
            })
        })
        .await
    }
}

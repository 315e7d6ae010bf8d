//! What is decided once per database, by whichever node starts first.

use parlor_shared::{day::Day, rng::Seed};

use super::{Backend, Database, statement::sql};
use crate::platform::{
    error::{Error, Result},
    tokens,
};

pub struct Installation {
    /// Names the cookie, so that installations can share a host. A copy of the database keeps it.
    pub id: String,
    /// Whether this start has made the database.
    pub is_new: bool,
    /// There are no dailies before this day.
    pub first_day: Day,
    /// Every daily and race is dealt from this.
    pub secret: String,
}

impl Database {
    /// `today` and `secret` count only if this node is the first.
    pub async fn installation(&self, today: Day, secret: Seed) -> Result<Installation> {
        let first_day = self.setting("first_day", today.to_string()).await?;
        let proposed_id = tokens::random::<4>();
        let id = self.setting("id", proposed_id.clone()).await?;
        Ok(Installation {
            is_new: id == proposed_id,
            id,
            first_day: first_day.parse().map_err(|cause| Error::unreadable("setting", cause))?,
            secret: self.setting("secret", hex::encode(secret.0)).await?,
        })
    }

    /// Prefixes what nodes keep and say in Redis. All nodes of a database have the same one, and a
    /// copy of that database has another.
    pub async fn namespace(&self) -> Result<String> {
        if let Backend::Sqlite(_) = self.backend {
            return Ok(tokens::random::<8>());
        }
        let query = sql("SELECT to_hex(system_identifier) || '-' || oid
             FROM pg_control_system(), pg_database WHERE datname = current_database()");
        let row = self.optional(query).await?;
        row.map(|(name,)| name).ok_or(sqlx::Error::RowNotFound.into())
    }

    async fn setting(&self, name: &str, proposal: String) -> Result<String> {
        let keep_first = sql("INSERT INTO settings (name, value) VALUES ($1, $2)
             ON CONFLICT (name) DO UPDATE SET value = settings.value RETURNING value");
        let row = self.write(keep_first.bind(name).bind(proposal)).await?;
        row.map(|(value,)| value).ok_or(sqlx::Error::RowNotFound.into())
    }
}

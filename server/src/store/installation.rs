//! What is decided once per database, by whichever node starts first.

use parlor_shared::{day::Day, dice::Seed};

use super::{Statement, Store, sql};
use crate::{
    error::{Error, Result},
    tokens,
};

pub struct Installation {
    /// Prefixes Redis keys and names the cookie, so that installations can share a host.
    pub id: String,
    /// Also prefixes Redis keys. A restore makes a new one, since Redis may know of later results.
    pub generation: String,
    /// There are no dailies before this day.
    pub first_day: Day,
    /// Every daily and race is dealt from this.
    pub secret: String,
}

pub(super) fn begin_generation() -> Statement {
    let set = sql("INSERT INTO settings (name, value) VALUES ('generation', $1)
         ON CONFLICT (name) DO UPDATE SET value = $1");
    set.bind(tokens::random::<4>())
}

impl Store {
    /// `today` and `secret` count only if this node is the first.
    pub async fn installation(&self, today: Day, secret: Seed) -> Result<Installation> {
        let first_day = self.setting("first_day", today.to_string()).await?;
        Ok(Installation {
            id: self.setting("id", tokens::random::<4>()).await?,
            generation: self.setting("generation", String::new()).await?,
            first_day: first_day.parse().map_err(|cause| Error::unreadable("setting", cause))?,
            secret: self.setting("secret", hex::encode(secret.0)).await?,
        })
    }

    async fn setting(&self, name: &str, proposal: String) -> Result<String> {
        let keep_first = sql("INSERT INTO settings (name, value) VALUES ($1, $2)
             ON CONFLICT (name) DO UPDATE SET value = settings.value RETURNING value");
        let row = self.write(keep_first.bind(name).bind(proposal)).await?;
        row.map(|(value,)| value).ok_or(sqlx::Error::RowNotFound.into())
    }
}

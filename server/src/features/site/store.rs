//! What all nodes agree on about the site. It is one row, so that it is read at one moment.

use serde::{Deserialize, Serialize};

use super::time_zones::ZoneHistory;
use crate::platform::{
    db::{Database, Statement, sql},
    error::{Error, Result},
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredSite {
    /// Empty for the default.
    pub name: String,
    pub is_members_only: bool,
    pub zones: ZoneHistory,
    /// The hash of the rows in `logos`.
    pub logo: Option<String>,
    pub welcome: String,
    pub contact: String,
    pub notice: String,
}

fn parse(row: Option<(String,)>) -> Result<StoredSite> {
    let site = row.map(|(json,)| serde_json::from_str(&json)).transpose();
    Ok(site.map_err(|cause| Error::unreadable("site", cause))?.unwrap_or_default())
}

pub async fn read(db: &Database) -> Result<StoredSite> {
    parse(db.optional(sql("SELECT value FROM settings WHERE name = 'site'")).await?)
}

/// `change` returns the statements to commit with it.
pub async fn update(
    db: &Database,
    change: impl FnOnce(&mut StoredSite) -> Vec<Statement> + Send + 'static,
) -> Result<()> {
    let lock = sql("INSERT INTO settings (name, value) VALUES ('site', '{}')
         ON CONFLICT (name) DO UPDATE SET value = settings.value RETURNING value");
    let save = sql("UPDATE settings SET value = $1 WHERE name = 'site'");
    db.transact(move |mut connection| {
        Box::pin(async move {
            let mut site = parse(connection.optional(lock).await?)?;
            for statement in change(&mut site) {
                connection.execute(statement).await?;
            }
            connection.execute(save.bind(serde_json::json!(site).to_string())).await
        })
    })
    .await
}

pub async fn has_dealt_a_daily(db: &Database) -> Result<bool> {
    Ok(db.optional::<()>(sql("SELECT 1 FROM dailies LIMIT 1")).await?.is_some())
}

/// Each picture comes with its width.
pub fn replace_logo(pictures: Vec<(u32, Vec<u8>)>) -> Vec<Statement> {
    let add = |(pixels, png): (u32, Vec<u8>)| {
        sql("INSERT INTO logos (pixels, png) VALUES ($1, $2)").bind(pixels).bind(png)
    };
    [sql("DELETE FROM logos")].into_iter().chain(pictures.into_iter().map(add)).collect()
}

pub async fn read_logo(db: &Database) -> Result<Vec<(u32, Vec<u8>)>> {
    let rows: Vec<(i64, Vec<u8>)> = db.all(sql("SELECT pixels, png FROM logos")).await?;
    Ok(rows.into_iter().map(|(pixels, png)| (pixels as u32, png)).collect())
}

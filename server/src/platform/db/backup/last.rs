//! When the last backup was made. SQLite's note is a file, since only its server writes to it.

use std::path::Path;

use parlor_shared::day::Timestamp;
use sqlx::Connection as _;

use crate::platform::{
    db::{Backend, Connection, Database, postgres, sql},
    error::Result,
    service_url::ServiceUrl,
};

const FILE: &str = "last-backup";

pub async fn note(url: Option<&ServiceUrl>, data_dir: &Path, at: Timestamp) -> anyhow::Result<()> {
    let Some(url) = url else { return Ok(std::fs::write(data_dir.join(FILE), at.to_string())?) };
    let note = sql("INSERT INTO settings (name, value) VALUES ('last_backup', $1)
         ON CONFLICT (name) DO UPDATE SET value = $1");
    let mut postgres = postgres::connect(url).await?;
    Connection::Postgres(&mut postgres).execute(note.bind(at.to_string())).await?;
    Ok(postgres.close().await?)
}

pub async fn made_at(db: &Database, data_dir: &Path) -> Result<Option<Timestamp>> {
    let noted = match db.backend {
        Backend::Sqlite(_) => tokio::fs::read_to_string(data_dir.join(FILE)).await.ok(),
        Backend::Postgres(_) => {
            let query = sql("SELECT value FROM settings WHERE name = 'last_backup'");
            db.optional(query).await?.map(|(value,)| value)
        }
    };
    Ok(noted.and_then(|time: String| time.parse().ok()))
}

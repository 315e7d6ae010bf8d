//! The data folder: its files, who may read them, and whether they are still the live data.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, ensure};
use sqlx::{ConnectOptions, Connection, sqlite::SqliteConnectOptions};

use crate::platform::service_url::ServiceUrl;

pub const DATABASE: &str = "parlor.db";
pub const LOG: &str = "parlor.db-wal";
const LOG_INDEX: &str = "parlor.db-shm";
const LOCK: &str = "parlor.lock";
/// It says where the data is now.
const MOVED: &str = "moved-to-postgres";

pub fn make(data_dir: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(data_dir)
}

pub fn lock(data_dir: &Path) -> anyhow::Result<File> {
    let lock = File::create(data_dir.join(LOCK))?;
    lock.try_lock().context("another Parlor server is using this data folder")?;
    Ok(lock)
}

/// Keeps the database from other users, since it holds the secret that the dailies are dealt from.
/// SQLite gives a new log the database's permissions.
#[cfg(unix)]
pub fn make_database_private(data_dir: &Path) -> anyhow::Result<()> {
    use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
    const OWNER_ONLY: u32 = 0o600;

    let database = data_dir.join(DATABASE);
    if !database.exists() {
        File::options().write(true).create_new(true).mode(OWNER_ONLY).open(database)?;
    }
    for name in [DATABASE, LOG, LOG_INDEX] {
        let file = data_dir.join(name);
        if file.metadata().is_ok_and(|it| it.permissions().mode() & 0o077 != 0) {
            fs::set_permissions(file, fs::Permissions::from_mode(OWNER_ONLY)).with_context(
                || format!("other users can read {name}, and that cannot be changed"),
            )?;
        }
    }
    Ok(())
}

/// Elsewhere a file has the permissions of its folder.
#[cfg(not(unix))]
pub fn make_database_private(_data_dir: &Path) -> anyhow::Result<()> {
    Ok(())
}

pub fn refuse_if_moved(data_dir: &Path) -> anyhow::Result<()> {
    let note = data_dir.join(MOVED);
    ensure!(
        !note.exists(),
        "its data has moved to {}, and what is left here is out of date; give that as \
         --database-url, or delete {} to use the old data",
        fs::read_to_string(&note)?.trim(),
        note.display()
    );
    Ok(())
}

pub fn note_move(data_dir: &Path, url: &ServiceUrl) -> anyhow::Result<()> {
    let note = data_dir.join(MOVED);
    let written = File::create(&note).and_then(|mut file| {
        writeln!(file, "{url}")?;
        file.sync_all()
    });
    written.with_context(|| format!("cannot write {}", note.display()))
}

/// For a node on Postgres. If the folder has a stopped SQLite database of the same installation,
/// that has been moved, by `move-to-postgres` or through a backup.
pub async fn note_move_of_installation(
    data_dir: &Path,
    installation: &str,
    url: &ServiceUrl,
) -> anyhow::Result<()> {
    let database = data_dir.join(DATABASE);
    if !database.is_file() || data_dir.join(MOVED).exists() {
        return Ok(());
    }
    let Ok(_lock) = lock(data_dir) else { return Ok(()) };
    let mut sqlite =
        SqliteConnectOptions::new().filename(database).read_only(true).connect().await?;
    let query = sqlx::query_scalar("SELECT value FROM settings WHERE name = 'id'");
    let id: String = query.fetch_one(&mut sqlite).await?;
    sqlite.close().await?;
    if id == installation { note_move(data_dir, url) } else { Ok(()) }
}

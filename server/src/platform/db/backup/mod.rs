//! Backups, restores and the move to Postgres. A backup is a SQLite file, whatever it is of.
//!
//! Each either completes or leaves its target as it was, and none overwrites anything.

mod copy;
pub(crate) mod last;
mod tables;

use std::{fmt, fs::File, path::Path};

use anyhow::{Context, ensure};

use self::copy::DatabaseCopy;
use super::data_dir;
use crate::platform::{clock, plural::counted, service_url::ServiceUrl};

/// How much was copied.
pub struct Contents {
    pub players: i64,
    pub runs: i64,
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} and {}", counted(self.players, "player"), counted(self.runs, "run"))
    }
}

/// Of one moment, however long it takes.
pub async fn back_up(
    url: Option<&ServiceUrl>,
    data_dir: &Path,
    file: &Path,
) -> anyhow::Result<Contents> {
    ensure!(!file.exists(), "{} exists already", file.display());
    let contents = copy(url, data_dir, folder_of(file)).await?.keep_as(file).await?;
    // The backup is good even if this user may only read the database.
    last::note(url, data_dir, clock::system_time()).await.ok();
    Ok(contents)
}

/// A backup with no name, which is gone once it is closed.
pub(crate) async fn to_unnamed_file(
    url: Option<&ServiceUrl>,
    data_dir: &Path,
) -> anyhow::Result<File> {
    let folder = if url.is_some() { std::env::temp_dir() } else { data_dir.into() };
    copy(url, data_dir, &folder).await?.into_file().await
}

async fn copy(
    url: Option<&ServiceUrl>,
    data_dir: &Path,
    folder: &Path,
) -> anyhow::Result<DatabaseCopy> {
    let Some(url) = url else {
        data_dir::refuse_if_moved(data_dir)
            .with_context(|| format!("cannot back up {}", data_dir.display()))?;
        return DatabaseCopy::copy_of(&data_dir.join(data_dir::DATABASE), folder).await;
    };
    let copy = DatabaseCopy::of_postgres(url, folder).await;
    copy.with_context(|| format!("cannot back up Postgres at {url}"))
}

pub async fn restore(
    file: &Path,
    url: Option<&ServiceUrl>,
    data_dir: &Path,
) -> anyhow::Result<Contents> {
    let Some(url) = url else {
        let unusable = || format!("cannot restore into {}", data_dir.display());
        data_dir::make(data_dir).with_context(unusable)?;
        let _lock = data_dir::lock(data_dir).with_context(unusable)?;
        data_dir::refuse_if_moved(data_dir).with_context(unusable)?;
        let target = data_dir.join(data_dir::DATABASE);
        // A log that is left over would be played into the restored file.
        let is_new = !target.exists() && !data_dir.join(data_dir::LOG).exists();
        ensure!(is_new, "{}: it has a database; move the folder away first", unusable());
        return DatabaseCopy::from_backup(file, data_dir).await?.keep_as(&target).await;
    };
    let copy = DatabaseCopy::from_backup(file, &std::env::temp_dir()).await?;
    copy.load_into(url).await.with_context(|| format!("cannot fill Postgres at {url}"))
}

/// The SQLite database stays as it is, with a note that keeps it from being used by mistake.
pub async fn move_to_postgres(data_dir: &Path, url: &ServiceUrl) -> anyhow::Result<Contents> {
    let unusable = || format!("cannot move the database in {}", data_dir.display());
    let _lock = data_dir::lock(data_dir).with_context(unusable)?;
    data_dir::refuse_if_moved(data_dir).with_context(unusable)?;
    let moved = restore(&data_dir.join(data_dir::DATABASE), Some(url), data_dir).await?;
    data_dir::note_move(data_dir, url)?;
    Ok(moved)
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

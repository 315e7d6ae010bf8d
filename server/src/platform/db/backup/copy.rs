//! A copy of a database on its way to a backup, a data folder or Postgres.

use std::{
    fs::{self, File},
    path::Path,
};

use anyhow::{Context, ensure};
use sqlx::{
    ConnectOptions, Connection as _, SqliteConnection,
    sqlite::{SqliteConnectOptions, SqliteJournalMode},
};
use tempfile::{NamedTempFile, TempDir};

use super::{Contents, tables};
use crate::platform::{
    db::{
        postgres,
        statement::{Connection, sql},
    },
    service_url::ServiceUrl,
};

const SCRATCH_PREFIX: &str = ".parlor-draft-";
const SCRATCH_LOCK: &str = "lock";

/// A file that only its owner can read, in a folder of its own that goes when this is dropped.
struct Scratch {
    file: NamedTempFile,
    /// Tells the folder from one that a killed process has left.
    _lock: File,
    _folder: TempDir,
}

impl Scratch {
    fn new_in(parent: &Path) -> anyhow::Result<Self> {
        let make = || {
            remove_abandoned_scratch(parent)?;
            let folder = TempDir::with_prefix_in(SCRATCH_PREFIX, parent)?;
            let lock = File::create(folder.path().join(SCRATCH_LOCK))?;
            lock.lock()?;
            let file = NamedTempFile::new_in(&folder)?;
            std::io::Result::Ok(Self { file, _lock: lock, _folder: folder })
        };
        make().with_context(|| format!("cannot write in {}", parent.display()))
    }
}

fn remove_abandoned_scratch(parent: &Path) -> std::io::Result<()> {
    for entry in fs::read_dir(parent)?.flatten() {
        if entry.file_name().to_string_lossy().starts_with(SCRATCH_PREFIX)
            && File::open(entry.path().join(SCRATCH_LOCK)).is_ok_and(|it| it.try_lock().is_ok())
        {
            // Another user's is not ours to remove.
            fs::remove_dir_all(entry.path()).ok();
        }
    }
    Ok(())
}

/// A SQLite file that is deleted unless it is kept.
pub struct DatabaseCopy {
    database: SqliteConnection,
    scratch: Scratch,
}

impl DatabaseCopy {
    async fn open(scratch: Scratch) -> anyhow::Result<Self> {
        let options = SqliteConnectOptions::new().journal_mode(SqliteJournalMode::Delete);
        Ok(Self { database: options.filename(scratch.file.path()).connect().await?, scratch })
    }

    pub async fn copy_of(source: &Path, folder: &Path) -> anyhow::Result<Self> {
        let scratch = Scratch::new_in(folder)?;
        let copy = async {
            ensure!(source.is_file(), "there is no such file");
            let options = SqliteConnectOptions::new().filename(source).read_only(true);
            let mut source = options.connect().await?;
            let applied = Connection::Sqlite(&mut source).applied_migrations().await?;
            ensure!(!applied.is_empty(), "it holds no Parlor data");
            let target =
                scratch.file.path().to_str().context("the target's name is not Unicode")?;
            sqlx::query("VACUUM INTO $1").bind(target).execute(&mut source).await?;
            Ok(source.close().await?)
        };
        copy.await.with_context(|| format!("cannot copy {}", source.display()))?;
        Self::open(scratch).await
    }

    pub async fn of_postgres(url: &ServiceUrl, folder: &Path) -> anyhow::Result<Self> {
        let mut copy = Self::open(Scratch::new_in(folder)?).await?;
        let mut source = postgres::connect(url).await?;
        Connection::Sqlite(&mut copy.database).migrate().await?;
        let mut moment =
            source.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?;
        Connection::Postgres(&mut moment).require_present_schema().await?;
        let mut target = copy.database.begin().await?;
        tables::to_sqlite(&mut moment, &mut target).await?;
        target.commit().await?;
        Ok(copy)
    }

    /// A backup in today's schema.
    pub async fn from_backup(backup: &Path, folder: &Path) -> anyhow::Result<Self> {
        let mut copy = Self::copy_of(backup, folder).await?;
        let mut database = Connection::Sqlite(&mut copy.database);
        let upgrade = async {
            database.migrate().await?;
            database.require_present_schema().await
        };
        upgrade.await.with_context(|| format!("cannot use {}", backup.display()))?;
        Ok(copy)
    }

    async fn contents(&mut self) -> anyhow::Result<Contents> {
        let count = "SELECT (SELECT count(*) FROM players), (SELECT count(*) FROM runs)";
        let (players, runs) = sqlx::query_as(count).fetch_one(&mut self.database).await?;
        Ok(Contents { players, runs })
    }

    pub async fn keep_as(mut self, name: &Path) -> anyhow::Result<Contents> {
        let contents = self.contents().await?;
        self.database.close().await?;
        self.scratch.file.as_file().sync_all()?;
        let kept = self.scratch.file.persist_noclobber(name);
        kept.with_context(|| format!("cannot write {}", name.display()))?;
        Ok(contents)
    }

    pub async fn into_file(self) -> anyhow::Result<File> {
        self.database.close().await?;
        Ok(self.scratch.file.reopen()?)
    }

    pub async fn load_into(mut self, url: &ServiceUrl) -> anyhow::Result<Contents> {
        let mut postgres = postgres::connect(url).await?;
        let mut database = Connection::Postgres(&mut postgres);
        let is_new = database.applied_migrations().await?.is_empty()
            || database.all::<()>(sql("SELECT 1 FROM settings")).await?.is_empty();
        ensure!(is_new, "Parlor has used this database; make a new one, and start no node on it");
        database.migrate().await?;
        let mut target = postgres.begin().await?;
        tables::to_postgres(&mut self.database, &mut target).await?;
        sqlx::query("ANALYZE").execute(&mut *target).await?;
        target.commit().await?;
        self.contents().await
    }
}

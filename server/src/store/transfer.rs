//! Backups, restores and the move to Postgres. A backup is a SQLite file, whatever it is of.
//!
//! Each either completes or leaves its target as it was, and none overwrites anything.

use std::{fmt, path::Path};

use anyhow::{Context, ensure};
use sqlx::{
    ConnectOptions, Connection as _, SqliteConnection,
    sqlite::{SqliteConnectOptions, SqliteJournalMode},
};
use tempfile::NamedTempFile;

use super::{Connection, installation::begin_generation, postgres, sql, sqlite, tables};
use crate::{plural::counted, service_url::ServiceUrl};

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
    let draft = match url {
        None => Draft::copy_of(&data_dir.join(sqlite::FILE), folder_of(file)).await?,
        Some(url) => {
            let draft = Draft::of_postgres(url, folder_of(file)).await;
            draft.with_context(|| format!("cannot back up Postgres at {url}"))?
        }
    };
    draft.keep_as(file).await
}

pub async fn restore(
    file: &Path,
    url: Option<&ServiceUrl>,
    data_dir: &Path,
) -> anyhow::Result<Contents> {
    let Some(url) = url else {
        let unusable = || format!("cannot restore into {}", data_dir.display());
        super::make_data_dir(data_dir).with_context(unusable)?;
        let (_lock, target) =
            (sqlite::lock(data_dir).with_context(unusable)?, data_dir.join(sqlite::FILE));
        // A log that is left over would be played into the restored file.
        let is_new = !target.exists() && !data_dir.join(sqlite::LOG_FILE).exists();
        ensure!(is_new, "{}: it has a database; move the folder away first", unusable());
        return Draft::revived(file, data_dir).await?.keep_as(&target).await;
    };
    let draft = Draft::revived(file, &std::env::temp_dir()).await?;
    draft.load_into(url).await.with_context(|| format!("cannot fill Postgres at {url}"))
}

/// The SQLite database stays as it is.
pub async fn move_to_postgres(data_dir: &Path, url: &ServiceUrl) -> anyhow::Result<Contents> {
    let unusable = || format!("cannot move the database in {}", data_dir.display());
    let _lock = sqlite::lock(data_dir).with_context(unusable)?;
    restore(&data_dir.join(sqlite::FILE), Some(url), data_dir).await
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A SQLite file that only its owner can read, and that is deleted unless it is kept.
struct Draft {
    database: SqliteConnection,
    file: NamedTempFile,
}

impl Draft {
    fn file_in(folder: &Path) -> anyhow::Result<NamedTempFile> {
        NamedTempFile::new_in(folder)
            .with_context(|| format!("cannot write in {}", folder.display()))
    }

    async fn open(file: NamedTempFile) -> anyhow::Result<Self> {
        let options = SqliteConnectOptions::new().journal_mode(SqliteJournalMode::Delete);
        Ok(Self { database: options.filename(file.path()).connect().await?, file })
    }

    async fn copy_of(source: &Path, folder: &Path) -> anyhow::Result<Self> {
        let file = Self::file_in(folder)?;
        let copy = async {
            ensure!(source.is_file(), "there is no such file");
            let options = SqliteConnectOptions::new().filename(source).read_only(true);
            let mut source = options.connect().await?;
            let applied = Connection::Sqlite(&mut source).applied_migrations().await?;
            ensure!(!applied.is_empty(), "it holds no Parlor data");
            let target = file.path().to_str().context("the target's name is not Unicode")?;
            sqlx::query("VACUUM INTO $1").bind(target).execute(&mut source).await?;
            Ok(source.close().await?)
        };
        copy.await.with_context(|| format!("cannot copy {}", source.display()))?;
        Self::open(file).await
    }

    async fn of_postgres(url: &ServiceUrl, folder: &Path) -> anyhow::Result<Self> {
        let (mut draft, mut source) =
            (Self::open(Self::file_in(folder)?).await?, postgres::connect(url).await?);
        Connection::Sqlite(&mut draft.database).migrate().await?;
        let mut moment =
            source.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?;
        Connection::Postgres(&mut moment).require_present_schema().await?;
        let mut target = draft.database.begin().await?;
        tables::to_sqlite(&mut moment, &mut target).await?;
        target.commit().await?;
        Ok(draft)
    }

    /// A backup in today's schema, and with no claim to the rankings that Redis may still hold.
    async fn revived(backup: &Path, folder: &Path) -> anyhow::Result<Self> {
        let mut draft = Self::copy_of(backup, folder).await?;
        let mut database = Connection::Sqlite(&mut draft.database);
        let revive = async {
            database.migrate().await?;
            database.require_present_schema().await?;
            anyhow::Ok(database.execute(begin_generation()).await?)
        };
        revive.await.with_context(|| format!("cannot use {}", backup.display()))?;
        Ok(draft)
    }

    async fn contents(&mut self) -> anyhow::Result<Contents> {
        let count = "SELECT (SELECT count(*) FROM players), (SELECT count(*) FROM runs)";
        let (players, runs) = sqlx::query_as(count).fetch_one(&mut self.database).await?;
        Ok(Contents { players, runs })
    }

    async fn keep_as(mut self, name: &Path) -> anyhow::Result<Contents> {
        let contents = self.contents().await?;
        self.database.close().await?;
        self.file.as_file().sync_all()?;
        let kept = self.file.persist_noclobber(name);
        kept.with_context(|| format!("cannot write {}", name.display()))?;
        Ok(contents)
    }

    async fn load_into(mut self, url: &ServiceUrl) -> anyhow::Result<Contents> {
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

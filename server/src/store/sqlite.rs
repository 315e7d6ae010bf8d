//! SQLite in the data folder: many readers, and one writer that commits in groups.

use std::{
    fs::{DirBuilder, File},
    path::Path,
};

use anyhow::Context;
use futures_util::future::BoxFuture;
use sqlx::{
    ConnectOptions, Connection as _, SqliteConnection, SqlitePool,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions},
};
use tokio::sync::{mpsc, oneshot};

use super::sql::{Connection, Work};
use crate::error::{Error, Result};

pub const FILE: &str = "parlor.db";
pub const LOG_FILE: &str = "parlor.db-wal";
const LOCK_FILE: &str = "parlor.lock";
const READERS: u32 = 4;
const MAX_WAITING_WRITES: usize = 1024;
const MAX_WRITES_PER_COMMIT: usize = 128;

/// Does one transaction's work and says whether to keep it.
type Job = Box<dyn for<'c> FnOnce(Connection<'c>) -> BoxFuture<'c, bool> + Send>;
type Committed = oneshot::Sender<Result<(), String>>;

pub struct Sqlite {
    pub readers: SqlitePool,
    writes: mpsc::Sender<(Job, Committed)>,
    /// Rankings and open runs are in this process, so no other server may use the file.
    _lock: File,
}

/// For its owner alone, since the database holds the secret that the dailies are dealt from.
pub fn make_data_dir(data_dir: &Path) -> std::io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(data_dir)
}

pub fn lock(data_dir: &Path) -> anyhow::Result<File> {
    let lock = File::create(data_dir.join(LOCK_FILE))?;
    lock.try_lock().context("another Parlor server is using this data folder")?;
    Ok(lock)
}

impl Sqlite {
    pub async fn open(data_dir: &Path) -> anyhow::Result<Self> {
        let lock = lock(data_dir)?;
        let options = SqliteConnectOptions::new()
            .filename(data_dir.join(FILE))
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .disable_statement_logging();
        let mut writer = options.connect().await?;
        Connection::Sqlite(&mut writer).migrate().await?;
        let pool = SqlitePoolOptions::new().max_connections(READERS).test_before_acquire(false);
        let (writes, waiting) = mpsc::channel(MAX_WAITING_WRITES);
        tokio::spawn(write_forever(writer, waiting));
        Ok(Self { readers: pool.connect_lazy_with(options.read_only(true)), writes, _lock: lock })
    }

    pub async fn transact<T: Send + 'static>(&self, work: impl Work<T>) -> Result<T> {
        let (report, result) = oneshot::channel();
        let job: Job = Box::new(move |connection| {
            Box::pin(async move {
                let result = work(connection).await;
                let succeeded = result.is_ok();
                report.send(result).ok();
                succeeded
            })
        });
        let (confirm, committed) = oneshot::channel();
        let stopped = || Error::Database(sqlx::Error::PoolClosed);
        self.writes.send((job, confirm)).await.map_err(|_| stopped())?;
        committed.await.map_err(|_| stopped())?.map_err(sqlx::Error::Protocol)?;
        result.await.map_err(|_| stopped())?
    }
}

async fn write_forever(
    mut writer: SqliteConnection,
    mut waiting: mpsc::Receiver<(Job, Committed)>,
) {
    let mut group = Vec::new();
    while waiting.recv_many(&mut group, MAX_WRITES_PER_COMMIT).await > 0 {
        let (jobs, callers): (Vec<_>, Vec<_>) = group.drain(..).unzip();
        let committed = commit(&mut writer, jobs).await.map_err(|error| error.to_string());
        for caller in callers {
            caller.send(committed.clone()).ok();
        }
    }
    writer.close().await.ok();
}

async fn commit(writer: &mut SqliteConnection, jobs: Vec<Job>) -> sqlx::Result<()> {
    let mut group = writer.begin_with("BEGIN IMMEDIATE").await?;
    let jobs = match <[Job; 1]>::try_from(jobs) {
        Ok([only]) => return finish(only, group).await,
        Err(jobs) => jobs,
    };
    for job in jobs {
        // A savepoint each, so that one failure does not take the others with it.
        finish(job, group.begin().await?).await?;
    }
    group.commit().await
}

async fn finish(job: Job, mut transaction: sqlx::SqliteTransaction<'_>) -> sqlx::Result<()> {
    if job(Connection::Sqlite(&mut transaction)).await {
        transaction.commit().await
    } else {
        transaction.rollback().await
    }
}

//! SQLite in the data folder: many readers, and one writer that commits in groups.

use std::{fs::File, path::Path, time::Duration};

use anyhow::{Context, ensure};
use futures_util::future::BoxFuture;
use sqlx::{
    ConnectOptions, Connection as _, Executor, SqliteConnection, SqlitePool,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions},
};
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, sleep_until, timeout},
};

use super::{
    PATIENCE, data_dir,
    sql::{Connection, Work},
};
use crate::error::{Error, Result};

const READERS: u32 = 4;
const MAX_WAITING_WRITES: usize = 1024;
const MAX_WRITES_PER_COMMIT: usize = 128;
/// While a long read, such as a backup's, keeps the log from being emptied.
const CHECKPOINT_RETRY_DELAY: Duration = Duration::from_secs(2);
/// Each waits a tenth of a second for readers.
const CHECKPOINT_ATTEMPTS_AT_CLOSE: usize = 20;

/// Does one transaction's work and says whether to keep it.
type Job = Box<dyn for<'c> FnOnce(Connection<'c>) -> BoxFuture<'c, bool> + Send>;
type Committed = oneshot::Sender<Result<(), String>>;

enum Order {
    Write(Job, Committed),
    /// The sender is dropped after the first attempt.
    EmptyLog(oneshot::Sender<()>),
    Close(oneshot::Sender<anyhow::Result<()>>),
}

pub struct Sqlite {
    pub readers: SqlitePool,
    writer: mpsc::Sender<Order>,
    /// Rankings and open runs are in this process, so no other server may use the file.
    _lock: File,
}

impl Sqlite {
    pub async fn open(folder: &Path) -> anyhow::Result<Self> {
        let lock = data_dir::lock(folder)?;
        data_dir::refuse_if_moved(folder)?;
        data_dir::make_database_private(folder)?;
        let options = SqliteConnectOptions::new()
            .filename(folder.join(data_dir::DATABASE))
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .pragma("secure_delete", "ON")
            .disable_statement_logging();
        let mut connection = options.connect().await?;
        Connection::Sqlite(&mut connection).migrate().await?;
        if let Err(error) = wipe_free_space_once(&mut connection).await {
            tracing::warn!(%error, "cannot wipe deleted rows from the file; the next start will try");
        }
        let pool = SqlitePoolOptions::new().max_connections(READERS).test_before_acquire(false);
        let (writer, orders) = mpsc::channel(MAX_WAITING_WRITES);
        tokio::spawn(write_until_closed(connection, orders));
        Ok(Self { readers: pool.connect_lazy_with(options.read_only(true)), writer, _lock: lock })
    }

    /// Moves the log into the file, now or as soon as no reader needs it.
    pub async fn empty_log(&self) {
        let (attempted, is_attempted) = oneshot::channel();
        self.writer.send(Order::EmptyLog(attempted)).await.ok();
        is_attempted.await.ok();
    }

    pub async fn writer_stopped(&self) {
        self.writer.closed().await;
    }

    pub async fn close(&self) -> anyhow::Result<()> {
        let closing = async {
            self.readers.close().await;
            let (report, closed) = oneshot::channel();
            self.writer.send(Order::Close(report)).await.ok();
            closed.await.context("its writer has stopped")?
        };
        let closed = timeout(PATIENCE, closing).await.context("it does not answer").flatten();
        closed.with_context(|| {
            format!("{} is complete only with {} beside it", data_dir::DATABASE, data_dir::LOG)
        })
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
        self.writer.send(Order::Write(job, confirm)).await.map_err(|_| stopped())?;
        committed.await.map_err(|_| stopped())?.map_err(sqlx::Error::Protocol)?;
        result.await.map_err(|_| stopped())?
    }
}

/// A file that was written without `secure_delete` still has deleted rows in its free space.
async fn wipe_free_space_once(connection: &mut SqliteConnection) -> sqlx::Result<()> {
    let is_wiped: bool =
        sqlx::query_scalar("PRAGMA user_version").fetch_one(&mut *connection).await?;
    if !is_wiped {
        connection.execute("VACUUM; PRAGMA user_version = 1").await?;
    }
    Ok(())
}

async fn write_until_closed(mut writer: SqliteConnection, mut orders: mpsc::Receiver<Order>) {
    // The last process may have been killed before it had emptied the log.
    let mut checkpoint_at = Some(Instant::now());
    let mut received = Vec::new();
    loop {
        tokio::select! {
            count = orders.recv_many(&mut received, MAX_WRITES_PER_COMMIT) => if count == 0 { return },
            () = sleep_until(checkpoint_at.unwrap_or_else(Instant::now)), if checkpoint_at.is_some() => {}
        }
        let mut writes = Vec::new();
        let mut awaiting_checkpoint = Vec::new();
        let mut closer = None;
        for order in received.drain(..) {
            match order {
                Order::Write(job, caller) => writes.push((job, caller)),
                Order::EmptyLog(caller) => {
                    checkpoint_at = Some(Instant::now());
                    awaiting_checkpoint.push(caller);
                }
                Order::Close(caller) => closer = Some(caller),
            }
        }
        if !writes.is_empty() {
            let (jobs, callers): (Vec<_>, Vec<_>) = writes.into_iter().unzip();
            let committed = commit(&mut writer, jobs).await.map_err(|error| error.to_string());
            for caller in callers {
                caller.send(committed.clone()).ok();
            }
        }
        if let Some(closer) = closer {
            closer.send(close(writer).await).ok();
            return;
        }
        if checkpoint_at.is_some_and(|at| at <= Instant::now()) {
            let has_failed = checkpoint(&mut writer).await.is_err();
            checkpoint_at = has_failed.then(|| Instant::now() + CHECKPOINT_RETRY_DELAY);
        }
        drop(awaiting_checkpoint);
    }
}

/// Moves the log into the file and empties it. Writes wait meanwhile, so it soon gives up on readers.
async fn checkpoint(writer: &mut SqliteConnection) -> anyhow::Result<()> {
    writer.execute("PRAGMA busy_timeout = 100").await?;
    let truncate = sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)");
    let is_busy: sqlx::Result<bool> = truncate.fetch_one(&mut *writer).await;
    writer.execute("PRAGMA busy_timeout = 5000").await?;
    ensure!(!is_busy?, "another program is using the database");
    Ok(())
}

async fn close(mut writer: SqliteConnection) -> anyhow::Result<()> {
    for _ in 1..CHECKPOINT_ATTEMPTS_AT_CLOSE {
        if checkpoint(&mut writer).await.is_ok() {
            break;
        }
    }
    checkpoint(&mut writer).await?;
    Ok(writer.close().await?)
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

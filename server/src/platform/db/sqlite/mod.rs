//! SQLite in the data folder: many readers, and one writer that commits in groups.

mod wiper;

use std::{fs::File, path::Path};

use anyhow::Context;
use futures_util::future::BoxFuture;
use sqlx::{
    ConnectOptions, Connection as _, SqliteConnection, SqlitePool,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions},
};
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, sleep_until, timeout},
};

use self::wiper::{Wiper, wipe_free_space_once};
use super::{
    TIMEOUT, data_dir,
    statement::{AnyResult, AnyWork, Connection},
};
use crate::platform::error::{Error, Result};
use crate::platform::tasks::spawn_detached;

const READERS: u32 = 4;
const MAX_WAITING_WRITES: usize = 1024;
const MAX_WRITES_PER_COMMIT: usize = 128;

/// Does one transaction's work and says whether to keep it.
type Job = Box<dyn for<'c> FnOnce(Connection<'c>) -> BoxFuture<'c, bool> + Send>;
type Committed = oneshot::Sender<Result<(), String>>;

enum Command {
    Write(Job, Committed),
    /// The sender is dropped after the first attempt.
    Wipe(oneshot::Sender<()>),
    Close(oneshot::Sender<anyhow::Result<()>>),
}

pub struct Sqlite {
    pub readers: SqlitePool,
    writer: mpsc::Sender<Command>,
    /// Rankings and open runs are in this process, so no other server may use the file.
    _lock: File,
}

impl Sqlite {
    pub async fn open(folder: &Path, personal_tables: &[&str]) -> anyhow::Result<Self> {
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
        let (writer, commands) = mpsc::channel(MAX_WAITING_WRITES);
        spawn_detached(write_until_closed(
            connection,
            Wiper::new(options.clone(), personal_tables),
            commands,
        ));
        Ok(Self { readers: pool.connect_lazy_with(options.read_only(true)), writer, _lock: lock })
    }

    /// Takes erased rows out of the files, now or as soon as it can.
    pub async fn wipe(&self) {
        let (attempted, is_attempted) = oneshot::channel();
        self.writer.send(Command::Wipe(attempted)).await.ok();
        is_attempted.await.ok();
    }

    pub async fn writer_stopped(&self) {
        self.writer.closed().await;
    }

    pub async fn close(&self) -> anyhow::Result<()> {
        let closing = async {
            self.readers.close().await;
            let (report, closed) = oneshot::channel();
            self.writer.send(Command::Close(report)).await.ok();
            closed.await.context("its writer has stopped")?
        };
        let closed = timeout(TIMEOUT, closing).await.context("it does not answer").flatten();
        closed.with_context(|| {
            format!("{} is complete only with {} beside it", data_dir::DATABASE, data_dir::LOG)
        })
    }

    pub async fn transact(&self, work: AnyWork) -> Result<AnyResult> {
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
        self.writer.send(Command::Write(job, confirm)).await.map_err(|_| stopped())?;
        committed.await.map_err(|_| stopped())?.map_err(sqlx::Error::Protocol)?;
        result.await.map_err(|_| stopped())?
    }
}

async fn write_until_closed(
    mut writer: SqliteConnection,
    mut wiper: Wiper,
    mut commands: mpsc::Receiver<Command>,
) {
    let mut received = Vec::new();
    loop {
        let wipe_at = wiper.next_due();
        tokio::select! {
            count = commands.recv_many(&mut received, MAX_WRITES_PER_COMMIT) => if count == 0 { return },
            () = sleep_until(wipe_at.unwrap_or_else(Instant::now)), if wipe_at.is_some() => {}
        }
        let mut writes = Vec::new();
        let mut awaiting_wipe = Vec::new();
        let mut closer = None;
        for command in received.drain(..) {
            match command {
                Command::Write(job, caller) => writes.push((job, caller)),
                Command::Wipe(caller) => {
                    wiper.note_erasure();
                    awaiting_wipe.push(caller);
                }
                Command::Close(caller) => closer = Some(caller),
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
            closer.send(close(writer, wiper).await).ok();
            return;
        }
        wiper.do_what_is_due().await;
        drop(awaiting_wipe);
    }
}

async fn close(writer: SqliteConnection, wiper: Wiper) -> anyhow::Result<()> {
    wiper.finish().await?;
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

//! Connections to Postgres or SQLite, and transactions. The queries are in the features.

mod advisory_lock;
pub mod backup;
pub mod data_dir;
mod installation;
mod node_lock;
mod pooler;
mod postgres;
mod schema;
mod sqlite;
mod statement;

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::Context;
use futures_util::TryFutureExt;
use parlor_shared::{day::Timestamp, protocol::PlayerId};
use prometheus_client::metrics::histogram::Histogram;
use sqlx::Connection as _;

pub(crate) use self::statement::{sql_with_ids, sql_with_rows};
pub use self::{
    advisory_lock::AdvisoryLock,
    installation::Installation,
    node_lock::Sharing,
    postgres::Priority,
    statement::{AnyRow, Connection, Row, Statement, sql},
};
use self::{
    postgres::Pool,
    sqlite::Sqlite,
    statement::{AnyResult, AnyWork, Work},
};
use crate::platform::{
    clock,
    error::{Error, Result},
    metrics,
    service_url::ServiceUrl,
    tokens,
};

/// How long any one use of the database may take.
const TIMEOUT: Duration = Duration::from_secs(5);

/// How many a piece of work sends to Postgres. One is atomic by itself, which saves two round trips.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Statements {
    One,
    Many,
}

pub struct Database {
    backend: Backend,
    /// How long each use took, with its wait for a connection.
    pub waits: Histogram,
}

enum Backend {
    Postgres(Pool),
    Sqlite(Sqlite),
}

impl Database {
    /// Connects and migrates: to Postgres if there is a URL, else to SQLite in the data folder.
    /// What is erased from `personal_tables` is wiped out of SQLite's files.
    pub async fn open(
        url: Option<&ServiceUrl>,
        data_dir: &Path,
        personal_tables: &[&str],
    ) -> anyhow::Result<Self> {
        let backend = match url {
            Some(url) => {
                let pool = Pool::open(url).await;
                Backend::Postgres(pool.with_context(|| format!("cannot use Postgres at {url}"))?)
            }
            None => {
                let context = || format!("cannot use the database in {}", data_dir.display());
                Backend::Sqlite(
                    Sqlite::open(data_dir, personal_tables).await.with_context(context)?,
                )
            }
        };
        Ok(Self { backend, waits: metrics::times_from(0.001) })
    }

    pub fn name(&self) -> &'static str {
        match self.backend {
            Backend::Postgres(_) => "Postgres",
            Backend::Sqlite(_) => "SQLite",
        }
    }

    /// The database's time, corrected for the round trip. An answer also shows that it is up.
    pub async fn time(&self) -> Result<Timestamp> {
        let Backend::Postgres(pool) = &self.backend else {
            return self.all::<()>(sql("SELECT 1")).await.map(|_| clock::system_time());
        };
        self.with_timeout(async {
            let mut pooled = pool.borrow(Priority::Normal).await?;
            let asked = Instant::now();
            let query =
                sqlx::query_scalar("SELECT (extract(epoch FROM clock_timestamp()) * 1000)::int8");
            let time: i64 = query.fetch_one(pooled.connection()).await?;
            pooled.release(time + clock::millis(asked.elapsed()) / 2)
        })
        .await
    }

    /// Waits until SQLite's writer has stopped, which only a panic or [`close`](Self::close) does.
    pub async fn writer_stopped(&self) {
        match &self.backend {
            Backend::Postgres(_) => std::future::pending().await,
            Backend::Sqlite(sqlite) => sqlite.writer_stopped().await,
        }
    }

    /// After it, SQLite's file is complete without its log.
    pub async fn close(&self) -> anyhow::Result<()> {
        match &self.backend {
            Backend::Postgres(pool) => pool.close().await,
            Backend::Sqlite(sqlite) => sqlite.close().await?,
        }
        Ok(())
    }

    pub async fn rows(&self, query: Statement) -> Result<Vec<AnyRow>> {
        self.fetch(Priority::Normal, query).await
    }

    pub async fn all<T: Row>(&self, query: Statement) -> Result<Vec<T>> {
        self.rows(query).await?.iter().map(T::read).collect()
    }

    pub async fn optional<T: Row>(&self, query: Statement) -> Result<Option<T>> {
        self.rows(query).await?.last().map(T::read).transpose()
    }

    /// Commits one statement and returns its row, if it has one.
    pub async fn write<T: Row>(&self, statement: Statement) -> Result<Option<T>> {
        self.commit_one(Priority::Normal, statement).await?.last().map(T::read).transpose()
    }

    /// Commits one statement and returns its rows.
    pub async fn write_all<T: Row>(&self, statement: Statement) -> Result<Vec<T>> {
        self.commit_one(Priority::Normal, statement).await?.iter().map(T::read).collect()
    }

    /// Commits one statement.
    pub async fn execute(&self, statement: Statement) -> Result<()> {
        self.commit_one(Priority::Normal, statement).await.map(drop)
    }

    /// Commits all of the statements, or none.
    pub async fn execute_all(&self, statements: Vec<Statement>) -> Result<()> {
        self.transact(|mut connection| {
            Box::pin(async move {
                for statement in statements {
                    connection.execute(statement).await?;
                }
                Ok(())
            })
        })
        .await
    }

    /// Commits all of `work`, or none of it if it fails.
    pub async fn transact<T: Send + 'static>(&self, work: impl Work<T>) -> Result<T> {
        self.transact_with(Priority::Normal, Statements::Many, work).await
    }

    pub async fn transact_with<T: Send + 'static>(
        &self,
        priority: Priority,
        statements: Statements,
        work: impl Work<T>,
    ) -> Result<T> {
        let erase = |result: T| Box::new(result) as AnyResult;
        let work: AnyWork = Box::new(move |connection| Box::pin(work(connection).map_ok(erase)));
        let result = self.commit(priority, statements, work).await?;
        Ok(*result.downcast().expect("it is what the work returned"))
    }

    /// Commits a write that means nothing. A database that is full or read-only still answers reads.
    pub async fn check_writable(&self) -> Result<()> {
        let write = sql("INSERT INTO settings (name, value) VALUES ('write_check', $1)
             ON CONFLICT (name) DO UPDATE SET value = $1");
        let write = write.bind(tokens::random::<4>());
        self.commit_one(Priority::Saving, write).await.map(drop)
    }

    pub async fn player_ids(&self, query: Statement) -> Result<Vec<PlayerId>> {
        Ok(self.all(query).await?.into_iter().map(|(id,)| PlayerId(id)).collect())
    }

    /// SQLite's files keep what was deleted until they are wiped. Postgres vacuums by itself.
    pub async fn purge_deleted_rows(&self) {
        if let Backend::Sqlite(sqlite) = &self.backend {
            sqlite.wipe().await;
        }
    }

    // These three are not generic, since each copy of sqlx's futures is slow to compile.
    async fn fetch(&self, priority: Priority, query: Statement) -> Result<Vec<AnyRow>> {
        self.with_timeout(async {
            match &self.backend {
                Backend::Postgres(pool) => {
                    let mut pooled = pool.borrow(priority).await?;
                    let rows = Connection::Postgres(pooled.connection()).fetch(query).await?;
                    pooled.release(rows)
                }
                Backend::Sqlite(sqlite) => {
                    Connection::Sqlite(&mut *sqlite.readers.acquire().await?).fetch(query).await
                }
            }
        })
        .await
    }

    async fn commit_one(&self, priority: Priority, statement: Statement) -> Result<Vec<AnyRow>> {
        match &self.backend {
            Backend::Postgres(_) => self.fetch(priority, statement).await,
            Backend::Sqlite(_) => {
                self.transact(|mut connection| {
                    Box::pin(async move { connection.fetch(statement).await })
                })
                .await
            }
        }
    }

    async fn commit(
        &self,
        priority: Priority,
        statements: Statements,
        work: AnyWork,
    ) -> Result<AnyResult> {
        self.with_timeout(async {
            match &self.backend {
                Backend::Sqlite(sqlite) => sqlite.transact(work).await,
                Backend::Postgres(pool) if statements == Statements::One => {
                    let mut pooled = pool.borrow(priority).await?;
                    let result = work(Connection::Postgres(pooled.connection())).await?;
                    pooled.release(result)
                }
                Backend::Postgres(pool) => {
                    let mut pooled = pool.borrow(priority).await?;
                    let mut transaction = pooled.connection().begin().await?;
                    let result = work(Connection::Postgres(&mut transaction)).await?;
                    transaction.commit().await?;
                    pooled.release(result)
                }
            }
        })
        .await
    }

    /// Boxed, because sqlx's futures take kilobytes and every caller's future would grow by as much.
    fn with_timeout<T>(
        &self,
        work: impl Future<Output = Result<T>>,
    ) -> impl Future<Output = Result<T>> {
        let timed = Box::pin(tokio::time::timeout(TIMEOUT, work));
        async move {
            let began = Instant::now();
            let outcome = timed.await;
            self.waits.observe(began.elapsed().as_secs_f64());
            let outcome = outcome.map_err(|_| Error::Timeout("the database"))?;
            if let (Backend::Postgres(pool), Err(Error::Database(error))) =
                (&self.backend, &outcome)
            {
                pool.note_failure(error);
            }
            outcome
        }
    }
}

pub fn pack(value: &impl serde::Serialize) -> Vec<u8> {
    parlor_shared::protocol::Format::MessagePack.encode(value)
}

pub fn unpack<T: serde::de::DeserializeOwned>(what: &str, bytes: &[u8]) -> Result<T> {
    rmp_serde::from_slice(bytes).map_err(|cause| Error::unreadable(what, cause))
}

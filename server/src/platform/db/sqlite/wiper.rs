//! Takes what was erased out of SQLite's files.
//!
//! `secure_delete` overwrites a row where it is now. Its old versions are still in the log, and a
//! page that it has moved out of may have a copy.

use std::time::Duration;

use anyhow::ensure;
use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection, Executor, SqliteConnection,
    sqlite::SqliteConnectOptions,
};
use tokio::time::Instant;

/// Other writes wait for a rewrite, so it gets this share of the time at most.
const TIMES_AS_LONG_BETWEEN_REWRITES: u32 = 50;
/// The last process may have been killed before its rewrite. Its players come back first.
const FIRST_REWRITE_DELAY: Duration = Duration::from_mins(1);
/// Writes also wait while a checkpoint waits for a long read, such as a backup's.
const LONGEST_WAIT: Duration = Duration::from_millis(100);
const RETRY_DELAY: Duration = Duration::from_secs(2);
const ATTEMPTS_AT_CLOSE: usize = 20;

/// Use it only between the writer's transactions.
pub struct Wiper {
    options: SqliteConnectOptions,
    /// Gives the tables new pages. The old ones are overwritten as they are freed.
    rewrite: String,
    checkpoint_at: Option<Instant>,
    rewrite_at: Option<Instant>,
    rests_until: Instant,
}

impl Wiper {
    pub fn new(options: SqliteConnectOptions, tables: &[&str]) -> Self {
        let copy = |table| {
            format!(
                "CREATE TEMP TABLE all_{table} AS SELECT * FROM {table};
                 DELETE FROM {table};
                 INSERT INTO {table} SELECT * FROM all_{table};"
            )
        };
        let now = Instant::now();
        Self {
            // With foreign keys, emptying a table would cascade.
            options: options.foreign_keys(false).busy_timeout(LONGEST_WAIT),
            rewrite: format!(
                "BEGIN IMMEDIATE; {} COMMIT",
                tables.iter().map(copy).collect::<String>()
            ),
            checkpoint_at: Some(now),
            rewrite_at: Some(now + FIRST_REWRITE_DELAY),
            rests_until: now,
        }
    }

    pub fn note_erasure(&mut self) {
        self.checkpoint_at = Some(Instant::now());
        self.rewrite_at = Some(self.rests_until);
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.checkpoint_at.into_iter().chain(self.rewrite_at).min()
    }

    pub async fn do_what_is_due(&mut self) {
        if is_due(self.rewrite_at) {
            let began = Instant::now();
            let has_failed = self.rewrite().await.is_err();
            self.rests_until = Instant::now() + began.elapsed() * TIMES_AS_LONG_BETWEEN_REWRITES;
            self.rewrite_at = has_failed.then(|| self.rests_until + RETRY_DELAY);
            self.checkpoint_at = Some(began);
        }
        if is_due(self.checkpoint_at) {
            let has_failed = self.checkpoint().await.is_err();
            self.checkpoint_at = has_failed.then(|| Instant::now() + RETRY_DELAY);
        }
    }

    /// Afterwards the database's own file holds everything. A rewrite that fails is left to the
    /// next start.
    pub async fn finish(self) -> anyhow::Result<()> {
        if self.rewrite_at.is_some() {
            self.rewrite().await.ok();
        }
        for _ in 1..ATTEMPTS_AT_CLOSE {
            if self.checkpoint().await.is_ok() {
                return Ok(());
            }
        }
        self.checkpoint().await
    }

    async fn rewrite(&self) -> sqlx::Result<()> {
        let mut connection = self.options.connect().await?;
        let rewritten = connection.execute(AssertSqlSafe(self.rewrite.clone())).await;
        // This rolls back one that has failed.
        connection.close().await?;
        rewritten.map(drop)
    }

    /// Moves the log into the file, and empties it.
    async fn checkpoint(&self) -> anyhow::Result<()> {
        let mut connection = self.options.connect().await?;
        let truncate = sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)");
        let is_busy: bool = truncate.fetch_one(&mut connection).await?;
        connection.close().await?;
        ensure!(!is_busy, "another program is using the database");
        Ok(())
    }
}

fn is_due(time: Option<Instant>) -> bool {
    time.is_some_and(|time| time <= Instant::now())
}

/// A file that was written without `secure_delete` still has deleted rows in its free space.
pub async fn wipe_free_space_once(connection: &mut SqliteConnection) -> sqlx::Result<()> {
    let is_wiped: bool =
        sqlx::query_scalar("PRAGMA user_version").fetch_one(&mut *connection).await?;
    if !is_wiped {
        connection.execute("VACUUM; PRAGMA user_version = 1").await?;
    }
    Ok(())
}

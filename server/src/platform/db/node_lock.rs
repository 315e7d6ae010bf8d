//! Keeps a node that has no Redis alone on its Postgres, since it cannot hear other nodes.
//!
//! Each node holds an advisory lock on a connection of its own, which ends with its process.

use std::time::Duration;

use anyhow::anyhow;
use sqlx::{ConnectOptions, Executor, PgConnection};
use tokio::time::{Instant, sleep};

use super::{Backend, Database, postgres::Pool};
use crate::platform::error::{Error, Result};

/// Any pair of numbers that no other user of the database locks.
const KEY: (i32, i32) = (0x7061_726c, 1);
const HEARTBEAT: Duration = Duration::from_secs(1);
/// Frees the lock of a node whose machine has vanished. Postgres 13 has no such setting.
const END_WHEN_SILENT: &str =
    "SELECT set_config(name, '15s', false) FROM pg_settings WHERE name = 'idle_session_timeout'";
/// Longer than that silence, since the holder may be this node's own lost connection.
const LONGEST_CONFLICT: Duration = Duration::from_secs(25);
/// The last process's connection takes a moment to end.
const LONGEST_WAIT_AT_START: Duration = Duration::from_secs(3);
const RETRY_DELAY: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    Alone,
    ThroughRedis,
}

pub struct NodeLock {
    connection: PgConnection,
    sharing: Sharing,
}

fn conflict(sharing: Sharing) -> anyhow::Error {
    let cause = match sharing {
        Sharing::Alone => "another Parlor node is using this database, and this one has no Redis",
        Sharing::ThroughRedis => "a Parlor node that has no Redis is using this database",
    };
    anyhow!("{cause}; to run several nodes, give each the same --redis-url")
}

async fn require_primary(connection: &mut PgConnection) -> Result<()> {
    let query = sqlx::query_scalar("SELECT current_setting('transaction_read_only') = 'off'");
    let is_writable: bool = query.fetch_one(connection).await?;
    is_writable.then_some(()).ok_or(Error::Internal("Postgres is read-only".into()))
}

impl Database {
    /// `None` on SQLite, whose data folder has a lock of its own.
    pub async fn lock_node(&self, sharing: Sharing) -> anyhow::Result<Option<NodeLock>> {
        let Backend::Postgres(pool) = &self.backend else { return Ok(None) };
        let began = Instant::now();
        loop {
            if let Some(lock) = self.try_to_lock(pool, sharing).await? {
                return Ok(Some(lock));
            } else if began.elapsed() > LONGEST_WAIT_AT_START {
                return Err(conflict(sharing));
            }
            sleep(RETRY_DELAY).await;
        }
    }

    /// How many nodes hold the lock.
    pub async fn count_nodes(&self) -> Result<i64> {
        let query = super::statement::sql(
            "SELECT count(*) FROM pg_locks JOIN pg_database ON pg_database.oid = database
             WHERE datname = current_database() AND locktype = 'advisory'
             AND classid::int8 = $1 AND objid::int8 = $2",
        );
        let row = self.optional(query.bind(i64::from(KEY.0)).bind(i64::from(KEY.1))).await?;
        Ok(row.map_or(0, |(count,)| count))
    }

    /// Takes the lock again after each restart or failover of Postgres. It returns only if another
    /// node has taken it meanwhile.
    pub async fn hold_node_lock(&self, mut lock: NodeLock) -> anyhow::Error {
        let Backend::Postgres(pool) = &self.backend else { return std::future::pending().await };
        let sharing = lock.sharing;
        loop {
            while self.with_timeout(require_primary(&mut lock.connection)).await.is_ok() {
                sleep(HEARTBEAT).await;
            }
            drop(lock);
            let mut conflict_began = None;
            lock = loop {
                match self.try_to_lock(pool, sharing).await {
                    Ok(Some(lock)) => break lock,
                    Ok(None) => {
                        let began = conflict_began.get_or_insert_with(Instant::now);
                        if began.elapsed() > LONGEST_CONFLICT {
                            return conflict(sharing);
                        }
                    }
                    Err(_) => conflict_began = None,
                }
                sleep(RETRY_DELAY).await;
            };
            // Those from before may have reached a server that is no longer the primary.
            pool.renew_connections();
        }
    }

    async fn try_to_lock(&self, pool: &Pool, sharing: Sharing) -> Result<Option<NodeLock>> {
        let lock = match sharing {
            Sharing::Alone => "SELECT pg_try_advisory_lock($1, $2)",
            Sharing::ThroughRedis => "SELECT pg_try_advisory_lock_shared($1, $2)",
        };
        self.with_timeout(async {
            let mut connection = pool.options.connect().await?;
            require_primary(&mut connection).await?;
            connection.execute(END_WHEN_SILENT).await?;
            let lock = sqlx::query_scalar(lock).bind(KEY.0).bind(KEY.1);
            let is_taken: bool = lock.fetch_one(&mut connection).await?;
            Ok(is_taken.then_some(NodeLock { connection, sharing }))
        })
        .await
    }
}

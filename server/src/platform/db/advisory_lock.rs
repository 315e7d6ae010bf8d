//! A lock that one node holds at a time.

use super::{
    Backend, Database,
    postgres::{PooledConnection, Priority},
};
use crate::platform::error::Result;

/// The lock's transaction is idle for as long as it is held, which may be longer than others get.
const BEGIN_HOLDING: &str = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '10s'";

/// Held until it is dropped.
pub struct AdvisoryLock {
    _transaction: PooledConnection,
}

impl Database {
    /// `None` on SQLite, which has one node.
    pub async fn lock(&self, key: i64) -> Result<Option<AdvisoryLock>> {
        let Backend::Postgres(pool) = &self.backend else { return Ok(None) };
        self.with_timeout(async {
            let mut pooled = pool.borrow(Priority::Normal).await?;
            pooled.hold(BEGIN_HOLDING).await?;
            let lock = sqlx::query("SELECT pg_advisory_xact_lock($1)").bind(key);
            lock.execute(pooled.connection()).await?;
            Ok(Some(AdvisoryLock { _transaction: pooled }))
        })
        .await
    }
}

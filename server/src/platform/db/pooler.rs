//! Finds a pooler that hands a session from one client to another, as PgBouncer's transaction
//! mode does. Parlor keeps locks, settings and prepared statements in its sessions.

use anyhow::ensure;
use sqlx::{Executor, PgConnection, Row};

/// Other clients of a busy pooler can hide it in one round.
const ROUNDS: usize = 3;

/// Such a pooler gives one connection two processes, or two connections the same one.
pub async fn require_own_sessions(
    one: &mut PgConnection,
    other: &mut PgConnection,
) -> anyhow::Result<()> {
    let first = process_of(one).await?;
    for _ in 0..ROUNDS {
        ensure!(
            process_of(one).await? == first && process_of(other).await? != first,
            "a pooler shares its sessions, as PgBouncer does in transaction mode, and Parlor needs \
             its own. Set `pool_mode = session`, or use your provider's direct or session address"
        );
    }
    Ok(())
}

/// As plain text, which leaves no prepared statement behind in a session that may be shared.
async fn process_of(connection: &mut PgConnection) -> sqlx::Result<i32> {
    connection.fetch_one("SELECT pg_backend_pid()").await?.try_get(0)
}

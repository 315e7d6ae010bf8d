//! Connecting to Postgres.

use std::time::Duration;

use anyhow::Context;
use sqlx::{
    ConnectOptions, Connection, Executor, PgConnection, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};

use super::PATIENCE;
use crate::service_url::ServiceUrl;

const CONNECTIONS: u32 = 12;
/// A connection that rested longer is pinged before use, in case Postgres has restarted.
const TRUSTED_IDLE: Duration = Duration::from_secs(1);
/// A frozen node would hold its locks for ever, and a statement that its node has given up on
/// would wait for ever. Postgres ends both.
const SESSION_LIMITS: &str =
    "SET idle_in_transaction_session_timeout = '3s'; SET statement_timeout = '5s'";
const PING_PATIENCE: Duration = Duration::from_secs(2);

pub async fn open(url: &ServiceUrl) -> anyhow::Result<PgPool> {
    let options = url.expose().parse::<PgConnectOptions>()?.disable_statement_logging();
    // A direct connection, because a pool would report only that it timed out, and not why.
    let first = tokio::time::timeout(PATIENCE, options.connect()).await;
    let mut first = first.context("it does not answer")??;
    sqlx::migrate!("../migrations/postgres").run_direct(None, &mut first, false).await?;
    first.close().await?;
    Ok(PgPoolOptions::new()
        .max_connections(CONNECTIONS)
        .acquire_timeout(PATIENCE)
        .test_before_acquire(false)
        .after_connect(|connection, _| {
            Box::pin(async move { connection.execute(SESSION_LIMITS).await.map(drop) })
        })
        .before_acquire(|connection, rest| {
            Box::pin(async move { Ok(rest.idle_for <= TRUSTED_IDLE || ping(connection).await?) })
        })
        // The pool's own ping has no time limit, so each half-open connection would shrink it.
        .after_release(|connection, _| Box::pin(ping(connection)))
        .connect_lazy_with(options))
}

async fn ping(connection: &mut PgConnection) -> sqlx::Result<bool> {
    let answer = tokio::time::timeout(PING_PATIENCE, connection.ping()).await;
    answer.map_err(std::io::Error::from)?.map(|()| true)
}

//! Connecting to Postgres.

use std::time::Duration;

use anyhow::Context;
use sqlx::{
    ConnectOptions, Connection, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};

use super::PATIENCE;
use crate::service_url::ServiceUrl;

const CONNECTIONS: u32 = 12;
/// A connection that rested longer is pinged before use, in case Postgres has restarted.
const TRUSTED_IDLE: Duration = Duration::from_secs(1);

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
        .before_acquire(|connection, rest| {
            Box::pin(async move {
                if rest.idle_for > TRUSTED_IDLE {
                    connection.ping().await?;
                }
                Ok(true)
            })
        })
        .connect_lazy_with(options))
}

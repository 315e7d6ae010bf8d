//! Connections to Postgres.
//!
//! The pool is our own, because sqlx's pings a connection after every use, which doubles the
//! round trips, and does so with no time limit, so that each half-open connection shrinks it.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Context;
use futures_util::future::join_all;
use parking_lot::Mutex;
use sqlx::{ConnectOptions, Connection, Executor, PgConnection, postgres::PgConnectOptions};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{TIMEOUT, pooler::require_own_sessions};
use crate::platform::{error::Result, service_url::ServiceUrl, tasks::spawn_detached};

const CONNECTIONS: usize = 12;
/// For the journal's batch, its retry and its check.
const CONNECTIONS_FOR_SAVING: usize = 3;
/// So that a node follows its database's name to another server.
const LONGEST_LIFE: Duration = Duration::from_mins(30);
/// SQLSTATE `read_only_sql_transaction`.
const READ_ONLY: &str = "25006";
/// A connection that rested longer is pinged before use, in case Postgres has restarted.
const TRUSTED_IDLE: Duration = Duration::from_secs(1);
/// A frozen node would hold its locks for ever, and a statement that its node has given up on
/// would wait for ever. Postgres ends both. Every query has an index, and a plan that was made
/// while its table was empty must use that too.
const SESSION_SETTINGS: &str = "SET idle_in_transaction_session_timeout = '3s';
    SET statement_timeout = '5s'; SET enable_seqscan = off; SET jit = off";
const PING_TIMEOUT: Duration = Duration::from_secs(2);
const CLOSING_TIMEOUT: Duration = Duration::from_secs(1);
const RETRY_DELAY: Duration = Duration::from_millis(100);

/// Saving has connections of its own, so that no crowd of requests can keep it waiting.
#[derive(Clone, Copy)]
pub enum Priority {
    Normal,
    Saving,
}

struct OpenConnection {
    connection: PgConnection,
    opened_at: Instant,
}

/// With when each was last used. The latest is taken first, since it needs no ping.
type Idle = Mutex<Vec<(OpenConnection, Instant)>>;

/// The connections of one priority. Those for saving so keep their statements prepared.
struct Share {
    permits: Arc<Semaphore>,
    idle: Arc<Idle>,
}

impl Share {
    fn of(connections: usize) -> Self {
        Self { permits: Arc::new(Semaphore::new(connections)), idle: Arc::default() }
    }
}

pub struct Pool {
    pub options: Box<PgConnectOptions>,
    normal: Share,
    saving: Share,
    /// Connections from before this are not used again.
    renewed_at: Mutex<Instant>,
}

/// A connection on loan. If it is dropped, it has to prove sound before it is used again.
pub struct PooledConnection {
    parts: Option<(OpenConnection, OwnedSemaphorePermit)>,
    idle: Arc<Idle>,
    must_roll_back: bool,
}

fn options(url: &ServiceUrl) -> sqlx::Result<PgConnectOptions> {
    let options = url.expose().parse::<PgConnectOptions>()?.disable_statement_logging();
    // PgBouncer refuses a connection that sets it.
    Ok(options.extra_float_digits(None))
}

/// A connection outside the pool, with no limit on how long its work takes.
pub async fn connect(url: &ServiceUrl) -> anyhow::Result<PgConnection> {
    let (mut connection, mut other) = tokio::try_join!(connect_once(url), connect_once(url))?;
    let checked = tokio::time::timeout(TIMEOUT, require_own_sessions(&mut connection, &mut other));
    checked.await.context("it does not answer")??;
    other.close().await?;
    Ok(connection)
}

async fn connect_once(url: &ServiceUrl) -> anyhow::Result<PgConnection> {
    let connected = tokio::time::timeout(TIMEOUT, options(url)?.connect()).await;
    connected.context("it does not answer")?.map_err(|error| match error {
        // Its full text ends in a line number of Postgres's own source, which only misleads.
        sqlx::Error::Database(refusal) => anyhow::Error::msg(refusal.message().to_owned()),
        error => error.into(),
    })
}

impl Pool {
    pub async fn open(url: &ServiceUrl) -> anyhow::Result<Self> {
        let mut first = connect(url).await?;
        super::statement::Connection::Postgres(&mut first).migrate().await?;
        first.close().await?;
        Ok(Self {
            options: Box::new(options(url)?),
            normal: Share::of(CONNECTIONS),
            saving: Share::of(CONNECTIONS_FOR_SAVING),
            renewed_at: Mutex::new(Instant::now()),
        })
    }

    /// It waits for as long as Postgres is away, so give it a time limit.
    pub async fn borrow(&self, priority: Priority) -> Result<PooledConnection> {
        let Share { permits, idle } = match priority {
            Priority::Normal => &self.normal,
            Priority::Saving => &self.saving,
        };
        let permit = permits.clone().acquire_owned().await.map_err(|_| sqlx::Error::PoolClosed)?;
        let open = loop {
            let Some((mut open, used_at)) = idle.lock().pop() else {
                break self.connect().await?;
            };
            if self.is_outdated(&open) {
                continue;
            }
            if used_at.elapsed() <= TRUSTED_IDLE || answers(open.connection.ping()).await {
                break open;
            }
            // Whatever broke this one has broken those that rested even longer.
            idle.lock().retain(|(_, other_used_at)| *other_used_at > used_at);
        };
        Ok(PooledConnection {
            parts: Some((open, permit)),
            idle: idle.clone(),
            must_roll_back: false,
        })
    }

    /// After a failover, connections may still reach the server that is now read-only.
    pub fn note_failure(&self, error: &sqlx::Error) {
        if error.as_database_error().and_then(|it| it.code()).is_some_and(|it| it == READ_ONLY) {
            self.renew_connections();
        }
    }

    pub fn renew_connections(&self) {
        *self.renewed_at.lock() = Instant::now();
        self.normal.idle.lock().clear();
        self.saving.idle.lock().clear();
    }

    pub async fn close(&self) {
        let mut idle = Vec::new();
        for share in [&self.normal, &self.saving] {
            share.permits.close();
            idle.append(&mut share.idle.lock());
        }
        let closing = join_all(idle.into_iter().map(|(open, _)| open.connection.close()));
        tokio::time::timeout(CLOSING_TIMEOUT, closing).await.ok();
    }

    fn is_outdated(&self, open: &OpenConnection) -> bool {
        open.opened_at < *self.renewed_at.lock() || open.opened_at.elapsed() > LONGEST_LIFE
    }

    async fn connect(&self) -> sqlx::Result<OpenConnection> {
        loop {
            let opened_at = Instant::now();
            match self.options.connect().await {
                Ok(mut connection) => {
                    connection.execute(SESSION_SETTINGS).await?;
                    return Ok(OpenConnection { connection, opened_at });
                }
                Err(error) if is_restarting(&error) => tokio::time::sleep(RETRY_DELAY).await,
                Err(error) => return Err(error),
            }
        }
    }
}

fn is_restarting(error: &sqlx::Error) -> bool {
    match error {
        sqlx::Error::Io(error) => error.kind() == std::io::ErrorKind::ConnectionRefused,
        sqlx::Error::Database(error) => error.is_transient_in_connect_phase(),
        _ => false,
    }
}

async fn answers<T>(request: impl Future<Output = sqlx::Result<T>>) -> bool {
    matches!(tokio::time::timeout(PING_TIMEOUT, request).await, Ok(Ok(_)))
}

impl PooledConnection {
    pub fn connection(&mut self) -> &mut PgConnection {
        &mut self.parts.as_mut().expect("they are taken only as the loan ends").0.connection
    }

    /// Begins a transaction that lasts until the loan is dropped.
    pub async fn hold(&mut self, begin: &'static str) -> Result<()> {
        self.must_roll_back = true;
        self.connection().execute(begin).await?;
        Ok(())
    }

    /// Ends the loan after a use that has gone well, and passes on what that gave.
    pub fn release<T>(mut self, result: T) -> Result<T> {
        if let Some((open, _permit)) = self.parts.take() {
            self.idle.lock().push((open, Instant::now()));
        }
        Ok(result)
    }
}

impl Drop for PooledConnection {
    fn drop(&mut self) {
        let Some((mut open, permit)) = self.parts.take() else { return };
        let idle = self.idle.clone();
        let must_roll_back = self.must_roll_back;
        spawn_detached(async move {
            // A ping also sends the rollback of a dropped `Transaction`.
            let is_sound = if must_roll_back {
                answers(open.connection.execute("ROLLBACK")).await
            } else {
                answers(open.connection.ping()).await
            };
            if is_sound {
                idle.lock().push((open, Instant::now()));
            }
            drop(permit);
        });
    }
}

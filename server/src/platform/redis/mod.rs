//! The connection for Redis commands.

mod check;

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use redis::{
    AsyncConnectionConfig, Client, FromRedisValue, Pipeline, RedisResult,
    aio::MultiplexedConnection,
};

pub use self::check::{check_publishing, check_subscribing, explain};
use crate::platform::{
    error::{Error, Result},
    service_url::ServiceUrl,
};

const TIMEOUT: Duration = Duration::from_secs(2);
/// After a timeout, calls fail at once for this long, so that not every caller waits one out.
const PAUSE_AFTER_TIMEOUT: Duration = Duration::from_secs(1);

pub struct RedisConnection {
    pub client: Client,
    /// Begins every key and channel. Pub/sub ignores database numbers, so they cannot do this.
    pub prefix: String,
    /// Held while connecting, so that a crowd of callers makes one connection.
    connection: tokio::sync::Mutex<Option<MultiplexedConnection>>,
    timed_out_at: Mutex<Option<Instant>>,
}

impl RedisConnection {
    /// It connects when it is first used.
    pub fn new(url: &ServiceUrl, prefix: String) -> Result<Self> {
        Ok(Self {
            client: Client::open(url.expose())?,
            prefix,
            connection: tokio::sync::Mutex::new(None),
            timed_out_at: Mutex::new(None),
        })
    }

    /// After any failure the next call connects afresh, since a timeout alone would leave a dead
    /// connection in use.
    pub async fn run<T: FromRedisValue>(&self, commands: &Pipeline) -> Result<T> {
        if self.timed_out_at.lock().is_some_and(|at| at.elapsed() < PAUSE_AFTER_TIMEOUT) {
            return Err(Error::Timeout("Redis"));
        }
        let result =
            with_timeout(async { commands.query_async(&mut self.connect().await?).await }).await;
        if let Err(Error::Timeout(_)) = result {
            *self.timed_out_at.lock() = Some(Instant::now());
        }
        // If it is locked, another call is connecting already, or is about to fail in the same way.
        if let (Err(_), Ok(mut connection)) = (&result, self.connection.try_lock()) {
            *connection = None;
        }
        result
    }

    async fn connect(&self) -> RedisResult<MultiplexedConnection> {
        let mut kept = self.connection.lock().await;
        if let Some(connection) = &*kept {
            return Ok(connection.clone());
        }
        let config =
            AsyncConnectionConfig::new().set_response_timeout(None).set_connection_timeout(None);
        let connection = self.client.get_multiplexed_async_connection_with_config(&config).await?;
        Ok(kept.insert(connection).clone())
    }
}

pub async fn with_timeout<T>(work: impl Future<Output = RedisResult<T>>) -> Result<T> {
    Ok(tokio::time::timeout(TIMEOUT, work).await.map_err(|_| Error::Timeout("Redis"))??)
}

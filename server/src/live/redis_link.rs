//! The connection for Redis commands.

use std::time::Duration;

use parking_lot::Mutex;
use redis::{AsyncConnectionConfig, Client, FromRedisValue, Pipeline, aio::MultiplexedConnection};

use crate::{
    error::{Error, Result},
    service_url::ServiceUrl,
};

const PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct RedisLink {
    pub client: Client,
    /// Begins every key and channel. Pub/sub ignores database numbers, so they cannot do this.
    pub prefix: String,
    connection: Mutex<Option<MultiplexedConnection>>,
}

impl RedisLink {
    pub async fn open(url: &ServiceUrl, prefix: String) -> Result<Self> {
        let link =
            Self { client: Client::open(url.expose())?, prefix, connection: Mutex::default() };
        link.run::<()>(redis::pipe().cmd("PING").ignore()).await?;
        Ok(link)
    }

    /// After any failure the next call connects afresh, since a timeout alone would leave a dead
    /// connection in use.
    pub async fn run<T: FromRedisValue>(&self, commands: &Pipeline) -> Result<T> {
        let attempt = async { commands.query_async(&mut self.connect().await?).await };
        let result = patiently(attempt).await;
        if result.is_err() {
            self.connection.lock().take();
        }
        result
    }

    async fn connect(&self) -> redis::RedisResult<MultiplexedConnection> {
        let known = self.connection.lock().clone();
        if let Some(connection) = known {
            return Ok(connection);
        }
        let config =
            AsyncConnectionConfig::new().set_response_timeout(None).set_connection_timeout(None);
        let connection = self.client.get_multiplexed_async_connection_with_config(&config).await?;
        Ok(self.connection.lock().get_or_insert(connection).clone())
    }
}

pub(super) async fn patiently<T>(work: impl Future<Output = redis::RedisResult<T>>) -> Result<T> {
    Ok(tokio::time::timeout(PATIENCE, work).await.map_err(|_| Error::Timeout("Redis"))??)
}

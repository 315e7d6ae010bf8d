//! The connection for Redis commands.

use std::{
    borrow::Borrow,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use redis::{
    AsyncConnectionConfig, Client, FromRedisValue, InfoDict, Pipeline, RedisResult,
    aio::MultiplexedConnection,
};

use crate::{
    error::{Error, Result},
    service_url::ServiceUrl,
};

const PATIENCE: Duration = Duration::from_secs(2);
/// After a timeout, calls fail at once for this long, so that not every caller waits one out.
const PAUSE_AFTER_TIMEOUT: Duration = Duration::from_secs(1);

pub(super) struct RedisLink {
    pub client: Client,
    /// Begins every key and channel. Pub/sub ignores database numbers, so they cannot do this.
    pub prefix: String,
    /// Held while connecting, so that a crowd of callers makes one connection.
    session: tokio::sync::Mutex<Option<Session>>,
    timed_out_at: Mutex<Option<Instant>>,
}

#[derive(Clone)]
struct Session {
    connection: MultiplexedConnection,
    life: String,
}

impl RedisLink {
    pub async fn open(url: &ServiceUrl, prefix: String) -> Result<Self> {
        let (client, session, timed_out_at) =
            (Client::open(url.expose())?, None.into(), None.into());
        let link = Self { client, prefix, session, timed_out_at };
        link.run::<()>(redis::pipe().cmd("PING").ignore()).await?;
        Ok(link)
    }

    pub async fn run<T: FromRedisValue>(&self, commands: &Pipeline) -> Result<T> {
        self.run_in_life(|_| commands).await
    }

    /// `commands` is given a name that changes when Redis restarts or fails over.
    ///
    /// After any failure the next call connects afresh, since a timeout alone would leave a dead
    /// connection in use.
    pub async fn run_in_life<T: FromRedisValue, Commands: Borrow<Pipeline>>(
        &self,
        commands: impl FnOnce(&str) -> Commands,
    ) -> Result<T> {
        if self.timed_out_at.lock().is_some_and(|at| at.elapsed() < PAUSE_AFTER_TIMEOUT) {
            return Err(Error::Timeout("Redis"));
        }
        let attempt = async {
            let Session { mut connection, life } = self.connect().await?;
            let commands = commands(&life);
            commands.borrow().query_async(&mut connection).await
        };
        let result = patiently(attempt).await;
        if let Err(Error::Timeout(_)) = result {
            *self.timed_out_at.lock() = Some(Instant::now());
        }
        // If it is locked, another call is connecting already, or is about to fail in the same way.
        if let (Err(_), Ok(mut session)) = (&result, self.session.try_lock()) {
            *session = None;
        }
        result
    }

    async fn connect(&self) -> RedisResult<Session> {
        let mut session = self.session.lock().await;
        if let Some(session) = &*session {
            return Ok(session.clone());
        }
        let config =
            AsyncConnectionConfig::new().set_response_timeout(None).set_connection_timeout(None);
        let mut connection =
            self.client.get_multiplexed_async_connection_with_config(&config).await?;
        // Some hosts forbid INFO.
        let info = redis::cmd("INFO").arg("server").query_async::<InfoDict>(&mut connection).await;
        let life = info.ok().and_then(|info| info.get("run_id")).unwrap_or_default();
        Ok(session.insert(Session { connection, life }).clone())
    }
}

pub(super) async fn patiently<T>(work: impl Future<Output = RedisResult<T>>) -> Result<T> {
    Ok(tokio::time::timeout(PATIENCE, work).await.map_err(|_| Error::Timeout("Redis"))??)
}

//! How a node and its back ends are doing.

use std::{sync::Arc, time::Duration};

use parlor_shared::protocol::RunId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::{
    sync::Mutex,
    time::{Instant, timeout},
};

use crate::{
    features::Features,
    platform::{
        error::{Error, Result},
        metrics::Metrics,
        node::Node,
    },
    transport::socket::SocketRegistry,
};

/// Less than monitors wait for an answer.
pub const PROBE_TIMEOUT: Duration = Duration::from_secs(3);
/// Anyone may ask for `/readyz`, and must not cause a write each time.
const WRITE_CHECK_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Health {
    pub version: String,
    /// New at each start.
    pub node: String,
    /// The same for all nodes on one database.
    pub installation: String,
    pub time_zone: String,
    pub database: BackEnd,
    /// Rankings and messages between nodes.
    pub live: BackEnd,
    pub sockets: i64,
    pub open_runs: i64,
    /// How long the oldest move that is not saved has waited.
    pub journal_lag_ms: u64,
    pub saving: Saving,
    /// What the database last said, while `saving` is not `up`.
    pub saving_failure: Option<String>,
    /// Runs that the database does not take. They stay on this node, which keeps trying.
    pub runs_set_aside: Vec<RunId>,
    /// For how long results have failed to reach the live rankings.
    pub leaderboard_lag_ms: u64,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct BackEnd {
    pub name: String,
    pub is_up: bool,
    /// How long it took over the simplest request.
    pub answer_ms: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Saving {
    Up,
    /// Some runs are set aside, and the others are saved.
    Degraded,
    /// The database takes no write, or moves have waited over five seconds.
    Down,
}

pub struct HealthCheck {
    features: Arc<Features>,
    sockets: Arc<SocketRegistry>,
    /// The last trial write: when it ended, and why it failed.
    last_write: Mutex<Option<(Instant, Option<String>)>>,
}

impl HealthCheck {
    pub fn new(features: Arc<Features>, sockets: Arc<SocketRegistry>) -> Self {
        Self { features, sockets, last_write: Mutex::new(None) }
    }

    pub fn is_shutting_down(&self) -> bool {
        self.sockets.is_closing()
    }

    pub async fn run(&self) -> Health {
        let Node { id, installation, db, redis, metrics, .. } = &*self.features.node;
        let live_name = if redis.is_some() { "Redis" } else { "in this process" };
        let (database, live, write_failure) = tokio::join!(
            Box::pin(BackEnd::asked(db.name(), db.time())),
            Box::pin(BackEnd::asked(live_name, self.check_live())),
            self.write_failure()
        );
        let backlog = self.features.play.backlog();
        let saving = if write_failure.is_some() || backlog.is_stalled {
            Saving::Down
        } else if backlog.set_aside.is_empty() {
            Saving::Up
        } else {
            Saving::Degraded
        };
        Health {
            version: env!("CARGO_PKG_VERSION").into(),
            node: id.clone(),
            installation: installation.id.clone(),
            time_zone: self.features.site.time_zone().to_string(),
            database,
            live,
            sockets: metrics.sockets.get(),
            open_runs: metrics.open_runs.get(),
            // Rounded up, so that 0 means that every move is saved.
            journal_lag_ms: backlog.lag.as_nanos().div_ceil(1_000_000) as u64,
            saving,
            saving_failure: write_failure.or(backlog.last_failure).filter(|_| saving != Saving::Up),
            runs_set_aside: backlog.set_aside,
            leaderboard_lag_ms: self.features.leaderboards.lag().as_millis() as u64,
        }
    }

    async fn check_live(&self) -> Result<()> {
        self.features.leaderboards.check().await?;
        self.features.node.pubsub.check().await
    }

    async fn write_failure(&self) -> Option<String> {
        let mut last = self.last_write.lock().await;
        if last.as_ref().is_none_or(|(at, _)| at.elapsed() > WRITE_CHECK_INTERVAL) {
            let failure = probe(self.features.node.db.check_writable()).await.err();
            *last = Some((Instant::now(), failure.map(|error| error.to_string())));
        }
        last.as_ref().and_then(|(_, failure)| failure.clone())
    }
}

async fn probe<T>(request: impl Future<Output = Result<T>>) -> Result<T> {
    timeout(PROBE_TIMEOUT, request).await.map_err(|_| Error::Timeout("the database"))?
}

impl BackEnd {
    async fn asked<T>(name: &str, request: impl Future<Output = Result<T>>) -> Self {
        let began = Instant::now();
        let is_up = probe(request).await.is_ok();
        Self { name: name.into(), is_up, answer_ms: began.elapsed().as_millis() as u64 }
    }
}

impl Health {
    pub(crate) fn set_gauges(&self, metrics: &Metrics) {
        for (service, back_end) in [("database", &self.database), ("redis", &self.live)] {
            metrics.backend_up.get_or_create(&[("service", service)]).set(back_end.is_up.into());
        }
        metrics.journal_lag_seconds.set(self.journal_lag_ms as f64 / 1000.0);
        metrics.saving_up.set((self.saving != Saving::Down).into());
        metrics.runs_set_aside.set(self.runs_set_aside.len() as i64);
        metrics.leaderboard_lag_seconds.set(self.leaderboard_lag_ms as f64 / 1000.0);
    }
}

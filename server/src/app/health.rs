//! How a node and its back ends are doing.

use std::time::Duration;

use parlor_shared::protocol::RunId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::{
    sync::Mutex,
    time::{Instant, timeout},
};

use crate::{
    features::App,
    platform::{
        db::Store,
        error::{Error, Result},
        metrics::Metrics,
        node::Node,
    },
};

/// Less than monitors wait for an answer.
const PROBE_PATIENCE: Duration = Duration::from_secs(3);
/// Anyone may ask for `/readyz`, and must not cause a write each time.
const WRITE_CHECK_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Health {
    pub version: String,
    /// New at each start.
    pub node: String,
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

/// The last trial write: when it ended, and why it failed.
#[derive(Default)]
pub struct WriteCheck(Mutex<Option<(Instant, Option<String>)>>);

impl WriteCheck {
    async fn failure(&self, store: &Store) -> Option<String> {
        let mut last = self.0.lock().await;
        if last.as_ref().is_none_or(|(at, _)| at.elapsed() > WRITE_CHECK_INTERVAL) {
            let failure = probe(store.check_writable()).await.err();
            *last = Some((Instant::now(), failure.map(|error| error.to_string())));
        }
        last.as_ref().and_then(|(_, failure)| failure.clone())
    }
}

async fn probe<T>(request: impl Future<Output = Result<T>>) -> Result<T> {
    timeout(PROBE_PATIENCE, request).await.map_err(|_| Error::Timeout("the database"))?
}

impl Health {
    pub(crate) async fn of(app: &App) -> Self {
        let Node { id, store, live, metrics, .. } = &*app.node;
        let (time, live_check, write_failure) =
            tokio::join!(probe(store.time()), probe(live.check()), app.write_check.failure(store));
        let backlog = app.play.backlog();
        let saving = if write_failure.is_some() || backlog.is_stalled {
            Saving::Down
        } else if backlog.set_aside.is_empty() {
            Saving::Up
        } else {
            Saving::Degraded
        };
        Self {
            version: env!("CARGO_PKG_VERSION").into(),
            node: id.clone(),
            database: BackEnd { name: store.name().into(), is_up: time.is_ok() },
            live: BackEnd { name: live.name().into(), is_up: live_check.is_ok() },
            sockets: metrics.sockets.get(),
            open_runs: metrics.open_runs.get(),
            // Rounded up, so that 0 means that every move is saved.
            journal_lag_ms: backlog.lag.as_nanos().div_ceil(1_000_000) as u64,
            saving,
            saving_failure: write_failure.or(backlog.last_failure).filter(|_| saving != Saving::Up),
            runs_set_aside: backlog.set_aside,
            leaderboard_lag_ms: app.leaderboards.lag().as_millis() as u64,
        }
    }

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

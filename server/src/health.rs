//! How a node and its back ends are doing.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use crate::node::Node;

/// Less than monitors wait for an answer.
const PROBE_PATIENCE: Duration = Duration::from_secs(3);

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
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct BackEnd {
    pub name: String,
    pub is_up: bool,
}

impl Health {
    pub(crate) async fn of(node: &Node) -> Self {
        let Node { store, live, metrics, .. } = node;
        let (time, ping) = tokio::join!(
            timeout(PROBE_PATIENCE, store.time()),
            timeout(PROBE_PATIENCE, live.ping())
        );
        Self {
            version: env!("CARGO_PKG_VERSION").into(),
            node: node.id.clone(),
            database: BackEnd { name: store.name().into(), is_up: matches!(time, Ok(Ok(_))) },
            live: BackEnd { name: live.name().into(), is_up: matches!(ping, Ok(Ok(()))) },
            sockets: metrics.sockets.get(),
            open_runs: metrics.open_runs.get(),
            journal_lag_ms: metrics.journal_lag().as_millis() as u64,
        }
    }
}

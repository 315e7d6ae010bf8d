//! Calls for a finished run.

use parlor_shared::{protocol::RunId, replay::Replay};

use crate::net::api::{Reply, get, read, with_code};

/// `code` is its player's watch code, which a stranger needs.
pub async fn replay(run: RunId, code: Option<String>) -> Reply<Replay> {
    read(get(&with_code(format!("runs/{run}"), code.as_deref())).await?)
}

pub fn replay_file(run: RunId, code: Option<&str>) -> String {
    with_code(format!("/api/v1/runs/{run}/file"), code)
}

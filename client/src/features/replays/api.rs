//! Calls for a finished run.

use parlor_shared::{protocol::RunId, replay::Replay};

use crate::net::api::{Reply, escaped, get, read};

/// `code` is its player's watch code, which a stranger needs.
pub async fn replay(run: RunId, code: Option<String>) -> Reply<Replay> {
    read(get(&format!("runs/{run}{}", query(code.as_deref()))).await?)
}

pub fn replay_file(run: RunId, code: Option<&str>) -> String {
    format!("/api/v1/runs/{run}/file{}", query(code))
}

fn query(code: Option<&str>) -> String {
    code.map(|code| format!("?code={}", escaped(code))).unwrap_or_default()
}

//! The calls for a run's analysis.

use parlor_shared::{
    protocol::{RunId, api::Analysis},
    replay::Replay,
};

use crate::net::api::{Reply, get, read, with_code};

pub async fn analysis(run: RunId, code: Option<&str>) -> Reply<Analysis> {
    read(get(&with_code(format!("runs/{run}/analysis"), code)).await?)
}

pub async fn with_replay(run: RunId, code: Option<String>) -> Reply<(Replay, Analysis)> {
    let replay = read(get(&with_code(format!("runs/{run}"), code.as_deref())).await?)?;
    Ok((replay, analysis(run, code.as_deref()).await?))
}

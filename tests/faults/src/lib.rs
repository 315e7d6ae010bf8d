//! Real `parlor` processes, with a Postgres and a Redis of their own, and ways to break all of
//! them. Everything listens on loopback, and ends when it is dropped.

mod checker;
mod cluster;
mod database;
mod distant_rush;
mod fault;
mod fault_run;
pub mod flood;
mod process;
mod proxy;
mod services;

use std::{net::SocketAddr, time::Duration};

use anyhow::Context;
use parlor_loadtest::{Plan, Scenario};

pub use self::{
    checker::{Check, Findings, check},
    cluster::{Cluster, Node, OPERATOR_TOKEN},
    database::{Database, Link},
    distant_rush::DistantRush,
    fault::Fault,
    fault_run::{FaultRun, Summary},
    process::{Process, program, resident_kib, with_clock_off_by},
    proxy::{Flow, Proxy},
    services::{Postgres, Redis},
};

/// Only something that has gone wrong takes this long.
const TIMEOUT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The scenario's usual plan, for a server that has [`OPERATOR_TOKEN`].
pub fn load_on(server: SocketAddr, scenario: Scenario) -> anyhow::Result<Plan> {
    Ok(Plan::new(scenario, vec![server.to_string().parse()?], OPERATOR_TOKEN.into()))
}

async fn in_time<T>(what: &str, work: impl Future<Output = T>) -> anyhow::Result<T> {
    tokio::time::timeout(TIMEOUT, work).await.with_context(|| format!("waited in vain for {what}"))
}

/// Tries until it works, and otherwise reports the last failure.
async fn persist<T, Attempt: Future<Output = anyhow::Result<T>>>(
    mut attempt: impl FnMut() -> Attempt,
) -> anyhow::Result<T> {
    let began = tokio::time::Instant::now();
    loop {
        match attempt().await {
            Err(_) if began.elapsed() < TIMEOUT => tokio::time::sleep(POLL_INTERVAL).await,
            result => return result,
        }
    }
}

/// For plain HTTP on loopback. It reads no list of authorities, which is slow.
pub fn http_client() -> reqwest::ClientBuilder {
    parlor_server::crypto_provider().install_default().ok();
    reqwest::Client::builder().no_proxy().tls_certs_only([])
}

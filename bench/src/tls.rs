//! What TLS costs: built in, and in Caddy with the shipped Caddyfile.

use std::{env, net::TcpListener, process::Stdio, time::Duration};

use anyhow::{Context, ensure};
use parlor_faults::resident_kib;
use parlor_loadtest::{Plan, Scenario, Verdict};
use tempfile::TempDir;
use tokio::{
    net::TcpStream,
    process::{Child, Command},
};

use crate::{
    figures::{CPU_PER_MOVE, Figures, MEMORY_PER_PLAYER, MOVE_P99},
    parlor::{Load, measure},
    servers::{BackEnd, Server, Services},
    usage::{cpu_us, peak_memory_mib},
};

const PLAYERS: u32 = 2000;
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
pub enum Tls {
    None,
    BuiltIn,
    Caddy,
}

pub async fn play(services: &Services, tls: Tls) -> anyhow::Result<Figures> {
    let folder = env::var("CERTIFICATES").context("CERTIFICATES is not set: use bench/run")?;
    let [chain, key] = ["crt", "key"].map(|ending| format!("{folder}/server.{ending}"));
    let flags = match tls {
        Tls::None => Vec::new(),
        Tls::BuiltIn => vec!["--tls-cert", &chain, "--tls-key", &key],
        Tls::Caddy => vec!["--trusted-proxy", "127.0.0.1"],
    };
    services.empty_database().await?;
    let server = Server::parlor(services, BackEnd::Postgres, &flags).await?;
    let scratch = TempDir::new()?;
    let mut caddy = None;
    let url = match tls {
        Tls::None => format!("http://{}", server.address),
        Tls::BuiltIn => format!("https://{}", server.address),
        Tls::Caddy => caddy.insert(start_caddy(&server, (&chain, &key), &scratch).await?).1.clone(),
    };
    let proxy = caddy.as_ref().and_then(|(child, _)| child.id());
    let processes = || [server.process].into_iter().chain(proxy);
    let idle_kib = processes().map(resident_kib).sum::<anyhow::Result<u64>>()?;

    let plan = Load::new(Scenario::Pour, PLAYERS, 3.0, 15).plan(&server)?;
    let plan = Plan { endpoints: vec![url.parse()?], ..plan };
    let used = || {
        let proxy_us = proxy.map(cpu_us).transpose()?.unwrap_or(0);
        Ok(server.cpu(services)?.total_us() + proxy_us as f64)
    };
    let (report, before, after) = measure(plan, used).await?;
    let peak_kib = processes().map(peak_memory_mib).sum::<anyhow::Result<f64>>()? * 1024.0;
    let mut figures = Figures::default();
    figures.add("passed", f64::from(report.verdict == Verdict::Pass));
    figures.add(CPU_PER_MOVE, (after - before) / report.moves as f64);
    figures.add(MEMORY_PER_PLAYER, (peak_kib - idle_kib as f64) / f64::from(PLAYERS));
    figures.add(MOVE_P99, report.latency_ms.p99);
    Ok(figures)
}

/// With its address.
async fn start_caddy(
    server: &Server,
    (chain, key): (&str, &str),
    scratch: &TempDir,
) -> anyhow::Result<(Child, String)> {
    let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
    let url = format!("https://{address}");
    let shipped = include_str!("../../deploy/compose/Caddyfile");
    let site = format!("{url} {{\nbind 127.0.0.1\ntls {chain} {key}");
    let file = scratch.path().join("Caddyfile");
    std::fs::write(&file, shipped.replace("{$PARLOR_DOMAIN} {", &site))?;
    let mut command = Command::new("caddy");
    command.arg("run").arg("--config").arg(file).env("HOME", scratch.path());
    command.env("CADDY_OPTIONS", "auto_https off").env("PARLOR_NODES", server.address.to_string());
    let mut child = command.stderr(Stdio::null()).kill_on_drop(true).spawn()?;
    while TcpStream::connect(address).await.is_err() {
        ensure!(child.try_wait()?.is_none(), "Caddy did not start");
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    Ok((child, url))
}

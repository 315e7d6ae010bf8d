//! A benchmark: good players' latency and the node's memory, with and without bad clients.

use std::{
    fmt,
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use futures_util::{SinkExt, StreamExt};
use parlor_loadtest::{Control, Plan, Report, Scenario, Status};
use parlor_shared::protocol::{self, Format, Request, api::Guest};
use reqwest::Method;
use tokio::{task::JoinSet, time::MissedTickBehavior};
use tokio_tungstenite::{
    connect_async_with_config,
    tungstenite::{Message, protocol::WebSocketConfig},
};

use crate::{Cluster, Flow, Proxy, load_on};

const FLOODERS: usize = 100;
/// Together they stay just under the limit for an address, so that their frames are read.
const SOCKET_INTERVAL: Duration = Duration::from_millis(250);
/// Twice a socket's burst, from every tenth flooder.
const FRAMES_OF_A_TORRENT: usize = 2_000;
const MEMORY_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Attack {
    None,
    BadFrames,
    /// 100 of them, on a player who makes 200 moves a second.
    StalledWatchers,
}

pub struct Measurement {
    attack: Attack,
    pub load: Report,
    /// Of the watched player and their watchers.
    pub audience: Option<Report>,
    /// Every five seconds.
    resident_mib: Vec<u64>,
    sockets_closed: u64,
    frames_sent: u64,
}

#[derive(Default)]
struct Tally {
    sockets_closed: AtomicU64,
    frames_sent: AtomicU64,
}

pub async fn measure(
    players: u32,
    duration: Duration,
    attack: Attack,
) -> anyhow::Result<Measurement> {
    let cluster = Cluster::on_sqlite().await?;
    let address = cluster.address_of(0).await?;
    let tally = Arc::<Tally>::default();
    let mut flooders = JoinSet::new();
    for number in (0..FLOODERS).filter(|_| attack == Attack::BadFrames) {
        let guest: Guest = cluster.request(Method::POST, "/guests").send().await?.json().await?;
        flooders.spawn(flood(format!("ws://{address}/ws"), guest, number, tally.clone()));
    }
    let is_stalled = attack == Attack::StalledWatchers;
    let audience = is_stalled.then(|| tokio::spawn(stall_watchers(address, duration)));
    let usual = load_on(address, Scenario::Free)?;
    let control = Control::default();
    let plan = Plan { players, spectators: players / 5, rate: 2.0, duration, ..usual };
    let load = parlor_loadtest::run(plan, &control);
    let mut load = Box::pin(load);
    let mut resident_mib = Vec::new();
    let load = loop {
        match tokio::time::timeout(MEMORY_INTERVAL, &mut load).await {
            Ok(report) => break report?,
            Err(_) => resident_mib.push(cluster.resident_kib(0).await? >> 10),
        }
    };
    let sockets_closed = tally.sockets_closed.load(Relaxed);
    let frames_sent = tally.frames_sent.load(Relaxed);
    let audience = match audience {
        Some(audience) => Some(audience.await??),
        None => None,
    };
    Ok(Measurement { attack, load, audience, resident_mib, sockets_closed, frames_sent })
}

/// Every other watcher is behind a proxy that stops reading, until it gives up and comes directly.
async fn stall_watchers(node: SocketAddr, duration: Duration) -> anyhow::Result<Report> {
    let tunnel = Proxy::to(node)?;
    let control = Control::default();
    let usual = load_on(node, Scenario::Pour)?;
    let mut plan = Plan { players: 1, spectators: 200, rate: 200.0, duration, ..usual };
    plan.endpoints.push(tunnel.address.to_string().parse()?);
    plan.thresholds.errors = 100;
    let stall = async {
        control.status().wait_for(|status| matches!(status, Status::Playing { .. })).await?;
        tunnel.set_flow(Flow::Held);
        Ok(())
    };
    Ok(tokio::try_join!(Box::pin(parlor_loadtest::run(plan, &control)), stall)?.0)
}

fn bad_frames(flooder: usize) -> Vec<Vec<u8>> {
    match flooder % 10 {
        0 => vec![Format::MessagePack.encode(&[0, 7, 0, 9, 9]); FRAMES_OF_A_TORRENT],
        1 | 2 => vec![vec![0; 60_000]],
        3 | 4 => vec![vec![0x91; 4_000]],
        5 | 6 => vec![vec![0xDD, 0xFF, 0xFF, 0xFF, 0xFF]],
        _ => vec![(0..200).map(|_| rand::random()).collect()],
    }
}

async fn flood(url: String, guest: Guest, flooder: usize, tally: Arc<Tally>) {
    let hello = Request::Hello { protocol: protocol::VERSION, token: Some(guest.token) };
    tokio::time::sleep(SOCKET_INTERVAL.mul_f64(flooder as f64 / FLOODERS as f64)).await;
    let mut turns = tokio::time::interval(SOCKET_INTERVAL);
    turns.set_missed_tick_behavior(MissedTickBehavior::Skip);
    loop {
        turns.tick().await;
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let Ok((mut socket, _)) = connect_async_with_config(&url, Some(config), true).await else {
            continue;
        };
        let frames = bad_frames(flooder);
        tally.frames_sent.fetch_add(frames.len() as u64, Relaxed);
        for frame in [Format::MessagePack.encode(&hello)].into_iter().chain(frames) {
            socket.feed(Message::binary(frame)).await.ok();
        }
        socket.flush().await.ok();
        while let Some(Ok(frame)) = socket.next().await {
            if frame.is_close() {
                tally.sockets_closed.fetch_add(1, Relaxed);
                socket.flush().await.ok();
                break;
            }
        }
    }
}

impl fmt::Display for Measurement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { attack, load, audience, resident_mib, sockets_closed, frames_sent } = self;
        writeln!(f, "== {attack:?}\n{load}\n{resident_mib:?} MiB, every {MEMORY_INTERVAL:?}")?;
        audience.iter().try_for_each(|audience| writeln!(f, "{audience}"))?;
        write!(f, "{frames_sent} bad frames, {sockets_closed} sockets closed with a reason")
    }
}

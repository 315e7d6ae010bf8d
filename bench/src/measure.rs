//! One run of one case.

use std::{rc::Rc, time::Duration};

use anyhow::Context;
use parlor_faults::{load_on, resident_kib};
use parlor_loadtest::{Control, Plan, Scenario, Spread, Status};
use serde::Serialize;
use tokio::{
    task::{JoinSet, LocalSet},
    time::{sleep_until, timeout},
};

use crate::{
    cases::{Case, Load, Target},
    dialect::Dialect,
    peer_load::{self, Crowd},
    servers::{Server, Services},
    usage::cpu_us,
};

const WARM_UP: Duration = Duration::from_secs(4);
const LONGEST_RUN: Duration = Duration::from_secs(600);

#[derive(Serialize)]
pub struct Figures {
    pub moves_per_second: f64,
    /// CPU per move, of the server, Postgres and Redis.
    pub cpu_us: [f64; 3],
    pub kib_per_socket: f64,
    pub p50_ms: f64,
    pub p99_ms: f64,
    /// Errors, mismatches and lost moves. A peer's would end the benchmark.
    pub faults: u64,
    /// Only the load tester knows.
    pub is_generator_the_bottleneck: Option<bool>,
}

struct Gauge<'a> {
    server: &'a Server,
    services: &'a Services,
    idle_kib: u64,
    sockets: u32,
    window: Duration,
}

struct Reading {
    moves: u64,
    cpu_us: [u64; 3],
    resident_kib: u64,
}

impl Gauge<'_> {
    fn read(&self, moves: u64) -> anyhow::Result<Reading> {
        let server = self.server.process;
        let Services { postgres, redis, .. } = self.services;
        let cpu_us = [cpu_us(server)?, cpu_us(*postgres)?, cpu_us(*redis)?];
        Ok(Reading { moves, cpu_us, resident_kib: resident_kib(server)? })
    }

    fn figures(&self, [first, last]: [Reading; 2], latency_ms: &Spread) -> Figures {
        let moves = (last.moves - first.moves) as f64;
        let used_us = |of: usize| last.cpu_us[of].saturating_sub(first.cpu_us[of]) as f64;
        let grown_kib = last.resident_kib.saturating_sub(self.idle_kib) as f64;
        Figures {
            moves_per_second: moves / self.window.as_secs_f64(),
            cpu_us: [0, 1, 2].map(|of| used_us(of) / moves),
            kib_per_socket: grown_kib / f64::from(self.sockets),
            p50_ms: latency_ms.p50,
            p99_ms: latency_ms.p99,
            faults: 0,
            is_generator_the_bottleneck: None,
        }
    }
}

pub async fn run(case: Case, window: Duration, services: &Services) -> anyhow::Result<Figures> {
    let Case(load, target) = case;
    let server = &Server::start(case.1, services).await?;
    let idle_kib = resident_kib(server.process)?;
    let gauge = Gauge { server, services, idle_kib, sockets: load.sockets(), window };
    let work = async {
        match target {
            Target::Floor => of_peer(Dialect::Echo, load, &gauge).await,
            Target::Colyseus => of_peer(Dialect::Colyseus, load, &gauge).await,
            Target::SocketIo => of_peer(Dialect::SocketIo, load, &gauge).await,
            Target::Postgres(scenario) | Target::Sqlite(scenario) => {
                of_parlor(scenario, load, &gauge).await
            }
        }
    };
    let figures = timeout(LONGEST_RUN, LocalSet::new().run_until(Box::pin(work))).await;
    figures.context("it took too long").flatten().with_context(|| format!("{case} failed"))
}

async fn of_peer(dialect: Dialect, load: Load, gauge: &Gauge<'_>) -> anyhow::Result<Figures> {
    let sockets = peer_load::join(dialect, gauge.server.address, load).await?;
    let crowd = Rc::new(Crowd::new(dialect, load, WARM_UP, gauge.window));
    let mut players = JoinSet::new();
    let mut clock = JoinSet::new();
    let timed = crowd.clone();
    for (player, socket) in sockets.into_iter().enumerate() {
        let crowd = crowd.clone();
        players.spawn_local(async move { crowd.play(player, socket).await });
    }
    clock.spawn_local(async move { timed.keep_time().await });
    let read_at = async |time| {
        sleep_until(crowd.began + time).await;
        gauge.read(crowd.moves.get())
    };
    let readings = [read_at(WARM_UP).await?, read_at(WARM_UP + gauge.window).await?];
    players.join_all().await.into_iter().collect::<Result<Vec<_>, _>>()?;
    Ok(gauge.figures(readings, &crowd.latency_ms()))
}

async fn of_parlor(scenario: Scenario, load: Load, gauge: &Gauge<'_>) -> anyhow::Result<Figures> {
    let spectators = if scenario == Scenario::Crowd { load.sockets() / 2 } else { 0 };
    let plan = Plan {
        players: load.sockets() - spectators,
        spectators,
        rate: load.rate(),
        // A second more, so that the last reading is of a test that is still in full swing.
        duration: WARM_UP + gauge.window + Duration::from_secs(1),
        warm_up: WARM_UP,
        audits: false,
        ..load_on(gauge.server.address, scenario)?
    };
    let control = Control::default();
    let read_at = async |time: Duration| {
        let mut status = control.status();
        loop {
            if let Status::Playing { latest, moves, .. } = *status.borrow_and_update()
                && latest.second >= time.as_secs_f64()
            {
                return gauge.read(moves);
            }
            status.changed().await?;
        }
    };
    let (first, last, report) = tokio::try_join!(
        read_at(WARM_UP),
        read_at(WARM_UP + gauge.window),
        Box::pin(parlor_loadtest::run(plan, &control))
    )?;
    Ok(Figures {
        faults: report.errors + report.mismatches + report.lost_moves,
        is_generator_the_bottleneck: Some(report.generator.is_bottleneck),
        ..gauge.figures([first, last], &report.latency_ms)
    })
}

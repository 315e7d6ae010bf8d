//! The load tester passes a sound server, and catches an unsound one.

mod causes;
mod command;
mod detection;
mod reports;
mod scenarios;

use std::{net::SocketAddr, time::Duration};

use parlor_loadtest::{Control, Plan, Report, Scenario};
use tokio::task::JoinHandle;

use crate::harness::{Site, eventually};

const PLAYERS: u32 = 24;

/// 100 moves each, with no limit on their times that a busy machine would miss.
pub fn plan(server: SocketAddr, scenario: Scenario) -> Plan {
    let mut plan = parlor_faults::load_on(server, scenario).unwrap();
    plan.players = PLAYERS;
    plan.spectators = 8;
    plan.rate = 20.0;
    plan.duration = Duration::from_secs(5);
    plan.thresholds.latency = Duration::from_secs(60);
    plan.thresholds.join = None;
    plan
}

/// Skips the racers' countdown, and returns once the bots are moving.
pub async fn start(site: &Site, plan: Plan) -> JoinHandle<Report> {
    let players = u64::from(plan.players);
    let has_races = plan.scenario != Scenario::Pour;
    let load =
        tokio::spawn(async { parlor_loadtest::run(plan, &Control::default()).await.unwrap() });
    eventually("every bot's run", async || site.metric("parlor_open_runs").await >= players).await;
    // The jump also ends the watchers' leases, after which they catch up by a board, not by diffs.
    if has_races {
        site.clock.advance(Duration::from_secs(8));
    }
    eventually("saved moves", async || site.metric("parlor_actions_saved_total").await > 200).await;
    load
}

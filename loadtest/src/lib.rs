//! Bots that play real runs against a Parlor server, over real sockets, and check every answer.

mod api;
mod audit;
mod drill;
mod endpoint;
mod link;
mod metronome;
mod monitor;
mod plan;
mod player;
mod ramp;
mod report;
mod scoreboard;
mod sightline;
mod spectator;
mod trial;

use std::sync::Arc;

pub use self::{
    api::purge_bots,
    drill::{Activity, Comeback, Drill, PlayedRun, Record},
    endpoint::Endpoint,
    metronome::Metronome,
    monitor::{Control, Status},
    plan::{Plan, Scenario, Thresholds},
    ramp::run_ramp,
    report::{Generator, Moment, Report, Spread, Step, Timings, Verdict},
    spectator::Picture,
};

/// An error means that the test could not be run; a failed test is a [`Report`].
pub async fn run(plan: Plan, control: &Control) -> anyhow::Result<Report> {
    trial::conduct(plan, control, None).await
}

/// It ends when `control` is stopped, which is no failure here.
pub async fn run_drill(plan: Plan, control: &Control, drill: Arc<Drill>) -> anyhow::Result<Report> {
    trial::conduct(plan, control, Some(drill)).await
}

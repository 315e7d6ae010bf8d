//! Bots that play real runs against a Parlor server, over real sockets, and check every answer.

mod api;
mod bots;
mod context;
mod plan;
mod report;
mod run;

use std::sync::Arc;

pub use self::{
    api::purge_bots,
    bots::Picture,
    context::{Activity, Comeback, Drill, Metronome, PlayedRun, Record},
    plan::{Endpoint, Plan, Scenario, Thresholds},
    report::{Generator, Moment, Report, Spread, Step, Timings, Verdict},
    run::{Control, Status, run_ramp},
};

/// An error means that the test could not be run; a failed test is a [`Report`].
pub async fn run(plan: Plan, control: &Control) -> anyhow::Result<Report> {
    context::conduct(plan, control, None).await
}

/// It ends when `control` is stopped, which is no failure here.
pub async fn run_drill(plan: Plan, control: &Control, drill: Arc<Drill>) -> anyhow::Result<Report> {
    context::conduct(plan, control, Some(drill)).await
}

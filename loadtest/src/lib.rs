//! Bots that play real runs against a Parlor server, over real sockets, and check every answer.

mod api;
mod bots;
mod context;
mod plan;
mod report;
mod runner;

pub use self::{
    api::purge_bots,
    context::{Activity, Comeback, Drill, Metronome, Picture, PlayedRun, Record},
    plan::{Endpoint, Plan, Scenario, Thresholds},
    report::{Generator, Moment, Report, Spread, Step, Timings, Verdict},
    runner::{Control, Status, run, run_drill, run_ramp},
};

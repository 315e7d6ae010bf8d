//! Bots that play real runs against a Parlor server, over real sockets, and check every answer.

mod api;
mod bots;
mod context;
mod plan;
mod report;
mod runner;

pub use self::{
    api::purge_bots,
    context::{Activity, FaultRecorder, PlayedRun, Record, Recovery, Scheduler, SpectatorView},
    plan::{Endpoint, Plan, Scenario, Thresholds},
    report::{Comparison, Generator, Moment, NodeState, Report, Spread, Step, Timings, Verdict},
    runner::{Control, Status, run, run_ramp, run_with_faults},
};

//! One load test from start to end.

mod audit;
mod monitor;
mod ramp;

pub use self::{
    audit::{Account, check},
    monitor::{Control, Status, await_joining, memory_mib, observe},
    ramp::run_ramp,
};

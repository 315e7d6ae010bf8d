//! What the features build on. Nothing here knows a feature.

pub mod batcher;
pub mod clock;
pub mod codes;
pub mod db;
pub mod due_jobs;
pub mod error;
pub mod expiry;
pub mod http;
pub mod limits;
pub mod mailbox;
pub mod metrics;
pub mod node;
pub mod plural;
pub mod population;
pub mod pubsub;
pub mod redis;
pub mod rooms;
pub mod seeds;
pub mod service_url;
pub mod solver_pool;
pub mod spreadsheet;
pub mod step_size;
pub mod tasks;
pub mod timers;
pub mod tokens;

//! Runs as they are stored: a deal, a log and a result.

pub mod store;

//! Everything that Parlor's server, client and load tester must agree on.
//!
//! A run is a stored deal plus a numbered log of actions and their diffs. This crate has no I/O
//! and no clock, so the same code referees on the server and predicts in the browser.

pub mod analysis;
pub mod calendar;
pub mod day;
pub mod flat;
pub mod game;
pub mod games;
mod hash;
pub mod lean;
pub mod operator;
pub mod placeholders;
pub mod protocol;
pub mod replay;
pub mod replica;
pub mod rng;
pub mod run;
pub mod text;
pub mod upload;

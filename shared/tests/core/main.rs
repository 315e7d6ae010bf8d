//! The generic run, the protocol and the replica.

#![allow(clippy::unwrap_used, reason = "a failed unwrap is a failed test")]

mod protocol;
mod replay;
mod replica;
mod run;
#[allow(dead_code, reason = "shared with the tests of the games")]
#[path = "../games/support.rs"]
mod support;
mod undo;

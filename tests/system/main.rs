//! Whole-system tests: real servers, sockets and databases. `tests/run` starts Postgres and Redis.

#![allow(clippy::unwrap_used, reason = "a failed unwrap is a failed test")]

/// The contract suite: runs each `async fn(Site)` once per back end.
macro_rules! on_both_back_ends {
    ($($test:ident),* $(,)?) => {
        on_both_back_ends!(@on sqlite, Sqlite, $($test),*);
        on_both_back_ends!(@on postgres_and_redis, PostgresAndRedis, $($test),*);
    };
    (@on $module:ident, $back_end:ident, $($test:ident),*) => {
        mod $module {
            $(#[tokio::test]
            async fn $test() {
                let back_end = $crate::harness::BackEnd::$back_end;
                super::$test($crate::harness::Site::start(back_end).await).await;
            })*
        }
    };
}

mod analysis;
mod bad_input;
mod campaign;
mod challenges;
mod clubs;
mod cluster;
mod command;
mod crowds;
mod due_jobs;
mod durability;
mod faults;
mod formats;
mod fourth_puzzle;
mod guests;
mod harness;
mod leaderboards;
mod lifetimes;
mod limits;
mod load_tester;
mod modes;
mod operating;
mod owning;
mod people;
mod races;
mod runs;
mod tournaments;
mod unfinished_work;
mod uploads;
mod watching;
mod wrong_player;

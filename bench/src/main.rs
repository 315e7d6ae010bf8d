//! Measures Parlor beside its peers, in interleaved runs. `bench/run` builds and starts this.

mod cases;
mod distance;
mod figures;
mod parlor;
mod peers;
mod servers;
mod tls;
mod usage;

use std::time::Duration;

use anyhow::Context;
use clap::Parser;

use self::{
    cases::{CASES, Sitting},
    servers::Services,
};

const LONGEST_RUN: Duration = Duration::from_mins(10);

/// Runs every case once in each round, and prints the figures of docs/performance.md.
/// Each run's own figures go to standard error.
#[derive(Parser)]
struct Cli {
    #[arg(long, default_value_t = 3)]
    rounds: usize,
    /// How long the "rush" cases last
    #[arg(long, default_value_t = 55)]
    seconds: u64,
    /// In the "race" and "rush" cases
    #[arg(long, default_value_t = 5000)]
    players: u32,
    /// Only the cases whose names have one of these in them, like "race" or "SQLite"
    only: Vec<String>,
}

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let Cli { rounds, seconds, players, only } = Cli::parse();
    rlimit::increase_nofile_limit(u64::MAX)?;
    let mut sitting = Sitting::new(Services::from_environment()?, players, seconds);
    let is_wanted = |name: &str| only.is_empty() || only.iter().any(|part| name.contains(part));
    let mut results = Vec::new();
    for _ in 0..rounds {
        let mut round = Vec::new();
        for (name, case) in CASES.into_iter().filter(|(name, _)| is_wanted(name)) {
            let run = tokio::time::timeout(LONGEST_RUN, Box::pin(sitting.run(case))).await;
            let run = run.context("it took too long").flatten();
            let figures = run.with_context(|| format!("{name} failed"))?;
            eprintln!("{name}: {figures}");
            round.push((name, figures));
        }
        results.push(round);
    }
    println!("{}", figures::table(&results));
    Ok(())
}

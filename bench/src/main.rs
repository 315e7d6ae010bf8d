//! Measures Parlor beside its peers, in interleaved runs. `bench/run` builds and starts this.

mod cases;
mod dialect;
mod echo;
mod measure;
mod peer_load;
mod servers;
mod tables;
mod usage;

use std::time::Duration;

use clap::Parser;

use self::{cases::CASES, servers::Services};

/// Runs every case once in each round, and prints the tables of docs/performance.md.
/// Each run's own figures go to standard error, as a line of JSON.
#[derive(Parser)]
struct Cli {
    #[arg(long, default_value_t = 3)]
    rounds: usize,
    /// How long each run is measured, after its warm-up
    #[arg(long, default_value_t = 10)]
    seconds: u64,
    /// Only the cases whose names have one of these in them, like "10000" or "pour"
    only: Vec<String>,
    /// Be the floor's server
    #[arg(long, hide = true)]
    echo: bool,
}

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let Cli { rounds, seconds, only, echo } = Cli::parse();
    rlimit::increase_nofile_limit(u64::MAX)?;
    if echo {
        return echo::serve().await;
    }
    let services = Services::from_environment()?;
    let mut results = Vec::new();
    let is_wanted = |name: &str| only.is_empty() || only.iter().any(|part| name.contains(part));
    for _ in 0..rounds {
        let mut round = Vec::new();
        for case in CASES.into_iter().filter(|case| is_wanted(&case.to_string())) {
            let run = measure::run(case, Duration::from_secs(seconds), &services);
            let figures = Box::pin(run).await?;
            eprintln!("{}", serde_json::json!({ "case": case.to_string(), "figures": figures }));
            round.push((case, figures));
        }
        results.push(round);
    }
    println!("{}\n{}", tables::figures(&results), tables::ratios(&results));
    Ok(())
}

//! The long forms of the fault tests. `tests/faults/run` builds and starts this.

use std::{process::ExitCode, time::Duration};

use anyhow::Context;
use clap::Parser;
use parlor_faults::{
    Cluster, DistantRush, FaultRun,
    flood::{self, Attack},
};
use parlor_loadtest::Scenario;
use parlor_loadtest::Verdict;

/// As the load tester has, since the bots share their cores with the nodes.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const MOVES_A_SECOND: f64 = 2.0;
const LENGTH_OF_RUSH: Duration = Duration::from_secs(60);
const SLOWEST_RECOVERY_AT_P99: Duration = Duration::from_secs(3);

/// Breaks real Parlor processes on this machine, and checks that nothing is lost.
#[derive(Parser)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Bots that play; a fifth as many watch
    #[arg(long, global = true, default_value_t = 1000)]
    players: u32,
}

#[derive(clap::Subcommand)]
enum Command {
    /// A rush with a distant Postgres, and then every fault, on three nodes with Postgres and Redis
    Cluster {
        /// Decides the faults' order and severity
        #[arg(long, default_value_t = 1)]
        seed: u64,
        /// Each has 19 faults
        #[arg(long, default_value_t = 6)]
        cycles: usize,
    },
    /// Every fault, on three nodes, while all play one tournament
    Tournament {
        #[arg(long, default_value_t = 1)]
        seed: u64,
        #[arg(long, default_value_t = 1)]
        cycles: usize,
    },
    /// Only kills, of one of three nodes
    Kills {
        #[arg(long, default_value_t = 10)]
        kills: usize,
    },
    /// Kills of one node on SQLite
    Sqlite {
        #[arg(long, default_value_t = 10)]
        kills: usize,
    },
    /// Latency and memory, in peace, under bad frames, and beside watchers who stop reading
    Flood {
        #[arg(long, default_value_t = 30)]
        seconds: u64,
    },
}

#[tokio::main]
async fn main() -> anyhow::Result<ExitCode> {
    let Cli { command, players } = Cli::parse();
    let work = async {
        match command {
            Command::Cluster { seed, cycles } => {
                let is_rush_sound = rush_from_afar(players).await?;
                let run = FaultRun::of_everything(seed, cycles, players, MOVES_A_SECOND);
                Ok(perform(run, Cluster::on_postgres(3).await?).await? && is_rush_sound)
            }
            Command::Tournament { seed, cycles } => {
                let run = FaultRun::of_everything(seed, cycles, players, MOVES_A_SECOND);
                perform(
                    FaultRun { scenario: Scenario::Tournament, ..run },
                    Cluster::on_postgres(3).await?,
                )
                .await
            }
            Command::Kills { kills } => {
                let run = FaultRun::of_kills(kills, players, MOVES_A_SECOND);
                perform(run, Cluster::on_postgres(3).await?).await
            }
            Command::Sqlite { kills } => {
                let run = FaultRun::of_kills(kills, players, MOVES_A_SECOND);
                perform(run, Cluster::on_sqlite().await?).await
            }
            Command::Flood { seconds } => {
                compare_floods(players, Duration::from_secs(seconds)).await
            }
        }
    };
    // Dropping the work stops Postgres, which Ctrl-C does not reach.
    let has_passed = tokio::select! {
        has_passed = Box::pin(work) => has_passed?,
        _ = tokio::signal::ctrl_c() => false,
    };
    println!("{}", if has_passed { "PASS" } else { "FAIL" });
    Ok(if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn rush_from_afar(players: u32) -> anyhow::Result<bool> {
    let cluster = Cluster::on_postgres(3).await?;
    let rush = DistantRush::perform(&cluster, players, MOVES_A_SECOND, LENGTH_OF_RUSH).await;
    let rush = rush.with_context(|| cluster.log())?;
    print!("{rush}");
    Ok(rush.is_sound())
}

async fn perform(run: FaultRun, cluster: Cluster) -> anyhow::Result<bool> {
    let summary = run.perform(&cluster).await;
    let log = std::env::temp_dir().join("parlor-faults.log");
    std::fs::write(&log, cluster.log()).context("cannot keep the nodes' log")?;
    eprintln!("The nodes' log is in {}", log.display());
    let summary = summary?;
    print!("{summary}");
    Ok(summary.is_sound() && summary.recovery_at(99) <= SLOWEST_RECOVERY_AT_P99)
}

async fn compare_floods(players: u32, duration: Duration) -> anyhow::Result<bool> {
    let mut has_passed = true;
    for attack in [Attack::None, Attack::BadFrames, Attack::StalledWatchers] {
        let measurement = flood::measure(players, duration, attack).await?;
        println!("{measurement}");
        let mut reports = measurement.audience.iter().chain([&measurement.load]);
        has_passed &= reports.all(|report| report.verdict == Verdict::Pass);
    }
    Ok(has_passed)
}

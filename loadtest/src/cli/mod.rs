//! What the command does: test, merge or compare reports, or purge.

mod flags;
mod progress;

use std::{
    fmt::Display,
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Context;
use clap::CommandFactory;
use parlor_loadtest::{Comparison, Control, Report, Scenario, Verdict};
use serde::Serialize;

use self::flags::{Server, Test};

/// The exit status of a process that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// Plays real runs against a Parlor server and checks every answer. The bots have their own
/// dailies and leaderboards, so they never appear on people's.
///
/// Exits 0 on a pass, 1 on a fail, and 2 if the test could not be run.
#[derive(clap::Parser)]
#[command(name = "parlor-loadtest", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    server: Server,
    #[command(flatten)]
    test: Test,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make one report from the JSON reports of several machines
    Merge {
        #[arg(required = true, value_name = "FILE")]
        reports: Vec<PathBuf>,
        #[command(flatten)]
        output: Output,
    },
    /// Show what changed between two JSON reports of the same load; exits 1 on a regression
    Compare {
        old: PathBuf,
        new: PathBuf,
        /// How much worse a time, the rate, CPU or memory may get
        #[arg(long, default_value = "10%", value_parser = flags::percent, value_name = "PERCENT")]
        tolerance: f64,
        /// Print the comparison as JSON
        #[arg(long)]
        json: bool,
    },
    /// Erase all bots from a server, with their runs and ranks
    Purge(Server),
    #[command(flatten)]
    Manual(parlor_manual::Command),
}

#[derive(clap::Args)]
#[command(next_help_heading = "Report")]
struct Output {
    /// A name for the test, which the report shows
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
    /// Print the report as JSON, and its summary on standard error
    #[arg(long)]
    json: bool,
    /// Also write it as one page with plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Cli {
    /// Returns whether it passed.
    pub async fn run(self) -> anyhow::Result<bool> {
        match self.command {
            None => self.output.publish(test(self.server, self.test)).await,
            Some(Command::Merge { reports, output }) => {
                let parts = reports.iter().map(|file| read_report(file));
                let merged = Report::merge(&parts.collect::<Result<Vec<_>, _>>()?)?;
                output.publish(async { Ok(merged) }).await
            }
            Some(Command::Compare { old, new, tolerance, json }) => {
                let comparison =
                    Comparison::of(&read_report(&old)?, &read_report(&new)?, tolerance)?;
                show(&comparison, json).map(|()| !comparison.is_regression)
            }
            Some(Command::Manual(command)) => command.run(Self::command()).map(|()| true),
            Some(Command::Purge(server)) => {
                let erased =
                    parlor_loadtest::purge_bots(&server.endpoints()?[0], &server.token()?).await?;
                print(&format!("Erased {erased} bots."));
                Ok(true)
            }
        }
    }
}

impl Output {
    async fn publish(
        self,
        report: impl Future<Output = anyhow::Result<Report>>,
    ) -> anyhow::Result<bool> {
        let unwritable = |file: &Path| format!("cannot write {}", file.display());
        if let Some(file) = &self.html {
            // Tried first, so that a long test does not end with nowhere to put its page.
            check_writable(file).with_context(|| unwritable(file))?;
        }
        let mut report = report.await?;
        report.label = self.label.or(report.label);
        show(&report, self.json)?;
        if let Some(file) = &self.html {
            std::fs::write(file, report.to_html()).with_context(|| unwritable(file))?;
        }
        Ok(report.verdict == Verdict::Pass)
    }
}

/// It leaves no file where there was none.
fn check_writable(file: &Path) -> std::io::Result<()> {
    let existed = file.exists();
    File::options().create(true).append(true).open(file)?;
    if existed { Ok(()) } else { std::fs::remove_file(file) }
}

fn show(result: &(impl Display + Serialize), as_json: bool) -> anyhow::Result<()> {
    if as_json {
        writeln!(std::io::stderr(), "{result}").ok();
    }
    print(&if as_json { serde_json::to_string(result)? } else { result.to_string() });
    Ok(())
}

async fn test(server: Server, test: Test) -> anyhow::Result<Report> {
    let most_players = test.max_players;
    let control = Control::default();
    let plan = test.into_plan(server)?;
    tokio::spawn(stop_on_interrupt(control.clone()));
    let work = async {
        match plan.scenario {
            Scenario::Ramp => parlor_loadtest::run_ramp(plan, most_players, &control).await,
            _ => parlor_loadtest::run(plan, &control).await,
        }
    };
    progress::show_during(&control, Box::pin(work)).await
}

async fn stop_on_interrupt(control: Control) -> std::io::Result<()> {
    interruption().await?;
    eprintln!("Stopping, to report what there is. Press Ctrl-C again to quit at once.");
    control.stop();
    interruption().await?;
    std::process::exit(INTERRUPTED)
}

/// Ctrl-C, or the SIGTERM with which `timeout`, Docker and CI end a job.
async fn interruption() -> std::io::Result<()> {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        let mut terminations = signal(SignalKind::terminate())?;
        tokio::select! {
            interrupted = tokio::signal::ctrl_c() => interrupted,
            _ = terminations.recv() => Ok(()),
        }
    }
    #[cfg(not(unix))]
    tokio::signal::ctrl_c().await
}

fn read_report(file: &Path) -> anyhow::Result<Report> {
    let text =
        std::fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    // Windows editors begin a file with a byte order mark.
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .with_context(|| format!("{} is not a report from --json", file.display()))
}

/// A reader that has stopped listening, such as `head`, is no failure.
fn print(text: &str) {
    writeln!(std::io::stdout(), "{text}").ok();
}

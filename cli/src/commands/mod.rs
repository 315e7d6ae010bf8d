//! The command line: one file for each command.

mod admin;
mod data;
mod deal;
mod input;
mod log;
mod replay;
mod serve;
mod signals;
mod solve;
#[cfg(debug_assertions)]
mod test_clock;
mod wording;

use std::{
    io::{self, Write},
    process::ExitCode,
    str::FromStr,
};

use clap::{
    CommandFactory, FromArgMatches, Parser, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};

const EXAMPLES: &str = "Examples:
  parlor                          Serve this machine, from SQLite in ./parlor-data
  parlor --bind 0.0.0.0:8080      Let phones on the network join
  parlor --domain games.example.org --site-name 'Our Games' --time-zone Asia/Phnom_Penh
                                  Go public, with HTTPS
  parlor --database-url postgres://parlor@db/parlor --redis-url redis://cache
                                  Be one node of several
  parlor admin status             See how a running server is doing
  parlor backup today.db          Copy everything, while it serves";

/// A self-hosted puzzle server with live daily races. With no command, it serves.
#[derive(Parser)]
#[command(name = "parlor", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Migrate the database and serve the game
    Serve(Box<serve::Args>),
    /// Find a shortest solution of a board in a file
    #[command(subcommand)]
    Solve(solve::Args),
    /// Print a board that the game deals
    #[command(subcommand)]
    Deal(deal::Args),
    /// Check a downloaded run against the rules, and print its result
    Replay(replay::Args),
    /// See how a running server is doing, moderate it, and make an owner or an invitation
    Admin(admin::Args),
    #[command(flatten)]
    Data(data::Command),
    #[command(flatten)]
    Manual(parlor_manual::Command),
}

pub enum Failure {
    /// Exit status 2.
    BadInput(anyhow::Error),
    /// Exit status 1.
    Failed(anyhow::Error),
}

impl Cli {
    pub fn read() -> Self {
        let matches = without_empty_variables(Self::command()).get_matches();
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }

    pub fn run(self) -> Result<(), Failure> {
        match self.command.unwrap_or(Command::Serve(self.serve.into())) {
            Command::Serve(args) => serve::run(*args),
            Command::Solve(args) => solve::run(args),
            Command::Deal(args) => deal::run(args),
            Command::Replay(args) => replay::run(args),
            Command::Admin(args) => admin::run(args),
            Command::Data(command) => data::run(command),
            Command::Manual(command) => command.run(Self::command()).map_err(Failure::BadInput),
        }
    }
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (status, error) = match self {
            Self::BadInput(error) => (2, error),
            Self::Failed(error) => (1, error),
        };
        // Libraries often repeat their cause in their own message.
        let mut message = String::new();
        for cause in error.chain().map(ToString::to_string) {
            if !message.contains(&cause) {
                message = format!("{message}: {cause}");
            }
        }
        eprintln!("parlor{message}");
        ExitCode::from(status)
    }
}

/// A variable that is set but empty, as compose files leave them, means the default.
fn without_empty_variables(command: clap::Command) -> clap::Command {
    let is_empty = |name| std::env::var_os(name).is_some_and(|value| value.is_empty());
    command
        .mut_args(|arg| {
            if arg.get_env().map(ToOwned::to_owned).is_some_and(is_empty) {
                arg.env(None)
            } else {
                arg
            }
        })
        .mut_subcommands(without_empty_variables)
}

/// For commands that wait on one thing at a time.
fn block_on(work: impl Future<Output = Result<(), Failure>>) -> Result<(), Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(|error| Failure::Failed(error.into()))?.block_on(work)
}

/// Prints a line. A reader that has stopped listening, such as `head`, is no failure.
fn print(line: &str) -> Result<(), Failure> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Failed(error.into()))
        }
        _ => Ok(()),
    }
}

/// Parses one of an enum's names, which help and errors then list.
fn choice<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.to_ascii_lowercase().parse())
}

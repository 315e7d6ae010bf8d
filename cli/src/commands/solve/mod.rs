//! `parlor solve`.

mod pour;
mod stack;

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use parlor_shared::{
    protocol::api::Solution,
    text::{self, order::End},
};

use super::{Failure, input, print};

const ORDER_OPTIONS: &str = "--top-first or --bottom-first";

#[derive(clap::Subcommand)]
pub enum Args {
    /// Sort cups of colour, written like "aacb aacb bccb -" or with a cup on each line
    Pour(pour::Args),
    /// Sort a tower, written as its sizes from the top down, like "3 1 4 2"
    Stack(stack::Args),
}

/// What solving any game takes.
#[derive(clap::Args)]
struct Common {
    /// The file with the board; - reads standard input
    file: PathBuf,
    /// Each cup, or the tower, is listed from its top down, whatever the file says
    #[arg(long, conflicts_with = "bottom_first")]
    top_first: bool,
    /// Each cup, or the tower, is listed from its bottom up, whatever the file says
    #[arg(long)]
    bottom_first: bool,
    /// Print JSON, with places counted from 0, and the rest on standard error
    #[arg(long)]
    json: bool,
}

/// An answer, with the lines that tell it to people.
struct Report {
    /// The output of `--json`, as the API gives it.
    answer: Solution,
    /// How the file was read.
    reading: Vec<String>,
    board: Vec<String>,
    verdict: String,
    steps: Vec<String>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    match args {
        Args::Pour(args) => args.common.solve(|text| pour::solve(text, &args)),
        Args::Stack(args) => args.common.solve(|text| stack::solve(text, &args)),
    }
}

impl Common {
    fn first(&self) -> Option<End> {
        self.top_first.then_some(End::Top).or(self.bottom_first.then_some(End::Bottom))
    }

    fn solve(&self, solve: impl FnOnce(&str) -> anyhow::Result<Report>) -> Result<(), Failure> {
        let report = input::read(&self.file, text::MAX_BYTES)
            .and_then(|bytes| solve(&text::decode(&bytes)?))
            .with_context(|| input::name(&self.file));
        let Report { answer, reading, board, verdict, steps } =
            report.map_err(Failure::BadInput)?;
        let is_answered = answer.solvable.is_some();
        let told = Vec::from_iter(is_answered.then(|| verdict.clone()));
        if self.json {
            eprintln!("{}", [reading, told].concat().join("\n"));
            print(&serde_json::to_string(&answer).map_err(|error| Failure::Failed(error.into()))?)?;
        } else {
            let sections = [reading, board, [told, steps].concat()].map(|lines| lines.join("\n"));
            print(sections.join("\n\n").trim_end())?;
        }
        if is_answered { Ok(()) } else { Err(Failure::Failed(anyhow!(verdict))) }
    }
}

fn solved_in(moves: usize, is_shortest: bool) -> String {
    let length = parlor_server::counted(moves, "move");
    match moves {
        0 => "It is solved already.".to_owned(),
        _ if is_shortest => format!("Solved in {length}, the fewest possible."),
        _ => format!("Solved in {length}, not proven shortest: the search ran out of budget."),
    }
}

fn passed_over(lines: &[String]) -> impl Iterator<Item = String> {
    lines.iter().map(|line| format!("Passed over as a title or note: {line}"))
}

//! `parlor solve stack`.

use anyhow::anyhow;
use parlor_shared::{
    flat::Flat,
    games::stack::{
        Move, Rule,
        notation::{self, ReadError, Reading},
        solver::{self, BUDGET},
    },
    protocol::api::Solution,
    text::order::End,
};

use super::{Common, ORDER_OPTIONS, Report, passed_over, solved_in};
use crate::commands::choice;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub(super) common: Common,
    /// slide (any slab anywhere), lift (to the top or bottom) or flip (turn over the top slabs)
    #[arg(long, ignore_case = true, value_parser = choice::<Rule>())]
    rule: Rule,
}

pub(super) fn solve(text: &str, &Args { rule, ref common }: &Args) -> anyhow::Result<Report> {
    let reading = notation::read(text, common.first()).map_err(|error| match error {
        ReadError::DealRequest(_) => anyhow!("{error} ({ORDER_OPTIONS})"),
        error => error.into(),
    })?;
    let solver::Solution { moves, shortest } = solver::solve(rule, &reading.slabs, BUDGET);
    let first = if reading.first == End::Top { "top" } else { "bottom" };
    let summary = format!("Read {} slabs, {first} first.", reading.slabs.size());
    Ok(Report {
        answer: Solution {
            solvable: Some(true),
            optimal: shortest,
            moves: moves.iter().map(Flat::to_ints).collect(),
        },
        reading: [summary].into_iter().chain(passed_over(&reading.ignored)).collect(),
        board: draw(&reading),
        verdict: solved_in(moves.len(), shortest),
        steps: steps(rule, &reading, &moves),
    })
}

fn draw(reading: &Reading) -> Vec<String> {
    let widest = 2 * reading.sizes.len();
    let line = |(&width, size): (&u8, &String)| {
        format!("  {:^widest$}  {size}", "==".repeat(width.into()))
    };
    reading.slabs.widths().iter().zip(&reading.sizes).map(line).collect()
}

fn steps(rule: Rule, reading: &Reading, moves: &[Move]) -> Vec<String> {
    let dealt = reading.slabs.widths();
    let mut slabs = reading.slabs.clone();
    let as_typed =
        |width: &u8| Some(reading.sizes[dealt.iter().position(|other| other == width)?].as_str());
    let step = |(&mv, number): (&Move, usize)| {
        slabs.apply(rule.decide(dealt.len(), mv).ok()?).ok()?;
        let tower = slabs.widths().iter().filter_map(as_typed).collect::<Vec<_>>().join(" ");
        Some(format!(
            "{number:>4}. {rule} from place {} to place {}: {tower}",
            mv.from + 1,
            mv.to + 1
        ))
    };
    moves.iter().zip(1..).map_while(step).collect()
}

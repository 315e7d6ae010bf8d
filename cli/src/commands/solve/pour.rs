//! `parlor solve pour`.

use anyhow::anyhow;
use parlor_shared::{
    flat::Flat,
    game::Advice,
    games::pour::{
        Colour, Cup, Move,
        notation::{self, Ambiguity, Layout, Options, ReadError, Reading},
        solver::{self, BUDGET, DEAL_BUDGET},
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
    /// How many units a cup holds, from 2 to 8 [default: what the board shows]
    #[arg(long, value_name = "UNITS")]
    capacity: Option<usize>,
    /// letters (a word for each cup), rows (a line or list for each) or columns (upright cups)
    #[arg(long, ignore_case = true, value_parser = choice::<Layout>())]
    layout: Option<Layout>,
}

pub(super) fn solve(text: &str, args: &Args) -> anyhow::Result<Report> {
    let options =
        Options { capacity: args.capacity, first: args.common.first(), layout: args.layout };
    let reading = notation::read(text, options).map_err(with_remedy)?;
    let (solvable, optimal, moves, verdict) = match solver::advise(&reading.board, BUDGET) {
        Advice::Line { moves, shortest } => {
            let verdict = solved_in(moves.len(), shortest);
            (Some(true), shortest, moves, verdict)
        }
        Advice::Lost => (Some(false), false, Vec::new(), unsolvable(text, options, &reading)),
        Advice::Unknown => {
            let verdict = "the solver ran out of budget; the board may or may not have a solution";
            (None, false, Vec::new(), verdict.to_owned())
        }
    };
    Ok(Report {
        answer: Solution { solvable, optimal, moves: moves.iter().map(Flat::to_ints).collect() },
        reading: describe(&reading),
        board: draw(&reading),
        verdict,
        steps: steps(&reading, &moves),
    })
}

/// Names the option that would settle an error.
fn with_remedy(error: ReadError) -> anyhow::Error {
    let remedy = match error {
        ReadError::Ambiguous(Ambiguity::Capacity { .. }) => "--capacity",
        ReadError::Ambiguous(Ambiguity::RowsOrColumns) => "--layout rows or --layout columns",
        ReadError::Ambiguous(Ambiguity::NamesOrLetters) => "--layout rows or --layout letters",
        ReadError::DealRequest(_) => ORDER_OPTIONS,
        ReadError::Floating { .. } => "see --top-first",
        _ => return error.into(),
    };
    anyhow!("{error} ({remedy})")
}

/// Nothing in a file tells which end of a cup is its top, so that is the likeliest mistake.
fn unsolvable(text: &str, options: Options, reading: &Reading) -> String {
    let verdict = "This board is unsolvable.";
    if !reading.board.has_room() {
        return format!("{verdict} No cup has room; write - for each empty cup that it has.");
    } else if reading.top_first {
        return verdict.to_owned();
    }
    let flipped = notation::read(text, Options { first: Some(End::Top), ..options });
    let remark = match flipped.map(|flipped| solver::advise(&flipped.board, DEAL_BUDGET)) {
        Ok(Advice::Line { .. }) => ": read that way, it can be solved",
        Ok(Advice::Lost) => ", though it cannot be solved that way either",
        Ok(Advice::Unknown) | Err(_) => "",
    };
    format!("{verdict} If its cups are listed from the top down, add --top-first{remark}.")
}

fn describe(reading: &Reading) -> Vec<String> {
    let Reading { board, names, .. } = reading;
    let layout = match reading.layout {
        Layout::Letters => "a letter for each unit",
        Layout::Rows => "a word for each unit",
        Layout::Columns => "standing in columns",
    };
    let summary = format!(
        "Read {} cups that hold {}, in {} colour{}: {layout}, {} first{}.",
        board.cups().len(),
        board.capacity(),
        names.len(),
        if names.len() == 1 { "" } else { "s" },
        if reading.top_first { "top" } else { "bottom" },
        if reading.zero_is_empty { ", with 0 for empty" } else { "" },
    );
    [summary].into_iter().chain(passed_over(&reading.ignored)).collect()
}

fn name(reading: &Reading, colour: Colour) -> &str {
    &reading.names[usize::from(colour)]
}

fn draw(reading: &Reading) -> Vec<String> {
    let line = |(cup, number): (&Cup, usize)| {
        let units: Vec<_> = cup.units().map(|colour| name(reading, colour)).collect();
        format!(
            "  cup {number:>2}: {}",
            if units.is_empty() { "-".to_owned() } else { units.join(", ") }
        )
    };
    let cups = reading.board.cups().iter().zip(1..).map(line);
    ["From bottom to top:".to_owned()].into_iter().chain(cups).collect()
}

fn steps(reading: &Reading, moves: &[Move]) -> Vec<String> {
    let mut board = reading.board.clone();
    let step = |(&mv, number): (&Move, usize)| {
        let colour = name(reading, board.cups().get(usize::from(mv.from))?.top()?);
        board.patch(board.play(mv).ok()?).ok()?;
        Some(format!("{number:>4}. pour {colour} from cup {} into cup {}", mv.from + 1, mv.to + 1))
    };
    moves.iter().zip(1..).map_while(step).collect()
}

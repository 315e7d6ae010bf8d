//! `parlor deal`.

use anyhow::Context;
use parlor_shared::games::pour::{Difficulty, LEVELS, Level, notation};

use super::{Failure, choice, print};

#[derive(clap::Subcommand)]
pub enum Args {
    /// A level of Pour's campaign, on one line: a letter for each unit, bottom first
    Pour {
        /// Which hundred levels
        #[arg(long, ignore_case = true, value_parser = choice::<Difficulty>())]
        difficulty: Difficulty,
        /// From 1 to 100
        #[arg(long)]
        level: u32,
    },
}

pub fn run(Args::Pour { difficulty, level }: Args) -> Result<(), Failure> {
    let found = level.try_into().ok().and_then(|number| Level::new(difficulty, number));
    let found = found.with_context(|| format!("--level must be from 1 to {LEVELS}, not {level}"));
    print(&notation::write(&found.map_err(Failure::BadInput)?.board()))
}

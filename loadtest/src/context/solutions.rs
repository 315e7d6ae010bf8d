//! The solver's lines. A crowd that races one deal has each position solved once, which would
//! otherwise keep the generator busy for seconds at the start.

use std::collections::HashMap;

use parking_lot::Mutex;
use parlor_shared::{
    flat::Ints,
    game::{Advice, AnyBoard},
    run::Run,
};

const MOST_KEYS: usize = 2000;
const MOST_ALIKE: usize = 16;

type Solved = (Box<dyn AnyBoard>, Vec<Ints>);

/// By `seq` and progress, which tell most positions apart.
#[derive(Default)]
pub struct Solutions(Mutex<HashMap<(u32, u64), Vec<Solved>>>);

impl Solutions {
    /// Last move first. Only a board that others race too is worth keeping.
    pub fn line(&self, run: &Run, is_shared: bool) -> Vec<Ints> {
        let board = run.board();
        if !is_shared {
            return solve(board);
        }
        let key = (run.seq(), board.progress());
        let mut known = self.0.lock();
        if known.len() > MOST_KEYS {
            known.clear();
        }
        let alike = known.entry(key).or_default();
        if let Some((_, line)) = alike.iter().rev().find(|(other, _)| **other == *board) {
            return line.clone();
        }
        let line = solve(board);
        if alike.len() == MOST_ALIKE {
            alike.remove(0);
        }
        alike.push((board.boxed(), line.clone()));
        line
    }
}

fn solve(board: &dyn AnyBoard) -> Vec<Ints> {
    match board.advise() {
        Advice::Line { moves, .. } => moves.into_iter().rev().collect(),
        Advice::Lost | Advice::Unknown => Vec::new(),
    }
}

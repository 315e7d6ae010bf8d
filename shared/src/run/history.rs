//! Earlier boards, kept as one board and the diffs since, which is far smaller than the boards.

use super::{Hint, Terms, Undo};
use crate::{
    flat::{Ints, Malformed},
    game::{Advice, AnyBoard},
};

#[derive(Debug, Clone)]
pub(super) struct History {
    /// The earliest board that the player can go back to.
    pub base: Box<dyn AnyBoard>,
    /// The moves that lead from `base` to the present board.
    pub trail: Vec<Ints>,
}

impl PartialEq for History {
    fn eq(&self, other: &Self) -> bool {
        *self.base == *other.base && self.trail == other.trail
    }
}

impl History {
    /// `None` where the terms never lead back.
    pub fn begin(board: &dyn AnyBoard, terms: &Terms) -> Option<Self> {
        let is_needed = terms.undo != Undo::Never || terms.restarts > 0;
        is_needed.then(|| Self { base: board.boxed(), trail: Vec::new() })
    }

    pub fn record(&mut self, diff: &Ints, terms: &Terms) -> Result<(), Malformed> {
        let keeps_every_move = terms.undo == Undo::AllMoves || terms.restarts > 0;
        if !keeps_every_move && let Some(previous) = self.trail.pop() {
            self.base.patch(&previous)?;
        }
        self.trail.push(diff.clone());
        Ok(())
    }

    /// Forgets all but the first `moves` moves and returns the board that they lead to.
    pub fn rewind_to(&mut self, moves: usize) -> Result<Box<dyn AnyBoard>, Malformed> {
        let board = self.board_after(moves)?;
        self.trail.truncate(moves);
        Ok(board)
    }

    /// The way out of a lost position. Every board before a solvable one is solvable too, so
    /// the last of them is found by bisection.
    pub fn way_back(&self) -> Option<Hint> {
        let (mut solvable, mut lost) = (0, self.trail.len());
        while lost - solvable > 1 {
            let middle = solvable + (lost - solvable) / 2;
            match self.board_after(middle).ok()?.advise() {
                Advice::Line { .. } => solvable = middle,
                Advice::Lost | Advice::Unknown => lost = middle,
            }
        }
        let times = (self.trail.len() - solvable) as u32;
        (times > 0).then_some(Hint::Undo { times })
    }

    fn board_after(&self, moves: usize) -> Result<Box<dyn AnyBoard>, Malformed> {
        let mut board = self.base.clone();
        self.trail.iter().take(moves).try_for_each(|diff| board.patch(diff))?;
        Ok(board)
    }
}

//! Whether all of a tray can be placed, by trying every order and every place.

use super::{
    board::Board,
    grid::{Grid, PieceMask},
    moves::Move,
};
use crate::game::Advice;

/// Placements to try. A tray of three has at most six million, and far fewer where one may not fit.
const BUDGET: usize = 5_000_000;

/// It uses no power-up.
pub(super) fn place(board: &Board) -> Advice<Move> {
    let tray: Vec<_> = board.pieces().map(|(slot, piece)| (slot, piece.into())).collect();
    let mut search = Search { moves: Vec::new(), budget: BUDGET };
    if search.places_all(board.grid(), &tray) {
        Advice::Line { moves: search.moves, shortest: true }
    } else if search.budget > 0 {
        Advice::Lost
    } else {
        Advice::Unknown
    }
}

struct Search {
    moves: Vec<Move>,
    budget: usize,
}

impl Search {
    fn places_all(&mut self, grid: Grid, tray: &[(u8, PieceMask)]) -> bool {
        for (index, &(slot, stamp)) in tray.iter().enumerate() {
            let rest = [&tray[..index], &tray[index + 1..]].concat();
            for (row, column) in grid.places(stamp) {
                let Some(budget) = self.budget.checked_sub(1) else { return false };
                self.budget = budget;
                self.moves.push(Move::Place { slot, row, column });
                if self.places_all(grid.place(stamp, row, column).0, &rest) {
                    return true;
                }
                self.moves.pop();
            }
        }
        tray.is_empty()
    }
}

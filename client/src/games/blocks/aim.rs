//! Where the player means a piece to go.

use parlor_shared::games::blocks::{Board, Change, Lines, Move, Piece};

use super::layout::{Cell, Layout, covered};
use crate::board::Point;

/// How far a held piece is drawn to a place, in cells. A near miss counts as a hit.
const REACH: f64 = 0.9;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Aim {
    pub slot: u8,
    pub cell: Cell,
    /// The lines that would clear; `None` if the piece does not fit.
    pub clears: Option<Lines>,
}

impl Aim {
    /// For a piece that is held with its middle at `centre`. `None` away from the grid.
    pub fn held(board: &Board, layout: &Layout, slot: u8, centre: Point) -> Option<Self> {
        Self::nearest(board, layout, slot, centre, &|piece, cell| {
            layout.on_grid(piece, cell).centre.distance(centre) < REACH * layout.step
        })
    }

    /// For a chosen piece that is to cover `tapped`.
    pub fn tapped(board: &Board, layout: &Layout, slot: u8, tapped: Cell) -> Option<Self> {
        Self::nearest(board, layout, slot, layout.cell(tapped).centre(), &|piece, cell| {
            covered(piece, cell).any(|under| under == tapped)
        })
    }

    pub fn to_move(self) -> Move {
        Move::Place { slot: self.slot, row: self.cell.0, column: self.cell.1 }
    }

    /// Of the places that qualify, the nearest where the piece fits, or else the nearest.
    fn nearest(
        board: &Board,
        layout: &Layout,
        slot: u8,
        centre: Point,
        qualifies: &dyn Fn(Piece, Cell) -> bool,
    ) -> Option<Self> {
        let piece = piece_in(board, slot)?;
        let size = board.rules().size;
        let is_inside =
            |(row, column): Cell| row + piece.height() <= size && column + piece.width() <= size;
        let aim = |cell| {
            let aim = Self { slot, cell, clears: None };
            match board.play(aim.to_move()) {
                Ok(Change::Placed { cleared, .. }) => Self { clears: Some(cleared), ..aim },
                _ => aim,
            }
        };
        let distance = |aim: &Self| layout.on_grid(piece, aim.cell).centre.distance(centre);
        let places = layout.cells().filter(|&cell| is_inside(cell) && qualifies(piece, cell));
        places.map(aim).min_by_key(|aim| (aim.clears.is_none(), (distance(aim) * 100.0) as u32))
    }
}

pub fn piece_in(board: &Board, slot: u8) -> Option<Piece> {
    *board.tray().get(usize::from(slot))?
}

#[cfg(test)]
mod tests {
    use parlor_shared::games::blocks::{Family, Rules};

    use super::*;
    use crate::board::Rect;

    #[test]
    fn a_held_piece_snaps_to_a_fit_nearby_and_shows_a_miss_otherwise() {
        let single = Family::Single.pieces(false)[0];
        let mut board = Board::new(Rules::CLASSIC, vec![single; 3], Vec::new());
        let change = board.play(Move::Place { slot: 0, row: 3, column: 3 }).unwrap();
        board.patch(&change.into()).unwrap();
        let layout = Layout::new(Rect::new(0.0, 0.0, 320.0, 480.0), board.rules());
        let aim = |cells_right: f64| {
            let centre = layout.cell((3, 3)).centre() + Point::new(cells_right * layout.step, 0.0);
            Aim::held(&board, &layout, 1, centre).map(|aim| (aim.cell, aim.clears.is_some()))
        };
        assert_eq!(aim(0.0), Some(((3, 3), false)));
        assert_eq!(aim(0.3), Some(((3, 4), true)));
        assert_eq!(aim(6.0), None);
    }
}

//! Which cells are filled, as bits: the geometry that rules and planner share.

use super::piece::Piece;

pub const MAX_SIZE: u8 = 10;

/// A bit for each row and each column.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Lines {
    pub rows: u16,
    pub columns: u16,
}

impl Lines {
    pub fn count(self) -> u32 {
        self.rows.count_ones() + self.columns.count_ones()
    }

    pub fn cover(self, row: u8, column: u8) -> bool {
        (self.rows >> row | self.columns >> column) & 1 == 1
    }
}

/// Rows are `STRIDE` bits apart whatever the size. The spare bit ends each row, so that shifting
/// by one never joins two rows.
const STRIDE: u8 = MAX_SIZE + 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Grid {
    size: u8,
    filled: u128,
    first_row: u128,
    first_column: u128,
}

/// A piece's cells at the grid's top left.
#[derive(Clone, Copy)]
pub(super) struct PieceMask {
    bits: u128,
    height: u8,
    width: u8,
}

impl From<Piece> for PieceMask {
    fn from(piece: Piece) -> Self {
        Self { bits: bits_of(piece.cells()), height: piece.height(), width: piece.width() }
    }
}

impl PieceMask {
    fn at(self, row: u8, column: u8) -> u128 {
        self.bits << (STRIDE * row + column)
    }
}

fn bits_of(cells: impl Iterator<Item = (u8, u8)>) -> u128 {
    cells.fold(0, |bits, (row, column)| bits | 1 << (STRIDE * row + column))
}

impl Grid {
    pub fn new(size: u8, filled: impl Iterator<Item = (u8, u8)>) -> Self {
        let first_column = bits_of((0..size).map(|row| (row, 0)));
        Self { size, filled: bits_of(filled), first_row: (1 << size) - 1, first_column }
    }

    pub fn contains(self, stamp: PieceMask, row: u8, column: u8) -> bool {
        row.saturating_add(stamp.height) <= self.size
            && column.saturating_add(stamp.width) <= self.size
    }

    pub fn fits(self, stamp: PieceMask, row: u8, column: u8) -> bool {
        self.contains(stamp, row, column) && self.filled & stamp.at(row, column) == 0
    }

    /// Every `(row, column)` at which the piece fits.
    pub fn places(self, stamp: PieceMask) -> impl Iterator<Item = (u8, u8)> {
        let all =
            (0..self.size).flat_map(move |row| (0..self.size).map(move |column| (row, column)));
        all.filter(move |&(row, column)| self.fits(stamp, row, column))
    }

    /// The grid after placing a piece that fits, and the lines that this cleared.
    pub fn place(self, stamp: PieceMask, row: u8, column: u8) -> (Self, Lines) {
        let filled = self.filled | stamp.at(row, column);
        let mut lines = Lines::default();
        let mut cleared = 0;
        let mut clear_if_full = |line: u128| {
            let is_full = filled & line == line;
            cleared |= if is_full { line } else { 0 };
            u16::from(is_full)
        };
        for row in row..row + stamp.height {
            lines.rows |= clear_if_full(self.first_row << (STRIDE * row)) << row;
        }
        for column in column..column + stamp.width {
            lines.columns |= clear_if_full(self.first_column << column) << column;
        }
        (Self { filled: filled & !cleared, ..self }, lines)
    }

    /// Filled cells plus the edges between filled and empty ones. A low count leaves room.
    pub fn clutter(self) -> u32 {
        let all = self.first_row * self.first_column;
        let edges =
            |step: u8| ((self.filled ^ self.filled >> step) & all & all >> step).count_ones();
        self.filled.count_ones() + edges(1) + edges(STRIDE)
    }
}

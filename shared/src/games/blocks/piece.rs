//! The pieces and the sets that they are dealt from.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::flat::Malformed;

/// Pieces are drawn in a box of this many cells each way.
const BOX: u8 = 5;
const SHAPE_BITS: u32 = 25;

/// A shape in any orientation. Its number picks the colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::FromRepr, VariantArray)]
#[repr(u8)]
pub enum Family {
    Single,
    Domino,
    Trio,
    Square,
    Corner,
    T,
    Bar,
    BigSquare,
    Slab,
    BigCorner,
    L,
    S,
}

/// Bit `5 × row + column` for each cell, and the family above those 25 bits. A piece describes
/// itself, so stored runs need no table of shapes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct Piece(u32);

/// Which pieces are dealt, and how often.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PieceSet {
    /// One for each family that is dealt, in the order of [`Family`].
    pub weights: Vec<u16>,
    /// Whether domino, trio and bar may also stand upright.
    pub upright: bool,
}

impl PieceSet {
    pub fn classic() -> Self {
        Self { weights: vec![1; Family::Bar as usize + 1], upright: false }
    }

    pub fn wide() -> Self {
        Self { weights: vec![1; Family::VARIANTS.len()], upright: true }
    }
}

impl Family {
    /// Its distinct pieces, in the order that dealing depends on.
    pub fn pieces(self, upright: bool) -> Vec<Piece> {
        let lies_flat = !upright && matches!(self, Self::Domino | Self::Trio | Self::Bar);
        let mut pieces = Vec::new();
        for drawing in self.drawings() {
            let turns = std::iter::successors(Some(Piece::drawn(self, drawing)), |piece| {
                Some(piece.turned())
            });
            for piece in turns.take(if lies_flat { 1 } else { 4 }) {
                if !pieces.contains(&piece) {
                    pieces.push(piece);
                }
            }
        }
        pieces
    }

    fn drawings(self) -> &'static [&'static str] {
        match self {
            Self::Single => &["#"],
            Self::Domino => &["##"],
            Self::Trio => &["###"],
            Self::Square => &["##/##"],
            Self::Corner => &["#./##"],
            Self::T => &["###/.#."],
            Self::Bar => &["####", "#####"],
            Self::BigSquare => &["###/###/###"],
            Self::Slab => &["###/###"],
            Self::BigCorner => &["#../#../###"],
            Self::L => &["#../###", "..#/###"],
            Self::S => &[".##/##.", "##./.##"],
        }
    }
}

impl Piece {
    pub fn family(self) -> Family {
        Family::from_repr((self.0 >> SHAPE_BITS) as u8).unwrap_or(Family::Single)
    }

    /// `(row, column)` of each cell, from the top left of its bounding box.
    pub fn cells(self) -> impl Iterator<Item = (u8, u8)> + Clone {
        (0..BOX * BOX).filter(move |bit| self.0 >> bit & 1 == 1).map(|bit| (bit / BOX, bit % BOX))
    }

    pub fn height(self) -> u8 {
        self.cells().map(|(row, _)| row + 1).max().unwrap_or(0)
    }

    pub fn width(self) -> u8 {
        self.cells().map(|(_, column)| column + 1).max().unwrap_or(0)
    }

    /// A quarter turn clockwise.
    pub fn turned(self) -> Self {
        let height = self.height();
        Self::of(self.family(), self.cells().map(|(row, column)| (column, height - 1 - row)))
    }

    fn drawn(family: Family, drawing: &str) -> Self {
        let cells = drawing.split('/').zip(0..).flat_map(|(line, row)| {
            line.chars()
                .zip(0..)
                .filter(|&(mark, _)| mark == '#')
                .map(move |(_, column)| (row, column))
        });
        Self::of(family, cells)
    }

    fn of(family: Family, cells: impl Iterator<Item = (u8, u8)>) -> Self {
        let empty = (family as u32) << SHAPE_BITS;
        Self(cells.fold(empty, |bits, (row, column)| bits | 1 << (BOX * row + column)))
    }
}

impl TryFrom<u32> for Piece {
    type Error = Malformed;

    fn try_from(bits: u32) -> Result<Self, Malformed> {
        let has_family = Family::from_repr((bits >> SHAPE_BITS) as u8).is_some();
        let has_cells = bits & ((1 << SHAPE_BITS) - 1) != 0;
        if has_family && has_cells { Ok(Self(bits)) } else { Err(Malformed) }
    }
}

impl From<Piece> for u32 {
    fn from(piece: Piece) -> Self {
        piece.0
    }
}

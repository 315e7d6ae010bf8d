//! Where the grid and the tray are.

use parlor_shared::games::blocks::{Piece, Rules};

use crate::board::{Point, Rect};

/// `(row, column)`
pub type Cell = (u8, u8);

const LARGEST_GRID: f64 = 560.0;
const MARGIN: f64 = 12.0;
/// As a share of the grid's side.
const THINNEST_TRAY: f64 = 0.3;
const THICKEST_TRAY: f64 = 0.46;
/// From a held piece's lower edge to the finger, in cells.
const ABOVE_FINGER: f64 = 1.2;

#[derive(Debug, Clone, Copy)]
pub struct Layout {
    pub grid: Rect,
    /// The side of one cell.
    pub step: f64,
    size: u8,
    tray: Rect,
    slots: f64,
}

impl Layout {
    /// The tray lies below the grid, or beside it where that makes the grid much larger.
    pub fn new(area: Rect, rules: &Rules) -> Self {
        let room = area.inset(MARGIN);
        let fit = |short: f64, long: f64| short.min(long / (1.0 + THINNEST_TRAY)).min(LARGEST_GRID);
        let (below, beside) = (fit(room.width, room.height), fit(room.height, room.width));
        let is_beside = beside > below * 1.2;
        let (side, long) = if is_beside { (beside, room.width) } else { (below, room.height) };
        let depth = (long - side).min(side * THICKEST_TRAY);
        let (grid, tray) = if is_beside {
            let Rect { x, y, .. } = Rect::around(room.centre(), side + depth, side);
            (Rect::new(x, y, side, side), Rect::new(x + side + MARGIN, y, depth, side))
        } else {
            let Rect { x, y, .. } = Rect::around(room.centre(), side, side + depth);
            (Rect::new(x, y, side, side), Rect::new(x, y + side + MARGIN, side, depth))
        };
        let (size, slots) = (rules.size, rules.tray_size.into());
        Self { grid, step: side / f64::from(size), size, tray, slots }
    }

    /// Row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let size = self.size;
        (0..size).flat_map(move |row| (0..size).map(move |column| (row, column)))
    }

    pub fn cell(&self, (row, column): Cell) -> Rect {
        let corner = self.grid.corner() + Point::new(column.into(), row.into()) * self.step;
        Rect::new(corner.x, corner.y, self.step, self.step)
    }

    pub fn slot(&self, slot: u8) -> Rect {
        let (start, share) = (f64::from(slot) / self.slots, 1.0 / self.slots);
        if self.tray.width > self.tray.height {
            self.tray.part(start, 0.0, share, 1.0)
        } else {
            self.tray.part(0.0, start, 1.0, share)
        }
    }

    pub fn in_tray(&self, piece: Piece, slot: u8) -> Pose {
        let room = self.slot(slot).inset(5.0);
        let fits =
            (room.width / f64::from(piece.width())).min(room.height / f64::from(piece.height()));
        Pose { centre: room.centre(), step: fits.min(self.step * 0.62) }
    }

    /// With the top left of its bounding box on a cell.
    pub fn on_grid(&self, piece: Piece, cell: Cell) -> Pose {
        Pose {
            centre: self.cell(cell).corner() + extent(piece) * (self.step / 2.0),
            step: self.step,
        }
    }

    /// A finger would hide the piece, so there it rides above.
    pub fn in_hand(&self, piece: Piece, pointer: Point, is_touch: bool) -> Pose {
        let lift = if is_touch { extent(piece).y / 2.0 + ABOVE_FINGER } else { 0.0 };
        Pose { centre: pointer - Point::new(0.0, lift * self.step), step: self.step * 1.1 }
    }
}

/// Where a piece is drawn, and how large.
#[derive(Debug, Clone, Copy)]
pub struct Pose {
    pub centre: Point,
    pub step: f64,
}

impl Pose {
    pub fn towards(self, other: Self, share: f64) -> Self {
        let step = self.step + (other.step - self.step) * share;
        Self { centre: self.centre.towards(other.centre, share), step }
    }

    pub fn tiles(self, piece: Piece) -> impl Iterator<Item = Rect> {
        let origin = self.centre - extent(piece) * (self.step / 2.0);
        piece.cells().map(move |(row, column)| {
            let corner = origin + Point::new(column.into(), row.into()) * self.step;
            Rect::new(corner.x, corner.y, self.step, self.step)
        })
    }
}

fn extent(piece: Piece) -> Point {
    Point::new(piece.width().into(), piece.height().into())
}

/// The cells under a piece whose bounding box has its top left on a cell.
pub fn covered(piece: Piece, (row, column): Cell) -> impl Iterator<Item = Cell> {
    piece.cells().map(move |(down, across)| (row + down, column + across))
}

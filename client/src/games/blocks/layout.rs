//! Where the grid, the tray and the shelf beyond it are.

use parlor_shared::games::blocks::{Lines, MAX_HELD, Piece, Rules};

use crate::board::{Point, Rect};

/// `(row, column)`
pub type Cell = (u8, u8);

const LARGEST_GRID: f64 = 560.0;
const MARGIN: f64 = 12.0;
/// As a share of the grid's side.
const THINNEST_TRAY: f64 = 0.27;
const THICKEST_TRAY: f64 = 0.42;
/// The depth of a shelf with only the next tray on it.
const THIN_SHELF: f64 = 28.0;
const POCKET: f64 = 46.0;
/// A board that is smaller than this is only watched.
const THUMBNAIL: f64 = 240.0;
/// From a held piece's lower edge to the finger, in cells.
const ABOVE_FINGER: f64 = 1.2;

#[derive(Debug, Clone, Copy)]
pub struct Layout {
    pub grid: Rect,
    /// The side of one cell.
    pub step: f64,
    size: u8,
    tray: Rect,
    slots: u8,
    shelf: Rect,
    /// The share of the shelf that pockets take.
    pockets: f64,
}

impl Layout {
    /// The tray lies below the grid, or beside it where that makes the grid much larger.
    pub fn new(area: Rect, rules: &Rules) -> Self {
        let room = area.inset(MARGIN);
        let fit = |short: f64, long: f64| short.min(long / (1.0 + THINNEST_TRAY)).min(LARGEST_GRID);
        let shelf = |depth| if area.width.min(area.height) < THUMBNAIL { 0.0 } else { depth };
        let thickness = shelf(if rules.power_ups { POCKET } else { THIN_SHELF });
        let below = fit(room.width, room.height - thickness);
        let beside = fit(room.height, room.width - shelf(POCKET));
        let is_beside = beside > below * 1.2;
        let (side, long, thickness) = if is_beside {
            (beside, room.width, shelf(POCKET))
        } else {
            (below, room.height, thickness)
        };
        let depth = (long - thickness - side).min(side * THICKEST_TRAY);
        let band = |start: f64, depth_of_band: f64| {
            let start = start - (side + depth + thickness) / 2.0;
            let Point { x, y } = room.centre();
            if is_beside {
                Rect::new(x + start, y - side / 2.0, depth_of_band, side)
            } else {
                Rect::new(x - side / 2.0, y + start, side, depth_of_band)
            }
        };
        Self {
            grid: band(0.0, side),
            step: side / f64::from(rules.size),
            size: rules.size,
            tray: band(side + MARGIN * 0.75, depth),
            slots: rules.tray_size,
            shelf: band(side + MARGIN * 0.75 + depth, thickness),
            pockets: if rules.power_ups { POCKET * MAX_HELD as f64 / side } else { 0.0 },
        }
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

    /// The rows and columns among `lines`.
    pub fn bands(&self, lines: Lines) -> Vec<Rect> {
        let Rect { x, y, width, height } = self.grid;
        let step = self.step;
        let mut bands = Vec::new();
        for line in 0..self.size {
            let bit = 1 << line;
            let offset = f64::from(line) * step;
            if lines.rows & bit != 0 {
                bands.push(Rect::new(x, y + offset, width, step));
            }
            if lines.columns & bit != 0 {
                bands.push(Rect::new(x + offset, y, step, height));
            }
        }
        bands
    }

    /// A thumbnail has no room for one.
    pub fn has_shelf(&self) -> bool {
        self.shelf.width.min(self.shelf.height) > 0.0
    }

    pub fn cell_at(&self, at: Point) -> Option<Cell> {
        self.cells().find(|&cell| self.cell(cell).contains(at))
    }

    pub fn slots(&self) -> std::ops::Range<u8> {
        0..self.slots
    }

    pub fn slot(&self, slot: u8) -> Rect {
        let share = 1.0 / f64::from(self.slots);
        stretch(self.tray, f64::from(slot) * share, share)
    }

    pub fn slot_at(&self, at: Point) -> Option<u8> {
        self.slots().find(|&slot| self.slot(slot).contains(at))
    }

    /// Where a held power-up lies.
    pub fn pocket(&self, index: usize) -> Rect {
        let share = self.pockets / MAX_HELD as f64;
        stretch(self.shelf, index as f64 * share, share)
    }

    /// The mat under the next tray.
    pub fn next(&self) -> Rect {
        let share = (0.97 - self.pockets).min(0.56);
        let start = if self.pockets > 0.0 { 1.0 - share } else { (1.0 - share) / 2.0 };
        stretch(self.shelf, start, share)
    }

    /// The first holds the mat's name, and each of the others a piece.
    pub fn next_place(&self, place: u8) -> Rect {
        let share = 0.94 / f64::from(self.slots + 1);
        stretch(self.next(), 0.03 + f64::from(place) * share, share)
    }

    pub fn in_tray(&self, piece: Piece, slot: u8) -> Pose {
        Pose::within(self.slot(slot).inset(5.0), piece, self.step * 0.62)
    }

    pub fn in_next(&self, piece: Piece, slot: u8) -> Pose {
        Pose::within(self.next_place(slot + 1).inset(3.0), piece, 9.0)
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
        Pose { centre: pointer - Point::new(0.0, lift * self.step), step: self.step_in_hand() }
    }

    pub fn step_in_hand(&self) -> f64 {
        self.step * 1.1
    }
}

/// Where a piece is drawn, and how large.
#[derive(Debug, Clone, Copy)]
pub struct Pose {
    pub centre: Point,
    pub step: f64,
}

impl Pose {
    pub fn within(room: Rect, piece: Piece, largest_step: f64) -> Self {
        let fits = (room.width / extent(piece).x).min(room.height / extent(piece).y);
        Self { centre: room.centre(), step: fits.min(largest_step) }
    }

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

/// A part of a band, in shares of its length.
fn stretch(band: Rect, start: f64, share: f64) -> Rect {
    if band.width > band.height {
        band.part(start, 0.0, share, 1.0)
    } else {
        band.part(0.0, start, 1.0, share)
    }
}

/// Such as `B3`.
pub fn cell_name((row, column): Cell) -> String {
    format!("{}{}", char::from(b'A' + column), row + 1)
}

fn extent(piece: Piece) -> Point {
    Point::new(piece.width().into(), piece.height().into())
}

/// The cells under a piece whose bounding box has its top left on a cell.
pub fn covered(piece: Piece, (row, column): Cell) -> impl Iterator<Item = Cell> {
    piece.cells().map(move |(down, across)| (row + down, column + across))
}

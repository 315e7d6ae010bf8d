//! Where the tower stands. Places are counted from 0 at the top, and may lie between two rows.

use crate::board::{Point, Rect, motion::mix};

const TALLEST_ROW: f64 = 64.0;
const WIDEST_SLAB: f64 = 460.0;
/// Beside the widest slab, for arrows.
const MARGIN: f64 = 32.0;
const HEADROOM: f64 = 14.0;
const PLINTH_HEIGHT: f64 = 28.0;

pub struct Layout {
    /// The rows of all slabs, as wide as the widest.
    pub tower: Rect,
    pub row_height: f64,
    size: f64,
}

impl Layout {
    pub fn new(area: Rect, size: u8) -> Self {
        let size = f64::from(size);
        let row_height = ((area.height - HEADROOM - PLINTH_HEIGHT) / size).clamp(1.0, TALLEST_ROW);
        let width = (area.width - 2.0 * MARGIN).min(WIDEST_SLAB);
        let centre = area.centre() + Point::new(0.0, (HEADROOM - PLINTH_HEIGHT) / 2.0);
        Self { tower: Rect::around(centre, width, row_height * size), row_height, size }
    }

    pub fn centre(&self, place: f64) -> Point {
        Point::new(self.tower.centre().x, self.tower.y + (place + 0.5) * self.row_height)
    }

    /// What takes a press: more than the slab, so that the narrowest is as easy to hit as any.
    pub fn row(&self, place: u8) -> Rect {
        Rect::around(self.centre(place.into()), self.tower.width + 2.0 * MARGIN, self.row_height)
    }

    pub fn slab(&self, width: u8, place: f64) -> Rect {
        let narrowest = (self.tower.width / self.size).max(self.tower.width * 0.22);
        let length = mix(narrowest, self.tower.width, self.breadth(width));
        Rect::around(self.centre(place), length, self.row_height * 0.92)
    }

    /// From 0 for the narrowest slab to 1 for the widest.
    pub fn breadth(&self, width: u8) -> f64 {
        (f64::from(width) - 1.0) / (self.size - 1.0)
    }

    pub fn plinth(&self) -> Rect {
        let Rect { x, y, width, height } = self.tower;
        Rect::new(x - MARGIN / 2.0, y + height + 2.0, width + MARGIN, PLINTH_HEIGHT - 4.0)
    }
}

//! Where the tower stands. Places are counted from 0 at the top, and may lie between two rows.

use crate::board::{
    Point, Rect,
    motion::{mix, share},
};

const TALLEST_ROW: f64 = 64.0;
const WIDEST_SLAB: f64 = 460.0;
/// Beside the widest slab, for arrows.
const MARGIN: f64 = 32.0;
const HEADROOM: f64 = 14.0;
const PLINTH_HEIGHT: f64 = 28.0;
/// Rows that would be lower than this take the headroom, and the plinth's room for a label.
const ROOMY_ROW: f64 = 36.0;
const BARE_PLINTH_HEIGHT: f64 = 11.0;
const LOWEST_TARGET: f64 = 24.0;

pub struct Layout {
    /// The rows of all slabs, as wide as the widest.
    pub tower: Rect,
    pub row_height: f64,
    pub margin: f64,
    plinth_height: f64,
    size: f64,
}

impl Layout {
    pub fn new(area: Rect, size: u8) -> Self {
        let size = f64::from(size);
        let is_roomy = area.height - HEADROOM - PLINTH_HEIGHT >= size * ROOMY_ROW;
        let (headroom, plinth_height) = match area.height - size * LOWEST_TARGET {
            _ if is_roomy => (HEADROOM, PLINTH_HEIGHT),
            spare => (0.0, spare.clamp(6.0, BARE_PLINTH_HEIGHT)),
        };
        let row_height = ((area.height - headroom - plinth_height) / size).clamp(1.0, TALLEST_ROW);
        let margin = MARGIN.min(area.width * 0.09);
        let width = (area.width - 2.0 * margin).min(WIDEST_SLAB);
        let centre = area.centre() + Point::new(0.0, (headroom - plinth_height) / 2.0);
        let tower = Rect::around(centre, width, row_height * size);
        Self { tower, row_height, margin, plinth_height, size }
    }

    /// A tower on the floor of the area, of which it takes the share `stature`.
    pub fn on_floor(area: Rect, size: f64, stature: f64) -> Self {
        let plinth_height = BARE_PLINTH_HEIGHT;
        let floor = area.height - BARE_PLINTH_HEIGHT;
        let height = floor * stature;
        let margin = MARGIN / 2.0;
        let width = (height * 1.25).min(area.width - 2.0 * margin);
        let tower = Rect::new(area.centre().x - width / 2.0, floor - height, width, height);
        Self { tower, row_height: height / size, margin, plinth_height, size }
    }

    pub fn centre(&self, place: f64) -> Point {
        Point::new(self.tower.centre().x, self.tower.y + (place + 0.5) * self.row_height)
    }

    /// What takes a press: more than the slab, so that the narrowest is as easy to hit as any.
    pub fn row(&self, place: u8) -> Rect {
        let width = self.tower.width + 2.0 * self.margin;
        Rect::around(self.centre(place.into()), width, self.row_height)
    }

    pub fn slab(&self, width: u8, place: f64) -> Rect {
        let narrowest =
            (self.row_height * 1.9).min(self.tower.width * 0.3).max(self.tower.width * 0.22);
        let length = mix(narrowest, self.tower.width, self.breadth(width));
        Rect::around(self.centre(place), length, self.row_height * 0.92)
    }

    /// From 0 for the narrowest slab to 1 for the widest.
    pub fn breadth(&self, width: u8) -> f64 {
        share(width.into(), 1.0, self.size)
    }

    pub fn plinth(&self) -> Rect {
        let Rect { x, y, width, height } = self.tower;
        let margin = self.margin;
        let depth = self.plinth_height - 4.0;
        Rect::new(x - margin / 2.0, y + height + 2.0, width + margin, depth)
    }

    pub fn has_label(&self) -> bool {
        self.plinth_height == PLINTH_HEIGHT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixteen_slabs_can_be_hit_on_a_small_phone_either_way_up() {
        let rows = |width, height| Layout::new(Rect::new(0.0, 0.0, width, height), 16).row_height;
        assert!(rows(360.0, 494.0) >= 30.0 && rows(524.0, 390.0) >= LOWEST_TARGET);
    }
}

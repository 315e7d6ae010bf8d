//! Where the cups stand.

use std::ops::Range;

use super::liquid::CupShape;
use crate::board::{Point, Rect};

const SMALLEST_TARGET: f64 = 44.0;
/// Anything narrower is only watched.
const NARROWEST_PHONE: f64 = 280.0;
/// At each side, as far as the targets can spare it.
const MARGIN: f64 = 12.0;
/// On a phone, and on a wide screen.
const WIDEST_CUP: [f64; 2] = [60.0, 80.0];
// In cup widths.
const ROOM_ABOVE_ROW: f64 = 0.8;
const ROOM_TO_POUR: f64 = 1.0;
const NARROWEST_PITCH: f64 = 1.38;
const WIDEST_PITCH: f64 = 1.75;
/// As a share of its size on the shelf.
const SMALLEST_POURER: f64 = 0.75;

#[derive(Debug, Clone, Copy)]
pub struct Layout {
    pub shape: CupShape,
    area: Rect,
    cups: usize,
    columns: usize,
    /// From one cup's middle to the next one's.
    pitch: Point,
}

impl Layout {
    /// The largest cups that leave every target wide enough for a finger.
    pub fn new(area: Rect, cups: usize, capacity: u8) -> Self {
        let widest = (area.width * 0.13).clamp(WIDEST_CUP[0], WIDEST_CUP[1]);
        let with_rows = |rows: usize| {
            let columns = cups.div_ceil(rows).max(1);
            let row_height = CupShape::new(1.0, capacity).height + ROOM_ABOVE_ROW;
            let share = |margin| (area.width - 2.0 * margin) / columns as f64;
            let share = share(MARGIN).max(share(0.0).min(SMALLEST_TARGET));
            let fits_down = area.height / (rows as f64 * row_height + ROOM_TO_POUR);
            let width = (share / NARROWEST_PITCH).min(fits_down).min(widest);
            let across = share.min((width * WIDEST_PITCH).max(SMALLEST_TARGET));
            let pitch =
                Point::new(across, width.midpoint(fits_down).min(width * 1.15) * row_height);
            Self { shape: CupShape::new(width, capacity), area, cups, columns, pitch }
        };
        let is_thumbnail = area.width < NARROWEST_PHONE;
        let merit =
            |layout: &Self| (is_thumbnail || layout.pitch.x >= SMALLEST_TARGET, layout.shape.width);
        let better = |best, other| if merit(&other) > merit(&best) { other } else { best };
        (2..=4).map(with_rows).fold(with_rows(1), better)
    }

    /// Everything that counts as a tap on the cup.
    pub fn target(&self, cup: usize) -> Rect {
        let row = cup / self.columns;
        let column = cup % self.columns;
        let in_row = self.cups.saturating_sub(row * self.columns).min(self.columns);
        let rows = self.cups.div_ceil(self.columns);
        let centre = self.area.centre();
        let x = centre.x + (column as f64 - in_row as f64 / 2.0) * self.pitch.x;
        let y = centre.y + (row as f64 - rows as f64 / 2.0) * self.pitch.y;
        Rect::new(x, y + self.shape.width * ROOM_TO_POUR * 0.3, self.pitch.x, self.pitch.y)
    }

    /// The middle of a standing cup's opening.
    pub fn mouth(&self, cup: usize) -> Point {
        let target = self.target(cup);
        Point::new(target.centre().x, target.y + self.shape.width * (ROOM_ABOVE_ROW - 0.1))
    }

    /// Each row of cups, and what it stands on.
    pub fn shelves(&self) -> impl Iterator<Item = (Rect, Range<usize>)> {
        (0..self.cups).step_by(self.columns).map(|first| {
            let CupShape { width, height, .. } = self.shape;
            let length = self.pitch.x * self.columns as f64;
            let top = self.mouth(first).y + height - width * 0.04;
            let shelf = Rect::new(self.area.centre().x - length / 2.0, top, length, width * 0.22);
            (shelf, first..self.cups.min(first + self.columns))
        })
    }

    pub fn cup_at(&self, point: Point) -> Option<usize> {
        (0..self.cups).find(|&cup| self.target(cup).contains(point))
    }

    /// 1 if a cup tips clockwise to pour, else −1, and the size at which it then has room to lie
    /// level. Its body stays on its own side of the target, unless it would have to shrink much.
    pub fn lean_and_scale(&self, from: usize, to: usize) -> (f64, f64) {
        let from = self.mouth(from).x;
        let to = self.mouth(to).x;
        let length = self.shape.height + self.shape.width * 0.1;
        let left = to / length;
        let right = (self.area.width - to) / length;
        let is_on_left = if from <= to {
            left >= right.min(SMALLEST_POURER)
        } else {
            right < left.min(SMALLEST_POURER)
        };
        if is_on_left { (1.0, left.min(1.0)) } else { (-1.0, right.min(1.0)) }
    }

    /// The shortest way that brings all of these points onto the canvas.
    pub fn way_in(&self, points: impl Iterator<Item = Point>) -> Point {
        let mut way = Point::default();
        for point in points {
            way.x = way.x.max(-point.x).min(self.area.width - point.x);
            way.y = way.y.max(-point.y);
        }
        way
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_board_fits_a_small_phone_with_targets_for_fingers() {
        let area = Rect::new(0.0, 0.0, 360.0, 400.0);
        for (cups, capacity) in (2..=24).flat_map(|cups| (2..=8).map(move |units| (cups, units))) {
            let layout = Layout::new(area, cups, capacity);
            for cup in 0..cups {
                let target = layout.target(cup);
                assert!(target.width.min(target.height) >= SMALLEST_TARGET, "{layout:?}");
                let far_corner = target.part(1.0, 1.0, 0.0, 0.0).corner();
                let screen = area.inset(-0.01);
                assert!(screen.contains(target.corner()) && screen.contains(far_corner));
                assert_eq!(layout.cup_at(layout.mouth(cup)), Some(cup));
            }
        }
    }
}

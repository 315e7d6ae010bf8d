//! A cup's shape, and where liquid stands in it at any tilt.

use std::f64::consts::FRAC_PI_2;

use crate::board::Point;

// In cup widths.
const HEADROOM: f64 = 0.5;
const CORNER: f64 = 0.42;
const CORNER_STEPS: u8 = 6;

/// Its origin is the middle of its opening.
#[derive(Debug, Clone, Copy)]
pub struct Vessel {
    pub width: f64,
    pub height: f64,
    pub unit_height: f64,
}

impl Vessel {
    pub fn new(width: f64, capacity: u8) -> Self {
        let unit_height = width * if capacity > 5 { 0.62 } else { 0.8 };
        Self { width, unit_height, height: width * HEADROOM + unit_height * f64::from(capacity) }
    }

    /// From the right lip, round the bottom, to the left lip.
    pub fn outline(self, tilt: f64) -> Vec<Point> {
        let (half, radius) = (self.width / 2.0, self.width * CORNER);
        let corner = (0..=CORNER_STEPS).map(|step| {
            let angle = FRAC_PI_2 * f64::from(step) / f64::from(CORNER_STEPS);
            Point::new(half - radius, self.height - radius) + Point::new(radius, 0.0).turned(angle)
        });
        let right: Vec<_> = [Point::new(half, 0.0)].into_iter().chain(corner).collect();
        let left = right.iter().rev().map(|point| Point::new(-point.x, point.y));
        right.iter().copied().chain(left).map(|point| point.turned(tilt)).collect()
    }

    /// The y of the level surface of this many units.
    pub fn level(self, units: f64, tilt: f64) -> f64 {
        if tilt == 0.0 {
            return self.upright_level(units);
        }
        let (outline, volume) = (self.outline(tilt), self.volume(units));
        bisect(-self.height, self.height * 1.5, |y| area_below(&outline, y) > volume)
    }

    /// The tilt at which this many units reach the lip.
    pub fn spilling_tilt(self, units: f64) -> f64 {
        let volume = self.volume(units);
        bisect(0.0, FRAC_PI_2 * 1.05, |tilt| {
            let outline = self.outline(tilt);
            area_below(&outline, outline[0].y) > volume
        })
    }

    fn upright_level(self, units: f64) -> f64 {
        self.height - units * self.unit_height
    }

    fn volume(self, units: f64) -> f64 {
        area_below(&self.outline(0.0), self.upright_level(units))
    }
}

/// Where `is_before` turns false.
fn bisect(mut low: f64, mut high: f64, is_before: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..14 {
        let middle = low.midpoint(high);
        *if is_before(middle) { &mut low } else { &mut high } = middle;
    }
    low.midpoint(high)
}

/// The area of a clockwise polygon beneath a horizontal line, summed edge by edge.
fn area_below(polygon: &[Point], level: f64) -> f64 {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let strip = |(a, b): (&Point, &Point)| {
        let (top, bottom) = (a.y.max(level), b.y.max(level));
        if top == bottom {
            return 0.0;
        }
        let middle = a.towards(*b, (top.midpoint(bottom) - a.y) / (b.y - a.y));
        middle.x * (bottom - top)
    };
    edges.map(strip).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tilting_keeps_the_volume_and_an_emptier_cup_tilts_further() {
        let vessel = Vessel::new(40.0, 4);
        let tilts = [4.0, 3.0, 2.0, 1.0].map(|units| {
            let tilt = vessel.spilling_tilt(units);
            let (outline, level) = (vessel.outline(tilt), vessel.level(units, tilt));
            assert!((area_below(&outline, level) / vessel.volume(units) - 1.0).abs() < 0.01);
            assert!((level - outline[0].y).abs() < 0.5, "the surface is at the lip");
            tilt
        });
        assert!(tilts.is_sorted());
    }
}

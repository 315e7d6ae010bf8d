//! A cup's shape, and where liquid stands in it at any tilt.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use crate::board::Point;

// In cup widths.
const HEADROOM: f64 = 0.5;
const CORNER: f64 = 0.42;
/// The sine of every 15 degrees of a right angle, which a corner is drawn through.
const SINES: [f64; 7] = [0.0, 0.258_819, 0.5, FRAC_1_SQRT_2, 0.866_025, 0.965_926, 1.0];

pub type Outline = [Point; 2 * (SINES.len() + 1)];

/// Its origin is the middle of its opening.
#[derive(Debug, Clone, Copy)]
pub struct CupShape {
    pub width: f64,
    pub height: f64,
    pub unit_height: f64,
}

impl CupShape {
    pub fn new(width: f64, capacity: u8) -> Self {
        let unit_height = width * if capacity > 5 { 0.62 } else { 0.8 };
        Self { width, unit_height, height: width * HEADROOM + unit_height * f64::from(capacity) }
    }

    /// From the right lip, round the bottom, to the left lip.
    pub fn outline(self, tilt: f64) -> Outline {
        let half = self.width / 2.0;
        let radius = self.width * CORNER;
        let across = Point::new(1.0, 0.0).turned(tilt);
        let down = Point::new(-across.y, across.x);
        let mut outline = Outline::default();
        for step in 0..=SINES.len() {
            let (x, y) = match step.checked_sub(1) {
                None => (half, 0.0),
                Some(turn) => (
                    half - radius * (1.0 - SINES[SINES.len() - step]),
                    self.height - radius * (1.0 - SINES[turn]),
                ),
            };
            outline[step] = down * y + across * x;
            outline[outline.len() - 1 - step] = down * y - across * x;
        }
        outline
    }

    /// The y of the level surface of this many units.
    pub fn level(self, units: f64, tilt: f64) -> f64 {
        if tilt == 0.0 {
            return self.upright_level(units);
        }
        let outline = self.outline(tilt);
        let volume = self.volume(units);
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
    for _ in 0..12 {
        let middle = low.midpoint(high);
        *if is_before(middle) { &mut low } else { &mut high } = middle;
    }
    low.midpoint(high)
}

/// The area of a clockwise polygon beneath a horizontal line, summed edge by edge.
fn area_below(polygon: &Outline, level: f64) -> f64 {
    let mut area = 0.0;
    let mut a = polygon[polygon.len() - 1];
    for &b in polygon {
        let top = if a.y > level { a.y } else { level };
        let bottom = if b.y > level { b.y } else { level };
        if top != bottom {
            let middle = a.x + (b.x - a.x) * ((top + bottom) / 2.0 - a.y) / (b.y - a.y);
            area += middle * (bottom - top);
        }
        a = b;
    }
    area
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tilting_keeps_the_volume_and_an_emptier_cup_tilts_further() {
        let shape = CupShape::new(40.0, 4);
        let tilts = [4.0, 3.0, 2.0, 1.0].map(|units| {
            let tilt = shape.spilling_tilt(units);
            let outline = shape.outline(tilt);
            let level = shape.level(units, tilt);
            assert!((area_below(&outline, level) / shape.volume(units) - 1.0).abs() < 0.01);
            assert!((level - outline[0].y).abs() < 0.5, "the surface is at the lip");
            tilt
        });
        assert!(tilts.is_sorted());
    }
}

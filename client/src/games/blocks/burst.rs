//! Paints what celebrates a move: particles, beams, points and prizes. Ages run from 0 to 1.

use parlor_shared::games::blocks::{Family, Lines, PowerUp};

use super::{
    layout::{Cell, Layout},
    power, tile, token,
};
use crate::{
    board::{
        Painter, Point, Rect,
        motion::{ease_in_out, ease_out, mix, overshoot, share, spark, swell},
    },
    text::{format, t},
};

const CHIPS: u32 = 3;
/// The most lines at once that have a word of praise of their own.
pub const MOST_PRAISED: u32 = 4;

#[derive(Debug, Clone, Copy)]
pub struct Score {
    pub lines: Lines,
    pub points: u32,
    pub combo_level: u8,
    pub origin: Cell,
}

impl Score {
    pub fn paint(self, painter: &Painter, layout: &Layout, age: f64) {
        let light = painter.colour("light");
        let gold = painter.colour("accent");
        let beam = share(age, 0.05, 0.42);
        for band in layout.bands(self.lines).into_iter().filter(|_| beam > 0.0 && beam < 1.0) {
            let band = band.inset(layout.step * 0.48 * beam);
            painter.fill(
                band.inset(-layout.step * 0.2),
                layout.step,
                gold.faded(0.5 * swell(beam)),
            );
            painter.fill(band, layout.step, light.faded(0.8 * swell(beam)));
        }

        let size = layout.grid.width * 0.12;
        // Drawn towards the middle, so that no caption leaves the grid.
        let start = layout.cell(self.origin).centre().towards(layout.grid.centre(), 0.62);
        let at = start - Point::new(0.0, layout.step * 0.9 * ease_out(age));
        let caption = |text: String, line: f64, scale: f64, delay: f64, colour| {
            let grown = overshoot(share(age, delay, delay + 0.22));
            painter.animated_caption(
                &text,
                at + Point::new(0.0, line * size),
                size * scale,
                grown,
                colour,
            );
        };
        painter.faded(1.0 - share(age, 0.75, 1.0), &|| {
            let points = t!("blocks.points", points = format::number(self.points.into()));
            caption(points, 0.0, 1.0, 0.05, light);
            if self.combo_level > 0 {
                caption(t!("blocks.combo", count = self.combo_level + 1), 1.0, 0.7, 0.2, gold);
            }
            if self.lines.count() > 1 {
                let praise = t!(format!("blocks.praise.{}", self.lines.count().min(MOST_PRAISED)));
                caption(praise, -1.05, 0.8, 0.12, gold);
            }
        });
    }
}

/// A cleared cell flashes and breaks into chips.
pub fn cell(painter: &Painter, layout: &Layout, cell: Cell, family: Family, age: f64) {
    let area = layout.cell(cell);
    let colour = tile::tint(painter, family);
    let gone = share(age, 0.0, 0.35);
    if gone < 1.0 {
        let scale = 1.0 + 0.25 * swell(gone) - gone * gone;
        let light = painter.colour("light");
        tile::raised(
            painter,
            area,
            scale,
            colour.towards(light, if gone > 0.2 { 0.8 } else { 0.25 }),
        );
    }
    for number in (0..CHIPS).filter(|_| age > 0.0 && age < 1.0) {
        let seed = u32::from(cell.0) * 53 + u32::from(cell.1) * 5 + number;
        let size = layout.step * 0.42 * (1.0 - age * age) / f64::from(1 + number).sqrt();
        let centre = area.centre() + spark(seed, age) * (layout.step * 2.0);
        painter.speck(centre, size * 0.85, colour);
    }
}

pub fn bomb(painter: &Painter, layout: &Layout, cell: Cell, age: f64) {
    let wave = layout.cell(cell).scaled(1.0 + 4.0 * ease_out(age));
    let fire = painter.colour("accent");
    let light = painter.colour("light");
    painter.faded(1.0 - age, &|| {
        painter.fill(wave.scaled(0.8), wave.width, light.towards(fire, ease_out(age)));
        painter.outline(wave, wave.width, layout.step * 0.3 * (1.0 - age), fire);
    });
}

pub fn award(painter: &Painter, layout: &Layout, power_up: PowerUp, pocket: usize, age: f64) {
    let home = layout.pocket(pocket).inset(3.0);
    let flown = ease_in_out(share(age, 0.7, 1.0));
    // Below wherever the points float.
    let shown = layout.grid.part(0.0, 0.8, 1.0, 0.16).centre();
    let grown = overshoot(share(age, 0.0, 0.2));
    let large =
        Rect::around(shown.towards(home.centre(), flown), home.width, home.width).scaled(1.6);
    token::token(painter, power_up, large, mix(1.0, 1.0 / 1.6, flown) * grown);
    painter.faded(1.0 - share(age, 0.6, 0.75), &|| {
        let name = power::text(power_up, "name");
        let below = Point::new(0.0, home.width * 1.15);
        let name = t!("blocks.power.gained", name = name);
        painter.animated_caption(
            &name,
            shown + below,
            home.width * 0.6,
            grown,
            painter.colour("accent"),
        );
    });
}

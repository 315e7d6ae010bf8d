//! Paints one slab.

use crate::board::{
    Colour, Painter, Point, Rect,
    motion::{ease_out, spark, swell},
};

/// The tokens `--slab-0` and up, which run from the narrowest slab to the widest.
pub const TINTS: u8 = 6;
const SPARKS: u32 = 6;

pub struct Look {
    pub width: u8,
    /// From 0 for the narrowest to 1 for the widest.
    pub breadth: f64,
    /// How far its flash has come, if it is lit.
    pub flash: Option<f64>,
    pub is_in_hand: bool,
}

pub fn radius(body: Rect) -> f64 {
    body.height * 0.3
}

/// `scale` is about the middle of `body`.
pub fn paint(painter: &Painter, body: Rect, scale: f64, look: &Look) {
    let shown = body.scaled(scale);
    let tint = tint(painter, look.breadth);
    let flash = look.flash.filter(|&flash| flash < 1.0);
    if look.is_in_hand {
        let shadow = painter.colour("shade").faded(0.6);
        painter.halo_around(shown.part(0.0, 0.2, 1.0, 1.0), radius(shown), 10.0, shadow);
    } else if let Some(flash) = flash {
        let reach = shown.height * 0.3 * ease_out(flash);
        painter.fill(shown.inset(-reach), radius(shown) + reach, tint.faded(0.6 * (1.0 - flash)));
    }
    let draw = |painter: &Painter| block(painter, body, tint, look);
    painter.stamp(("slab", tint.bits() << 8 | u64::from(look.width)), body, scale, &draw);
    if look.flash.is_some() {
        tick(painter, shown, type_size(body).min(20.0));
    }
    let light = painter.colour("light");
    if look.is_in_hand {
        painter.outline(shown, radius(shown), 2.5, light);
    }
    if let Some(flash) = flash {
        painter.fill(shown, radius(shown), light.faded(0.55 * swell(flash)));
        sparks(painter, shown, look.width, flash);
    }
}

fn block(painter: &Painter, body: Rect, colour: Colour, look: &Look) {
    let light = painter.colour("light");
    let shade = painter.colour("shade");
    let radius = radius(body);
    painter.fill(body, radius, colour.towards(shade, 0.35));
    let face = body.part(0.0, 0.0, 1.0, 0.86);
    painter.fill(face, radius, colour.towards(light, 0.35));
    painter.fill(face.part(0.0, 0.08, 1.0, 0.92), radius, colour);
    let gleam =
        Rect::new(face.x + radius, face.y + face.height * 0.2, face.width * 0.14, radius * 0.4);
    painter.fill(gleam, radius, light.faded(0.5));
    let centre = face.centre() + Point::new(0.0, 1.5);
    painter.caption(&look.width.to_string(), centre, type_size(body), light);
}

fn type_size(body: Rect) -> f64 {
    (body.height * 0.45 + 6.0).min(body.height * 0.8).min(26.0)
}

fn tint(painter: &Painter, breadth: f64) -> Colour {
    let along = breadth * f64::from(TINTS - 1);
    let token = |index: f64| painter.numbered_colour("slab", index as u8);
    token(along.floor()).towards(token(along.ceil()), along.fract())
}

/// Says without colour that the slab is where it belongs.
fn tick(painter: &Painter, body: Rect, size: f64) {
    let centre = body.part(1.0, 0.43, 0.0, 0.0).corner() + Point::new(-size * 0.7, 1.0);
    painter.stamp(("tick", 0), Rect::around(centre, size, size), 1.0, &|painter| {
        let corners = [(-0.25, 0.0), (-0.07, 0.19), (0.25, -0.19)];
        let points = corners.map(|(x, y)| centre + Point::new(x, y) * size);
        painter.line(&points, size * 0.16, painter.colour("on-bright"));
    });
}

fn sparks(painter: &Painter, body: Rect, width: u8, age: f64) {
    let colour = painter.colour("accent");
    let size = 7.0 * (1.0 - age);
    for number in 0..SPARKS {
        let end = body.part(f64::from(number % 2), 0.5, 0.0, 0.0).corner();
        let centre = end + spark(u32::from(width) * SPARKS + number, age) * 44.0;
        painter.speck(centre, size, colour);
    }
}

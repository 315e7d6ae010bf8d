//! Paints one cup.

use parlor_shared::games::pour::Colour as Liquid;

use super::liquid::CupShape;
use crate::{
    board::{Colour, Painter, Point, Rect},
    text::t,
};

/// One for each colour, for those who cannot tell the colours apart.
pub const SYMBOLS: [&str; 24] = [
    "M0 4.6-4.2 0a2.6 2.6 0 0 1 4.2-3A2.6 2.6 0 0 1 4.2 0z",
    "M0-5 3 0a3.4 3.4 0 1 1-6 0z",
    "M0-5 1.5-1.7 5-1.4 2.4 1 3.1 4.5 0 2.7-3.1 4.5-2.4 1-5-1.4-1.5-1.7z",
    "M0-4.5 4.7 4h-9.4z",
    "M0-5 4.2 0 0 5-4.2 0z",
    "M0-4.8a2.2 2.2 0 1 0 .01 0zM-2.8.2a2.2 2.2 0 1 0 .01 0zM2.8.2a2.2 2.2 0 1 0 .01 0z",
    "M-3.6-3.6h7.2v7.2h-7.2z",
    "M-1.4-4.5h2.8v3.1h3.1v2.8H1.4v3.1h-2.8V1.4h-3.1v-2.8h3.1z",
    "M1.8-5-3.8 1h3.2l-1.2 4 5.6-6H.6z",
    "M1-4.5A4.5 4.5 0 1 0 4.3 2 4 4 0 0 1 1-4.5z",
    "M0-4.5a4.5 4.5 0 1 0 .01 0zM0-2.4a2.4 2.4 0 1 1-.01 0z",
    "M-4.5-3.5h9v2.5h-9zM-4.5 1h9v2.5h-9z",
    "M-2.5-4.4 0-2l2.5-2.4 1.9 1.9L2 0l2.4 2.5-1.9 1.9L0 2l-2.5 2.4-1.9-1.9L-2 0l-2.4-2.5z",
    "M-4-4.5h8L.8 0 4 4.5h-8L-.8 0z",
    "M0 4.5 4.7-4h-9.4z",
    "M-4 4-4.8-3-2 0 0-4.5 2 0l2.8-3L4 4z",
    "M-4.7 2.5a4.7 4.7 0 0 1 9.4 0z",
    "M-4.2-4.2h8.4v8.4h-8.4zM-2.2-2.2v4.4h4.4v-4.4z",
    "M0-5 4.5 0H1.5v4.5h-3V0h-3z",
    "M-3.5-4.5H-1v9h-2.5zM1-4.5h2.5v9H1z",
    "M-4.5-4h3.5l4.5 4L-1 4h-3.5L0 0z",
    "M-4.5-4h9v2.6H1.4v6h-2.8v-6h-3.1z",
    "M-4.5-4.5H0v9h4.5V0h-9z",
    "M2-4.5h3L-2 4.5h-3z",
];

/// Around a cup's body, in cup widths.
const RIM_ROOM: f64 = 0.12;

/// Boards with more colours than there are symbols use them again.
pub fn shade_number(liquid: Liquid) -> usize {
    usize::from(liquid) % SYMBOLS.len()
}

pub fn colour_name(liquid: Liquid) -> String {
    t!(format!("pour.colour.{}", shade_number(liquid)))
}

/// A cup as a screen reader says it.
pub fn cup_label(index: usize, units: &[Liquid]) -> String {
    let names: Vec<_> = units.iter().copied().map(colour_name).collect();
    let contents = if names.is_empty() { t!("pour.cup.empty") } else { names.join(", ") };
    t!("pour.cup", number = index + 1, contents = contents)
}

pub fn tint(painter: &Painter, liquid: Liquid) -> Colour {
    painter.numbered_colour("liquid", shade_number(liquid) as u8)
}

/// A cup as it is in one frame.
pub struct Glass {
    pub shape: CupShape,
    pub mouth: Point,
    /// Clockwise, about the mouth.
    pub tilt: f64,
    pub scale: f64,
    /// Bottom first.
    pub units: Vec<Liquid>,
    /// How many of the units are in the cup, which is not a whole number during a pour.
    pub filled: f64,
    /// A light around the cup, and how strong it is.
    pub halo: Option<(Colour, f64)>,
}

impl Glass {
    pub fn paint(&self, painter: &Painter) {
        let CupShape { width, height, .. } = self.shape;
        let body = Rect::new(self.mouth.x - width / 2.0, self.mouth.y, width, height);
        if let Some((colour, strength)) = self.halo {
            let halo =
                |painter: &Painter| painter.backlight(body, width * 0.4, width * 0.3, colour);
            let area = body.inset(-width * 0.32);
            painter.faded(strength, &|| {
                painter.stamp_unless_busy(("halo", colour.bits()), area, &halo)
            });
        }
        if self.tilt != 0.0 || self.filled.fract() != 0.0 {
            return self.paint_afresh(painter);
        }
        let units = self.units.iter().take(self.filled as usize);
        let contents = units.fold(0, |key, &liquid| key << 8 | (shade_number(liquid) as u64 + 1));
        let area = body.inset(-width * RIM_ROOM);
        painter.stamp_unless_busy(("cup", contents), area, &|painter| self.paint_afresh(painter));
    }

    fn paint_afresh(&self, painter: &Painter) {
        let CupShape { width, height, .. } = self.shape;
        let area = Rect::new(-width / 2.0, 0.0, width, height).inset(-width * RIM_ROOM);
        // Anywhere but at the origin, a stamp would shift to a whole pixel and off the liquid.
        let at_origin = Rect::new(0.0, 0.0, area.width, area.height);
        let front = |painter: &Painter| {
            painter.moved(area.corner() * -1.0, 0.0, &|| self.paint_front(painter));
        };
        painter.posed(self.mouth, 0.0, self.scale, &|| {
            self.paint_liquid(painter);
            painter.moved(area.corner().turned(self.tilt), self.tilt, &|| {
                painter.stamp(("glass", 0), at_origin, 1.0, &front);
            });
        });
    }

    fn paint_liquid(&self, painter: &Painter) {
        let CupShape { width, height, unit_height } = self.shape;
        let units = &self.units[..self.units.len().min(self.filled.ceil() as usize)];
        let band = |top, depth| Rect::new(-height * 1.5, top, height * 3.0, depth);
        let light = painter.colour("light");
        painter.clipped(&self.shape.outline(self.tilt), &|| {
            let back = painter.colour("well").towards(light, 0.14).faded(0.75);
            painter.band(band(-height, height * 3.0), back);
            // Each layer is painted down to the bottom and covered by the next, which leaves no seams.
            for (index, &liquid) in units.iter().enumerate().rev() {
                let above = units.get(index + 1);
                if above == Some(&liquid) {
                    continue;
                }
                let top = self.shape.level(self.filled.min(index as f64 + 1.0), self.tilt);
                let colour = tint(painter, liquid);
                painter.band(band(top, height * 2.0), colour);
                if above.is_none() {
                    painter.band(band(top, width * 0.09), colour.towards(light, 0.4));
                }
            }
        });
        let upright = 1.0 - self.tilt.abs() * 4.0;
        for (index, &liquid) in
            units.iter().enumerate().filter(|_| upright > 0.0 && painter.has_symbols())
        {
            let shown = (self.filled - index as f64 - 0.75).min(0.25) * 4.0;
            let centre = Point::new(0.0, height - (index as f64 + 0.48) * unit_height);
            let (ink, opacity) =
                if tint(painter, liquid).is_light() { ("shade", 0.88) } else { ("light", 0.97) };
            let ink = painter.colour(ink).faded(opacity * upright * shown);
            painter.glyph(
                SYMBOLS[shade_number(liquid)],
                centre.turned(self.tilt),
                width * 0.4,
                ink,
            );
        }
    }

    /// The glass that the liquid is seen through, upright.
    fn paint_front(&self, painter: &Painter) {
        let CupShape { width, height, .. } = self.shape;
        let [light, shade, glass] = ["light", "shade", "glass"].map(|name| painter.colour(name));
        let outline = self.shape.outline(0.0);
        let body = Rect::new(-width / 2.0, 0.0, width, height);
        let stops = [
            (0.0, light.faded(0.22)),
            (0.35, light.faded(0.0)),
            (0.65, shade.faded(0.0)),
            (1.0, shade.faded(0.28)),
        ];
        painter.clipped(&outline, &|| painter.fill_across(body, &stops));
        let streak = Rect::new(-width * 0.38, width * 0.25, width * 0.09, height - width * 0.7);
        painter.fill(streak, width * 0.05, light.faded(0.4));
        painter.line(&outline, (width * 0.055).max(1.5), glass.faded(0.8));
        painter.fill(
            Rect::around(Point::default(), width * 1.14, width * 0.15),
            width * 0.08,
            glass,
        );
    }
}

//! What plays out after a move. The board itself has already changed.

use parlor_shared::games::blocks::{Family, Piece};

use super::{
    layout::{Cell, Layout, Pose, covered},
    tile,
};
use crate::{
    board::{
        Painter, Point, Rect,
        motion::{ease_in_out, ease_out, overshoot, shake, share, spark},
    },
    browser::Millis,
    text::{format, t},
};

pub enum Kind {
    /// A piece eases into its place.
    Landing {
        piece: Piece,
        cell: Cell,
        from: Pose,
    },
    /// A piece goes back to the tray, after a shake if it was dropped where it does not fit.
    Returning {
        piece: Piece,
        slot: u8,
        from: Pose,
        shakes: bool,
    },
    /// Cleared cells burst, outwards from where the piece landed.
    Clearing {
        cells: Vec<Cell>,
        family: Family,
        origin: Cell,
    },
    Scoring {
        points: u32,
        combo_level: u8,
        origin: Cell,
    },
    /// A new tray pops in.
    Dealing,
}

pub struct Effect {
    pub kind: Kind,
    pub started: Millis,
}

impl Effect {
    /// From 0 to 1.
    pub fn age(&self, now: Millis) -> f64 {
        let length = match self.kind {
            Kind::Landing { .. } => 120.0,
            Kind::Returning { shakes: true, .. } => 460.0,
            Kind::Returning { .. } => 180.0,
            Kind::Clearing { .. } => 800.0,
            Kind::Scoring { .. } => 1_150.0,
            Kind::Dealing => 300.0,
        };
        share(now, self.started, self.started + length)
    }

    /// Whether the effect paints this cell in the board's stead.
    pub fn has_cell(&self, other: Cell) -> bool {
        let Kind::Landing { piece, cell, .. } = self.kind else { return false };
        covered(piece, cell).any(|under| under == other)
    }

    /// Whether the effect paints this slot's piece in the tray's stead.
    pub fn has_slot(&self, other: u8) -> bool {
        matches!(self.kind, Kind::Returning { slot, .. } if slot == other)
    }

    pub fn paint(&self, painter: &Painter, layout: &Layout, now: Millis) {
        let age = self.age(now);
        match self.kind {
            Kind::Landing { piece, cell, from } => {
                tile::piece(
                    painter,
                    piece,
                    from.towards(layout.on_grid(piece, cell), ease_out(age)),
                );
            }
            Kind::Returning { piece, slot, mut from, shakes } => {
                let leaves_at = if shakes { 0.6 } else { 0.0 };
                if shakes {
                    from.centre.x += shake(share(age, 0.0, leaves_at)) * layout.step * 0.25;
                }
                let home = layout.in_tray(piece, slot);
                tile::piece(
                    painter,
                    piece,
                    from.towards(home, ease_in_out(share(age, leaves_at, 1.0))),
                );
            }
            Kind::Clearing { ref cells, family, origin } => {
                for &cell in cells {
                    let delay =
                        0.03 * f64::from(cell.0.abs_diff(origin.0).max(cell.1.abs_diff(origin.1)));
                    burst(painter, layout, cell, family, share(age, 0.08 + delay, 0.72 + delay));
                }
            }
            Kind::Scoring { points, combo_level, origin } => {
                float_points(painter, layout, origin, points, combo_level, age);
            }
            Kind::Dealing => {}
        }
    }
}

fn burst(painter: &Painter, layout: &Layout, cell: Cell, family: Family, age: f64) {
    let (area, colour) = (layout.cell(cell), tile::tint(painter, family));
    let gone = share(age, 0.0, 0.4);
    if gone < 1.0 {
        let flash = colour.towards(painter.colour("light"), 0.3 + 0.7 * gone);
        tile::raised(painter, area.scaled(1.0 - gone * gone), flash);
    }
    for number in (0..4).filter(|_| age > 0.0 && age < 1.0) {
        let seed = u32::from(cell.0) * 53 + u32::from(cell.1) * 5 + number;
        let size = layout.step * 0.3 * (1.0 - age);
        let chip = Rect::around(area.centre() + spark(seed, age) * (layout.step * 1.7), size, size);
        let colour = if number == 0 { painter.colour("light") } else { colour };
        painter.fill(chip, size * 0.25, colour);
    }
}

fn float_points(
    painter: &Painter,
    layout: &Layout,
    origin: Cell,
    points: u32,
    combo_level: u8,
    age: f64,
) {
    let size = layout.grid.width * 0.11 * overshoot(share(age, 0.0, 0.22));
    // Drawn towards the middle, so that no caption leaves the grid.
    let start = layout.cell(origin).centre().towards(layout.grid.centre(), 0.5);
    let at = start - Point::new(0.0, layout.step * 1.2 * ease_out(age));
    painter.faded(1.0 - share(age, 0.7, 1.0), &|| {
        let points = t!("blocks.points", points = format::number(points.into()));
        painter.caption(&points, at, size, painter.colour("light"));
        if combo_level > 0 {
            let combo = t!("blocks.combo", count = combo_level + 1);
            painter.caption(
                &combo,
                at + Point::new(0.0, size),
                size * 0.75,
                painter.colour("accent"),
            );
        }
    });
}

//! What plays out after a move. The board itself has already changed.

use std::f64::consts::FRAC_PI_2;

use parlor_shared::games::blocks::{Board, Change, Family, Piece, PowerUp};

use super::{
    aim::piece_in,
    layout::{Cell, Layout, Pose, covered},
    power, shelf, tile,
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
    /// Cleared cells burst, outwards from where the piece or bomb landed.
    Clearing {
        cells: Vec<(Cell, Family)>,
        origin: Cell,
    },
    Scoring {
        points: u32,
        combo_level: u8,
        origin: Cell,
    },
    /// A new tray pops in.
    Dealing,
    /// A bomb's flash and shock wave.
    Exploding {
        cell: Cell,
    },
    /// A piece swings round into the way that it now lies.
    Turning {
        piece: Piece,
        slot: u8,
    },
    /// A new power-up shows itself over the grid, then flies to its pocket.
    Earning {
        power_up: PowerUp,
        pocket: usize,
    },
}

impl Kind {
    /// What follows a change to the board `before`. A piece comes from where it was dropped.
    pub fn following(
        change: Change,
        before: &Board,
        layout: &Layout,
        dropped_at: Option<Pose>,
    ) -> Vec<Self> {
        let mut kinds = Vec::new();
        match change {
            Change::Placed { slot, row, column, cleared, points, combo, earned } => {
                let Some(piece) = piece_in(before, slot) else { return kinds };
                let from = dropped_at.unwrap_or(layout.in_tray(piece, slot));
                kinds.push(Self::Landing { piece, cell: (row, column), from });
                let is_cleared = |cell: &Cell| cleared.cover(cell.0, cell.1);
                if let Some(origin) = covered(piece, (row, column)).find(is_cleared) {
                    let cells =
                        layout.cells().filter(is_cleared).map(|cell| (cell, piece.family()));
                    kinds.push(Self::Clearing { cells: cells.collect(), origin });
                    let combo_level = combo.map_or(0, |combo| combo.level);
                    kinds.push(Self::Scoring { points, combo_level, origin });
                }
                let pocket = before.power_ups().held().len();
                kinds.extend(earned.map(|power_up| Self::Earning { power_up, pocket }));
            }
            Change::Bombed { row, column } => {
                let filled = |cell: Cell| Some((cell, before.cell(cell.0, cell.1)?));
                let cells = PowerUp::blast(row, column).filter_map(filled).collect();
                kinds.push(Self::Clearing { cells, origin: (row, column) });
                kinds.push(Self::Exploding { cell: (row, column) });
            }
            Change::Turned { slot } => {
                let piece = piece_in(before, slot).map(Piece::turned);
                kinds.extend(piece.map(|piece| Self::Turning { piece, slot }));
            }
            Change::NewTray => {}
        }
        kinds
    }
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
            Kind::Dealing | Kind::Turning { .. } => 300.0,
            Kind::Exploding { .. } => 450.0,
            Kind::Earning { .. } => 1_500.0,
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
        matches!(self.kind, Kind::Returning { slot, .. } | Kind::Turning { slot, .. } if slot == other)
    }

    /// Whether the effect paints this pocket's power-up in the shelf's stead.
    pub fn has_pocket(&self, other: usize) -> bool {
        matches!(self.kind, Kind::Earning { pocket, .. } if pocket == other)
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
            Kind::Clearing { ref cells, origin } => {
                for &(cell, family) in cells {
                    let delay =
                        0.03 * f64::from(cell.0.abs_diff(origin.0).max(cell.1.abs_diff(origin.1)));
                    burst(painter, layout, cell, family, share(age, 0.08 + delay, 0.72 + delay));
                }
            }
            Kind::Scoring { points, combo_level, origin } => {
                float_points(painter, layout, origin, points, combo_level, age);
            }
            Kind::Dealing => {}
            Kind::Exploding { cell } => explode(painter, layout, cell, age),
            Kind::Turning { piece, slot } => {
                let Pose { centre, step } = layout.in_tray(piece, slot);
                painter.moved(centre, (overshoot(age) - 1.0) * FRAC_PI_2, &|| {
                    tile::piece(painter, piece, Pose { centre: Point::default(), step });
                });
            }
            Kind::Earning { power_up, pocket } => award(painter, layout, power_up, pocket, age),
        }
    }
}

fn explode(painter: &Painter, layout: &Layout, cell: Cell, age: f64) {
    let wave = layout.cell(cell).scaled(1.0 + 4.0 * ease_out(age));
    let (fire, light) = (painter.colour("accent"), painter.colour("light"));
    painter.faded(1.0 - age, &|| {
        painter.fill(wave.scaled(0.8), wave.width, light.towards(fire, ease_out(age)));
        painter.outline(wave, wave.width, layout.step * 0.3 * (1.0 - age), fire);
    });
}

fn award(painter: &Painter, layout: &Layout, power_up: PowerUp, pocket: usize, age: f64) {
    let (home, flown) = (layout.pocket(pocket).inset(3.0), ease_in_out(share(age, 0.7, 1.0)));
    // Below wherever the points float.
    let shown = layout.grid.part(0.0, 0.8, 1.0, 0.16).centre();
    let grown = overshoot(share(age, 0.0, 0.2));
    let size = home.width * (1.6 - 0.6 * flown) * grown;
    shelf::token(painter, power_up, Rect::around(shown.towards(home.centre(), flown), size, size));
    painter.faded(1.0 - share(age, 0.6, 0.75), &|| {
        let (name, below) = (power::text(power_up, "name"), Point::new(0.0, home.width * 1.15));
        let name = t!("blocks.power.gained", name = name);
        painter.caption(&name, shown + below, home.width * 0.6 * grown, painter.colour("accent"));
    });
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

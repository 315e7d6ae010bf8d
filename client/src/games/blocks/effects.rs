//! What plays out after a move. The board itself has already changed.

use std::f64::consts::FRAC_PI_2;

use parlor_shared::games::blocks::{Board, Change, Family, Lines, Piece, PowerUp};

use super::{
    aim::piece_in,
    burst::{self, Score},
    layout::{Cell, Layout, Pose, covered},
    tile,
};
use crate::{
    board::{
        Painter, Point, Rect,
        motion::{ease_in_out, ease_out, overshoot, shake, share, swell},
    },
    platform::browser::Millis,
};

pub enum Kind {
    /// A piece eases into its place.
    Landing {
        piece: Piece,
        cell: Cell,
        from: Pose,
        /// Its cells in these lines burst as soon as it is down.
        cleared: Lines,
    },
    /// A piece goes back to the tray, after a shake if it was dropped where it does not fit.
    Returning { piece: Piece, slot: u8, from: Pose, shakes: bool },
    /// Cleared cells burst, outwards from where the piece or bomb landed.
    Clearing { cells: Vec<(Cell, Family)>, origin: Cell },
    /// A beam runs along the cleared lines, and their points float up.
    Scoring(Score),
    /// The grid loses its colours, since no piece fits.
    Greying,
    /// A new tray pops in.
    Dealing,
    /// A bomb's flash and shock wave.
    Exploding { cell: Cell },
    /// A piece swings round into the way that it now lies.
    Turning { piece: Piece, slot: u8 },
    /// A new power-up shows itself over the grid, then flies to its pocket.
    Earning { power_up: PowerUp, pocket: usize },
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
                kinds.push(Self::Landing { piece, cell: (row, column), from, cleared });
                let is_cleared = |cell: &Cell| cleared.cover(cell.0, cell.1);
                if let Some(origin) = covered(piece, (row, column)).find(is_cleared) {
                    let cells =
                        layout.cells().filter(is_cleared).map(|cell| (cell, piece.family()));
                    kinds.push(Self::Clearing { cells: cells.collect(), origin });
                    let combo_level = combo.map_or(0, |combo| combo.level);
                    kinds.push(Self::Scoring(Score {
                        lines: cleared,
                        points,
                        combo_level,
                        origin,
                    }));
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
            Kind::Landing { .. } => 300.0,
            Kind::Returning { shakes: true, .. } => 460.0,
            Kind::Returning { .. } => 180.0,
            Kind::Clearing { .. } => 800.0,
            Kind::Scoring(_) => 1_150.0,
            Kind::Greying => 800.0,
            Kind::Turning { .. } => 300.0,
            Kind::Dealing => 420.0,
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

    /// How far it shakes the whole board, in cells.
    pub fn shake_offset(&self, now: Millis) -> f64 {
        let strength = match self.kind {
            Kind::Scoring(score) => 0.05 * f64::from(score.lines.count().min(4) - 1),
            Kind::Exploding { .. } => 0.16,
            _ => 0.0,
        };
        strength * shake(share(now, self.started + 60.0, self.started + 400.0))
    }

    pub fn paint(&self, painter: &Painter, layout: &Layout, now: Millis) {
        let age = self.age(now);
        match self.kind {
            Kind::Landing { piece, cell, from, cleared } => {
                let pose =
                    from.towards(layout.on_grid(piece, cell), ease_out(share(age, 0.0, 0.35)));
                let colour = tile::tint(painter, piece.family());
                let flash = painter.colour("light").faded(0.45 * swell(share(age, 0.25, 1.0)));
                for (area, (row, column)) in pose.tiles(piece).zip(covered(piece, cell)) {
                    if age < 0.35 || !cleared.cover(row, column) {
                        let full = Rect::around(area.centre(), layout.step, layout.step);
                        tile::raised(painter, full, pose.step / layout.step, colour);
                        tile::wash(painter, area, flash);
                    }
                }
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
                    layout.step_in_hand(),
                );
            }
            Kind::Clearing { ref cells, origin } => {
                for &(cell, family) in cells {
                    let delay =
                        0.03 * f64::from(cell.0.abs_diff(origin.0).max(cell.1.abs_diff(origin.1)));
                    burst::cell(
                        painter,
                        layout,
                        cell,
                        family,
                        share(age, 0.08 + delay, 0.72 + delay),
                    );
                }
            }
            Kind::Scoring(score) => score.paint(painter, layout, age),
            Kind::Dealing | Kind::Greying => {}
            Kind::Exploding { cell } => burst::bomb(painter, layout, cell, age),
            Kind::Turning { piece, slot } => {
                let Pose { centre, step } = layout.in_tray(piece, slot);
                painter.moved(centre, (overshoot(age) - 1.0) * FRAC_PI_2, &|| {
                    tile::piece(painter, piece, Pose { centre: Point::default(), step }, step);
                });
            }
            Kind::Earning { power_up, pocket } => {
                burst::award(painter, layout, power_up, pocket, age);
            }
        }
    }
}

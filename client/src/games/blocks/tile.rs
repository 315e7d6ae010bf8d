//! Paints cells and pieces.

use parlor_shared::games::blocks::{Family, Piece};

use super::layout::Pose;
use crate::board::{Colour, Painter, Rect};

pub fn tint(painter: &Painter, family: Family) -> Colour {
    painter.numbered_colour("block", family as u8)
}

/// The part of a cell that is painted, and its corner radius.
pub fn face(cell: Rect) -> (Rect, f64) {
    (cell.scaled(0.94), cell.width * 0.17)
}

pub fn flat(painter: &Painter, cell: Rect, colour: Colour) {
    let (face, radius) = face(cell);
    painter
        .stamp(("flat", colour.bits()), cell, 1.0, &|painter| painter.fill(face, radius, colour));
}

pub fn raised(painter: &Painter, cell: Rect, scale: f64, colour: Colour) {
    painter.stamp(("raised", colour.bits()), cell, scale, &|painter| bevel(painter, cell, colour));
}

/// Lays a colour over a cell. Unlike a tile's own, it may change with every frame.
pub fn wash(painter: &Painter, cell: Rect, colour: Colour) {
    let (face, radius) = face(cell);
    painter.fill(face, radius, colour);
}

fn bevel(painter: &Painter, cell: Rect, colour: Colour) {
    let (face, radius) = face(cell);
    let light = painter.colour("light");
    painter.fill(face, radius, colour.towards(painter.colour("shade"), 0.3));
    painter.fill(face.part(0.0, 0.0, 1.0, 0.88), radius, colour.towards(light, 0.25));
    painter.fill(face.part(0.06, 0.09, 0.88, 0.79), radius * 0.8, colour);
    painter.fill(face.part(0.16, 0.17, 0.3, 0.11), radius, light.faded(0.45));
}

/// It is painted once with cells of `full_step`, and scaled from that to the pose.
pub fn piece(painter: &Painter, piece: Piece, pose: Pose, full_step: f64) {
    let draw = |painter: &Painter, cell| {
        let colour = tint(painter, piece.family());
        bevel(painter, cell, colour);
        // A player's own colours may put a piece on a page of its colour.
        if colour.is_near(painter.colour("page")) {
            let (face, radius) = face(cell);
            let width = cell.width * 0.08;
            painter.outline(face.inset(width / 2.0), radius, width, painter.colour("muted"));
        }
    };
    whole(painter, "piece", piece, pose, full_step, &draw);
}

pub fn shadow(painter: &Painter, piece: Piece, pose: Pose, full_step: f64) {
    let draw = |painter: &Painter, cell| wash(painter, cell, painter.colour("shade").faded(0.35));
    whole(painter, "shadow", piece, pose, full_step, &draw);
}

/// For naming a sprite by a piece.
pub fn key(piece: Piece) -> u64 {
    piece.cells().fold(piece.family() as u64, |key, (row, column)| key | 16 << (row * 5 + column))
}

fn whole(
    painter: &Painter,
    kind: &'static str,
    piece: Piece,
    Pose { centre, step }: Pose,
    full_step: f64,
    draw_cell: &dyn Fn(&Painter, Rect),
) {
    let [width, height] = [piece.width(), piece.height()].map(|side| f64::from(side) * full_step);
    let cells = || Pose { centre, step: full_step }.tiles(piece);
    let draw = |painter: &Painter| cells().for_each(|cell| draw_cell(painter, cell));
    painter.stamp((kind, key(piece)), Rect::around(centre, width, height), step / full_step, &draw);
}

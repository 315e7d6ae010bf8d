//! Paints a frame of Blocks.

use parlor_shared::games::blocks::Piece;

use super::{
    aim::{Aim, piece_in},
    effects::{Effect, Kind},
    layout::{Cell, Layout, Pose},
    scene::BlocksScene,
    tile,
};
use crate::{
    board::{
        Colour, Frame, Painter, Point,
        motion::{overshoot, swell},
    },
    browser::Millis,
};

const FRAME_WIDTH: f64 = 5.0;

struct Picture<'a> {
    scene: &'a BlocksScene,
    painter: &'a Painter,
    layout: Layout,
    effects: Vec<&'a Effect>,
    now: Millis,
}

pub fn table(scene: &BlocksScene, painter: &Painter, Frame { area, now }: Frame) {
    let effects = scene.effects.iter().filter(|effect| effect.age(now) < 1.0).collect();
    let layout = scene.layout(area);
    let picture = Picture { scene, painter, layout, effects, now };
    let aim = scene.held.and_then(|held| Some((held.piece, held.aim(&scene.board, &layout)?)));

    picture.frame();
    layout.cells().for_each(|cell| picture.cell(cell, aim));
    if let Some((slot, cell)) = scene.hint
        && let Some(piece) = piece_in(&scene.board, slot)
    {
        picture.ghost(piece, cell, painter.colour("accent"));
    }
    if let Some((piece, aim)) = aim {
        picture.ghost(
            piece,
            aim.cell,
            painter.colour(if aim.clears.is_some() { "good" } else { "bad" }),
        );
    }
    (0..scene.board.rules().tray_size).for_each(|slot| picture.slot(slot));
    picture.effects.iter().for_each(|effect| effect.paint(painter, &layout, now));
    if let Some(held) = scene.held {
        picture.held(held.piece, held.pose(&layout, now));
    }
}

impl Picture<'_> {
    /// It turns gold while a combo lasts, and pulses with each clear.
    fn frame(&self) {
        let Self { painter, layout, .. } = self;
        let (frame, radius) = (layout.grid.inset(-FRAME_WIDTH), layout.step * 0.17 + FRAME_WIDTH);
        if self.scene.board.combo().is_some_and(|combo| combo.level > 0) {
            let pulse = swell(self.age_of(|kind| matches!(kind, Kind::Scoring { .. })));
            let gold = painter.colour("accent");
            let ring = || painter.outline(frame, radius, 5.0 + 4.0 * pulse, gold);
            painter.glowing(6.0 + 6.0 * pulse, gold, &ring);
        } else {
            painter.outline(frame, radius, 3.0, painter.colour("line"));
        }
        painter.fill(frame, radius, painter.colour("grid"));
    }

    fn cell(&self, cell @ (row, column): Cell, aim: Option<(Piece, Aim)>) {
        let Self { painter, layout, .. } = self;
        let is_landing = self.effects.iter().any(|effect| effect.has_cell(cell));
        let Some(family) = self.scene.board.cell(row, column).filter(|_| !is_landing) else {
            return tile::flat(painter, layout.cell(cell), painter.colour("grid-cell"));
        };
        let colour = match aim {
            Some((piece, Aim { clears: Some(lines), .. })) if lines.cover(row, column) => {
                tile::tint(painter, piece.family()).towards(painter.colour("light"), 0.45)
            }
            _ => tile::tint(painter, family),
        };
        tile::raised(painter, layout.cell(cell), colour);
    }

    fn ghost(&self, piece: Piece, cell: Cell, colour: Colour) {
        for (face, radius) in self.layout.on_grid(piece, cell).tiles(piece).map(tile::face) {
            self.painter.fill(face, radius, colour.faded(0.45));
            self.painter.outline(face.inset(1.0), radius, 2.0, colour);
        }
    }

    fn slot(&self, slot: u8) {
        let Self { scene, painter, layout, .. } = self;
        let is_away = scene.held.is_some_and(|held| held.slot == slot)
            || self.effects.iter().any(|effect| effect.has_slot(slot));
        let Some(piece) = piece_in(&scene.board, slot).filter(|_| !is_away) else { return };
        let mat = layout.slot(slot).inset(2.0);
        if scene.chosen == Some(slot) {
            painter.fill(mat, 14.0, painter.colour("line"));
        }
        if scene.hint.is_some_and(|hint| hint.0 == slot) {
            painter.outline(mat, 14.0, 2.5, painter.colour("accent"));
        }
        let mut pose = layout.in_tray(piece, slot);
        pose.step *= overshoot(self.age_of(|kind| matches!(kind, Kind::Dealing)));
        let opacity = if scene.board.has_room_for(piece) { 1.0 } else { 0.3 };
        painter.faded(opacity, &|| tile::piece(painter, piece, pose));
    }

    fn held(&self, piece: Piece, pose: Pose) {
        let below = Pose { centre: pose.centre + Point::new(0.08, 0.22) * pose.step, ..pose };
        let shadow = self.painter.colour("shade").faded(0.35);
        below.tiles(piece).for_each(|cell| tile::flat(self.painter, cell, shadow));
        tile::piece(self.painter, piece, pose);
    }

    /// The age of the latest effect of a kind; 1 if none is playing.
    fn age_of(&self, is_it: fn(&Kind) -> bool) -> f64 {
        let latest = self.effects.iter().rfind(|effect| is_it(&effect.kind));
        latest.map_or(1.0, |effect| effect.age(self.now))
    }
}

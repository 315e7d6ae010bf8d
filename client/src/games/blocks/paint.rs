//! Paints a frame of Blocks.

use parlor_shared::games::blocks::{Move, Piece, PowerUp};

use super::{
    aim::{Aim, piece_in},
    effects::{Effect, Kind},
    layout::{Cell, Layout, Pose},
    power::{self, Armed},
    shelf,
    state::BlocksScene,
    tile, token,
};
use crate::{
    board::{
        Colour, Frame, Painter, Point, Rect,
        motion::{overshoot, share, swell},
    },
    platform::browser::Millis,
    text::t,
};

const FRAME_WIDTH: f64 = 5.0;
/// Says without colour that a piece does not fit.
const CROSS: &str = "M-3.5-5 0-1.5 3.5-5 5-3.5 1.5 0 5 3.5 3.5 5 0 1.5-3.5 5-5 3.5-1.5 0-5-3.5z";

struct Picture<'a> {
    scene: &'a BlocksScene,
    painter: &'a Painter,
    layout: Layout,
    effects: Vec<&'a Effect>,
    now: Millis,
}

pub fn whole_board(scene: &BlocksScene, painter: &Painter, Frame { area, now }: Frame) {
    let effects = scene.effects.iter().filter(|effect| effect.age(now) < 1.0).collect();
    let layout = scene.layout(area);
    let picture = Picture { scene, painter, layout, effects, now };
    let shake_offset: f64 = picture.effects.iter().map(|effect| effect.shake_offset(now)).sum();
    painter.moved(Point::new(0.6, 1.0) * (shake_offset * layout.step), 0.0, &|| picture.grid());
    layout.slots().for_each(|slot| picture.slot(slot));
    if layout.has_shelf() {
        shelf::paint(scene, painter, &layout, &picture.effects);
    }
    match scene.armed {
        Some(armed) => picture.armed(armed),
        None => picture.combo(),
    }
    picture.effects.iter().for_each(|effect| effect.paint(painter, &layout, now));
    if let Some(held) = scene.held {
        picture.held(held.piece, held.pose(&layout, now));
    }
}

impl Picture<'_> {
    fn grid(&self) {
        let Self { scene, painter, layout, .. } = self;
        let aim = scene.aim(layout);
        self.frame();
        layout.cells().for_each(|cell| self.cell(cell, aim));
        if let Some(hint) = scene.hint {
            self.mark(hint, painter.colour("accent"));
        }
        match aim {
            Some((piece, Aim { cell, clears: Some(lines), .. })) => {
                self.ghost(piece, cell, painter.colour("good"));
                for band in layout.bands(lines) {
                    let radius = layout.step * 0.2;
                    let gold = painter.colour("accent");
                    painter.halo_around(band, radius, layout.step * 0.22, gold);
                    painter.outline(band, radius, 2.0, gold.towards(painter.colour("light"), 0.6));
                }
            }
            Some((piece, Aim { cell, .. })) => {
                self.ghost(piece, cell, painter.colour("bad"));
                for cell in layout.on_grid(piece, cell).tiles(piece) {
                    painter.glyph(CROSS, cell.centre(), cell.width * 0.4, painter.colour("light"));
                }
            }
            None => {}
        }
    }

    /// It turns gold while a combo lasts, and pulses with each clear.
    fn frame(&self) {
        let Self { painter, layout, .. } = self;
        let frame = layout.grid.inset(-FRAME_WIDTH);
        let radius = layout.step * 0.17 + FRAME_WIDTH;
        if self.scene.board.combo().is_some_and(|combo| combo.level > 0) {
            let heartbeat = swell(self.age_of(|kind| matches!(kind, Kind::Scoring(_))));
            let gold = painter.colour("accent");
            painter.halo_around(frame, radius, 7.0 + 6.0 * heartbeat, gold);
            painter.outline(frame, radius, 4.0 + 4.0 * heartbeat, gold);
        } else {
            painter.outline(frame, radius, 3.0, painter.colour("line"));
        }
        // From a whole pixel, so that its empty cells lie just where filled ones will.
        let area =
            Rect::new(frame.x.floor(), frame.y.floor(), frame.width + 1.0, frame.height + 1.0);
        painter.stamp(("grid", self.scene.board.rules().size.into()), area, 1.0, &|painter| {
            painter.fill(frame, radius, painter.colour("grid"));
            let empty = painter.colour("grid-cell");
            layout.cells().for_each(|cell| tile::flat(painter, layout.cell(cell), empty));
        });
    }

    /// Names the combo that the golden frame stands for.
    fn combo(&self) {
        if let Some(combo) = self.scene.board.combo().filter(|combo| combo.level > 0) {
            let heartbeat = swell(self.age_of(|kind| matches!(kind, Kind::Scoring(_))));
            self.footnote(&t!("blocks.combo", count = combo.level + 1), 1.0 + 0.3 * heartbeat);
        }
    }

    /// A few words on the grid's lower edge.
    fn footnote(&self, text: &str, scale: f64) {
        let Self { painter, layout, .. } = self;
        let foot = layout.grid.part(0.0, 1.0, 1.0, 0.03).centre();
        painter.animated_caption(
            text,
            foot,
            layout.grid.width * 0.05,
            scale,
            painter.colour("accent"),
        );
    }

    fn cell(&self, cell @ (row, column): Cell, aim: Option<(Piece, Aim)>) {
        let Self { painter, layout, .. } = self;
        let is_landing = || self.effects.iter().any(|effect| effect.has_cell(cell));
        let Some(family) = self.scene.board.cell(row, column).filter(|_| !is_landing()) else {
            return;
        };
        let colour = match aim {
            Some((piece, Aim { clears: Some(lines), .. })) if lines.cover(row, column) => {
                tile::tint(painter, piece.family()).towards(painter.colour("light"), 0.25)
            }
            _ => tile::tint(painter, family),
        };
        tile::raised(painter, layout.cell(cell), 1.0, colour);
        if self.scene.is_stuck {
            let turn = 0.7 * f64::from(row) / f64::from(self.scene.board.rules().size);
            let greyed = share(self.age_of(|kind| matches!(kind, Kind::Greying)), turn, turn + 0.3);
            tile::wash(painter, layout.cell(cell), painter.colour("silver").faded(0.7 * greyed));
        }
    }

    fn ghost(&self, piece: Piece, cell: Cell, colour: Colour) {
        self.layout.on_grid(piece, cell).tiles(piece).for_each(|cell| self.shade(cell, colour));
    }

    fn shade(&self, cell: Rect, colour: Colour) {
        let (face, radius) = tile::face(cell);
        tile::wash(self.painter, cell, colour.faded(0.45));
        self.painter.outline(face.inset(1.0), radius, 2.0, colour);
    }

    /// Shows what a move would act on.
    fn mark(&self, mv: Move, colour: Colour) {
        let Self { scene, painter, layout, .. } = self;
        let ring = |slot| painter.outline(layout.slot(slot).inset(2.0), 14.0, 2.5, colour);
        match mv {
            Move::Place { slot, row, column } => {
                ring(slot);
                if let Some(piece) = piece_in(&scene.board, slot) {
                    self.ghost(piece, (row, column), colour);
                }
            }
            Move::Bomb { row, column } => {
                let size = scene.board.rules().size;
                let hit = PowerUp::blast(row, column).filter(|cell| cell.0.max(cell.1) < size);
                hit.for_each(|cell| self.shade(layout.cell(cell), colour));
            }
            Move::Turn { slot } => ring(slot),
            Move::NewTray => layout.slots().for_each(ring),
        }
    }

    /// The power-up under the pointer and what it would hit, or else a word on how to use it.
    fn armed(&self, armed: Armed) {
        let Self { scene, painter, layout, .. } = self;
        if let Some(mv) = armed.aim(layout) {
            self.mark(
                mv,
                painter.colour(if scene.board.play(mv).is_ok() { "accent" } else { "bad" }),
            );
        }
        match armed.position(layout) {
            Some(at) => {
                let Rect { width, height, .. } = layout.pocket(armed.pocket).inset(3.0);
                token::token(painter, armed.power_up, Rect::around(at, width, height), 1.0);
            }
            None => self.footnote(&power::text(armed.power_up, "prompt"), 1.0),
        }
    }

    fn slot(&self, slot: u8) {
        let Self { scene, painter, layout, .. } = self;
        let is_away = scene.held.is_some_and(|held| held.slot == slot)
            || self.effects.iter().any(|effect| effect.has_slot(slot));
        let Some(piece) = piece_in(&scene.board, slot).filter(|_| !is_away) else { return };
        if scene.chosen == Some(slot) {
            painter.fill(layout.slot(slot).inset(2.0), 14.0, painter.colour("line"));
        }
        let mut pose = layout.in_tray(piece, slot);
        let dealt = self.age_of(|kind| matches!(kind, Kind::Dealing));
        let turn = f64::from(slot) * 0.1;
        let full_step = pose.step;
        pose.step *= overshoot(share(dealt, turn, turn + 0.7));
        let is_usable = scene.board.has_room_for(piece)
            || scene.armed.is_some_and(|armed| armed.power_up == PowerUp::Turn);
        let opacity = if is_usable { 1.0 } else { 0.3 };
        painter.faded(opacity, &|| tile::piece(painter, piece, pose, full_step));
    }

    fn held(&self, piece: Piece, pose: Pose) {
        let below = Pose { centre: pose.centre + Point::new(0.08, 0.22) * pose.step, ..pose };
        tile::shadow(self.painter, piece, below, self.layout.step_in_hand());
        tile::piece(self.painter, piece, pose, self.layout.step_in_hand());
    }

    /// The age of the latest effect of a kind; 1 if none is playing.
    fn age_of(&self, is_it: fn(&Kind) -> bool) -> f64 {
        let latest = self.effects.iter().rfind(|effect| is_it(&effect.kind));
        latest.map_or(1.0, |effect| effect.age(self.now))
    }
}

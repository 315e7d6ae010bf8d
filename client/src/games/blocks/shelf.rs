//! Paints the strip beyond the tray: the pockets of power-ups, and the next tray.

use parlor_shared::games::blocks::{MAX_HELD, PowerUp};
use strum::VariantArray;

use super::{
    effects::Effect,
    layout::Layout,
    power,
    state::BlocksScene,
    tile,
    token::{glyph, token},
};
use crate::{board::Painter, text::t};

const CAPTION_SIZE: f64 = 13.0;

pub fn paint(scene: &BlocksScene, painter: &Painter, layout: &Layout, effects: &[&Effect]) {
    if scene.board.rules().power_ups {
        for index in 0..MAX_HELD {
            let is_arriving = effects.iter().any(|effect| effect.has_pocket(index));
            pocket(scene, painter, layout, index, is_arriving);
        }
    }
    let pieces = scene.board.next_tray().iter();
    let key = pieces
        .fold(0, |key: u64, &piece| key.wrapping_mul(1_000_000_007).wrapping_add(tile::key(piece)));
    let draw = |painter: &Painter| next_tray(scene, painter, layout);
    painter.stamp(("next", key), layout.next().inset(-CAPTION_SIZE), 1.0, &draw);
}

fn next_tray(scene: &BlocksScene, painter: &Painter, layout: &Layout) {
    painter.fill(layout.next(), 10.0, painter.colour("line").faded(0.5));
    painter.label(&t!("blocks.next"), layout.next_place(0).centre(), CAPTION_SIZE);
    for (&piece, slot) in scene.board.next_tray().iter().zip(0..) {
        let colour = tile::tint(painter, piece.family());
        layout.in_next(piece, slot).tiles(piece).for_each(|cell| tile::wash(painter, cell, colour));
    }
}

fn pocket(scene: &BlocksScene, painter: &Painter, layout: &Layout, index: usize, is_away: bool) {
    let area = layout.pocket(index).inset(3.0);
    let power_ups = scene.board.power_ups();
    // An empty pocket shows, faintly, what will be earned for it.
    let coming = index.checked_sub(power_ups.held().len()).map(|later| {
        PowerUp::VARIANTS[(power_ups.upcoming() as usize + later) % PowerUp::VARIANTS.len()]
    });
    let name = ("pocket", coming.map_or(0, |coming| coming as u64 + 1));
    painter.stamp(name, area.inset(-1.0), 1.0, &|painter| {
        painter.fill(area, area.width, painter.colour("grid"));
        painter.outline(area, area.width, 1.5, painter.colour("line"));
        if let Some(coming) = coming {
            let faint = painter.colour("muted").faded(0.4);
            painter.glyph(glyph(coming), area.centre(), area.width * 0.5, faint);
        }
    });
    let Some(&power_up) = power_ups.held().get(index) else { return };
    let armed = scene.armed.filter(|armed| armed.pocket == index);
    let is_hinted = scene.armed.is_none() && scene.hint.and_then(power::spent_by) == Some(power_up);
    if armed.is_some() || is_hinted {
        let light = painter.colour("text");
        painter.glowing(10.0, light, &|| painter.outline(area.inset(-2.0), area.width, 3.0, light));
    }
    if !is_away && armed.and_then(|armed| armed.position(layout)).is_none() {
        token(painter, power_up, area, 1.0);
    }
}

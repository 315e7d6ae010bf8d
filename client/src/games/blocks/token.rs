//! Paints a power-up.

use parlor_shared::games::blocks::PowerUp;

use crate::board::{Painter, Rect};

/// A power-up as a golden counter.
pub fn token(painter: &Painter, power_up: PowerUp, area: Rect, scale: f64) {
    let face = area.part(0.0, 0.0, 1.0, 0.92);
    painter.stamp(("token", power_up as u64), area, scale, &|painter| {
        painter.fill(area, area.width, painter.colour("accent-edge"));
        painter.fill(face, area.width, painter.colour("accent"));
        painter.glyph(
            glyph(power_up),
            face.centre(),
            area.width * 0.58,
            painter.colour("on-bright"),
        );
    });
}

pub fn glyph(power_up: PowerUp) -> &'static str {
    match power_up {
        PowerUp::Bomb => {
            "M-.8-2.6a3.6 3.6 0 1 1-.01 0zM.4-2.4l1.2-1.2 1.8 1.8-1.2 1.2z\
             M3.8-5.4l.5 1.1 1.1.5-1.1.5-.5 1.1-.5-1.1-1.1-.5 1.1-.5z"
        }
        PowerUp::Turn => "M4.2 1.5A4.5 4.5 0 1 1 3-3.3l1.4-1.4V-.3H0l1.7-1.7A2.7 2.7 0 1 0 2.5.9z",
        PowerUp::NewTray => {
            "M-4.5-3.2h5.5v-1.8l3.8 2.7-3.8 2.7v-1.8h-5.5zM4.5 3.2h-5.5v1.8l-3.8-2.7 3.8-2.7v1.8h5.5z"
        }
    }
}

//! Power-ups in the player's hand, and what is said about them.

use parlor_shared::games::blocks::{Board, Move, PowerUp};

use super::layout::{Layout, cell_name};
use crate::{board::Point, text::t};

/// From a dragged bomb to the finger, in cells, so that the whole blast stays in sight.
const ABOVE_FINGER: f64 = 2.0;

/// A power-up that has been picked and is not yet spent.
#[derive(Debug, Clone, Copy)]
pub struct Armed {
    /// Its place among those held.
    pub pocket: usize,
    pub power_up: PowerUp,
    pub grip: Option<Grip>,
}

/// The pointer that aims a power-up.
#[derive(Debug, Clone, Copy)]
pub struct Grip {
    pub pointer: Point,
    /// Whether a finger is dragging it from its pocket.
    pub is_lifted: bool,
}

impl Armed {
    /// Where it is aimed, once it has left its pocket.
    pub fn position(&self, layout: &Layout) -> Option<Point> {
        let grip = self.grip.filter(|grip| !layout.pocket(self.pocket).contains(grip.pointer))?;
        let is_lifted = grip.is_lifted && self.power_up == PowerUp::Bomb;
        let lift = if is_lifted { ABOVE_FINGER * layout.step } else { 0.0 };
        Some(grip.pointer - Point::new(0.0, lift))
    }

    /// The move that letting go would make.
    pub fn aim(&self, layout: &Layout) -> Option<Move> {
        self.used_at(self.position(layout)?, layout)
    }

    pub fn used_at(&self, at: Point, layout: &Layout) -> Option<Move> {
        match self.power_up {
            PowerUp::Bomb => layout.cell_at(at).map(|(row, column)| Move::Bomb { row, column }),
            PowerUp::Turn => layout.slot_at(at).map(|slot| Move::Turn { slot }),
            PowerUp::NewTray => layout.slot_at(at).map(|_| Move::NewTray),
        }
    }
}

pub fn spent_by(mv: Move) -> Option<PowerUp> {
    match mv {
        Move::Place { .. } => None,
        Move::Bomb { .. } => Some(PowerUp::Bomb),
        Move::Turn { .. } => Some(PowerUp::Turn),
        Move::NewTray => Some(PowerUp::NewTray),
    }
}

/// Its message `blocks.power.<power-up>.<key>`.
pub fn text(power_up: PowerUp, key: &str) -> String {
    t!(format!("blocks.power.{}.{key}", <&str>::from(power_up)))
}

/// What a player of Power most needs to know about their power-ups.
pub fn position_note(board: &Board, hint: Option<Move>) -> String {
    let is_stuck = !board.tray().iter().flatten().any(|&piece| board.has_room_for(piece));
    match (hint, board.power_ups().held().last()) {
        (Some(Move::Bomb { row, column }), _) => {
            t!("blocks.hint.bomb", cell = cell_name((row, column)))
        }
        (Some(Move::Turn { slot }), _) => t!("blocks.hint.turn", number = slot + 1),
        (Some(Move::NewTray), _) => t!("blocks.hint.new_tray"),
        (_, Some(_)) if is_stuck && !board.tray().is_empty() => t!("blocks.power.needed"),
        (_, Some(&newest)) => text(newest, "earned"),
        (_, None) => t!("blocks.power.how"),
    }
}

#[cfg(test)]
mod tests {
    use parlor_shared::games::blocks::Rules;
    use strum::VariantArray;

    use super::*;
    use crate::{board::Rect, text::tests::assert_catalogued};

    #[test]
    fn every_power_up_has_its_messages() {
        for power_up in PowerUp::VARIANTS {
            let prefix = format!("blocks.power.{}", <&str>::from(power_up));
            assert_catalogued(&prefix, ["name", "earned", "prompt"]);
        }
    }

    #[test]
    fn a_dragged_bomb_rides_above_the_finger_and_a_tapped_one_does_not() {
        let layout = Layout::new(Rect::new(0.0, 0.0, 360.0, 460.0), &Rules::POWER);
        let aim = |pointer, is_lifted| {
            let grip = Some(Grip { pointer, is_lifted });
            Armed { pocket: 0, power_up: PowerUp::Bomb, grip }.aim(&layout)
        };
        let finger = layout.cell((5, 2)).centre();
        assert_eq!(aim(finger, true), Some(Move::Bomb { row: 3, column: 2 }));
        assert_eq!(aim(finger, false), Some(Move::Bomb { row: 5, column: 2 }));
        assert_eq!(aim(layout.pocket(0).centre(), true), None);
    }
}

//! A slab under the pointer, and the move that letting go would make.

use parlor_shared::games::stack::{Board, Move, Rule};

use super::layout::Layout;
use crate::board::Point;

/// A pointer that strays less than this has tapped.
const TAP_SLOP: f64 = 8.0;
/// How far a pile must be turned to fall over, not back.
const TIPPING_POINT: f64 = 0.35;
/// How far past either end of the tower a slab follows the pointer, in rows.
const LEEWAY: f64 = 0.4;

#[derive(Debug, Clone, Copy)]
pub struct Grip {
    pub from: u8,
    /// The place that the slab has been dragged to.
    pub place: f64,
    /// How far it is pulled to the right, from −1 to 1.
    pub sway: f64,
    pub is_dragged: bool,
    pressed_at: Point,
}

impl Grip {
    pub fn new(from: u8, pressed_at: Point) -> Self {
        Self { from, place: from.into(), sway: 0.0, is_dragged: false, pressed_at }
    }

    pub fn follow(&mut self, pointer: Point, board: &Board, layout: &Layout) {
        self.is_dragged |= pointer.distance(self.pressed_at) >= TAP_SLOP;
        let place = f64::from(self.from) + (pointer.y - self.pressed_at.y) / layout.row_height;
        self.place = place.clamp(-LEEWAY, f64::from(board.slabs().size() - 1) + LEEWAY);
        let pull = pointer.x - self.pressed_at.x;
        self.sway = pull / (pull.abs() + layout.tower.width * 0.2);
    }

    /// Under Flip, how far the drag has turned the pile over, from 0 to 1.
    pub fn turn(&self) -> f64 {
        let from = f64::from(self.from);
        ((from - self.place) / from.max(2.0)).clamp(0.0, 1.0)
    }

    /// Where only an end will do, the slab need not be dragged all the way there.
    pub fn aim(&self, board: &Board) -> Move {
        let from = self.from;
        let last = board.slabs().size() - 1;
        let to = match board.rule() {
            Rule::Lift if self.place < f64::from(from) / 2.0 => 0,
            Rule::Lift if self.place > f64::from(from + last) / 2.0 => last,
            Rule::Flip if self.turn() >= TIPPING_POINT => 0,
            _ => self.place.round() as u8,
        };
        Move { from, to }
    }
}

#[cfg(test)]
mod tests {
    use parlor_shared::games::stack::Round;

    use super::*;
    use crate::board::Rect;

    fn target(rule: Rule, from: u8, rows: f64) -> u8 {
        let slabs = Vec::from_iter((1..=9).rev()).try_into().unwrap();
        let board = Board::new(rule, Round { slabs, par: 8 }, 1);
        let layout = Layout::new(Rect::new(0.0, 0.0, 360.0, 450.0), 9);
        let mut grip = Grip::new(from, layout.centre(from.into()));
        grip.follow(layout.centre(f64::from(from) + rows), &board, &layout);
        grip.aim(&board).to
    }

    #[test]
    fn a_slide_aims_at_the_nearest_place_even_from_beyond_the_tower() {
        assert_eq!([-30.0, -1.6, 0.4, 30.0].map(|rows| target(Rule::Slide, 4, rows)), [0, 2, 4, 8]);
    }

    #[test]
    fn a_lift_or_flip_reaches_for_its_end_once_it_is_well_on_the_way() {
        assert_eq!([-2.1, -1.0, 1.0, 2.1].map(|rows| target(Rule::Lift, 4, rows)), [0, 3, 5, 8]);
        assert_eq!([-3.0, -2.0, 0.0].map(|rows| target(Rule::Flip, 8, rows)), [0, 6, 8]);
    }
}

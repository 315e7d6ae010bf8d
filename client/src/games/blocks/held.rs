//! A piece in the player's hand.

use parlor_shared::games::blocks::{Board, Piece};

use super::{
    aim::Aim,
    layout::{Layout, Pose},
};
use crate::{
    board::{
        Point,
        motion::{ease_out, share},
    },
    platform::browser::Millis,
};

const PICK_UP_TIME: Millis = 110.0;
/// A pointer that strays less than this has tapped.
const TAP_SLOP: f64 = 10.0;

#[derive(Debug, Clone, Copy)]
pub struct Held {
    pub slot: u8,
    pub piece: Piece,
    pointer: Point,
    is_touch: bool,
    /// Where the press was, until the pointer has strayed from there.
    tap: Option<Point>,
    since: Millis,
}

impl Held {
    pub fn new(slot: u8, piece: Piece, pointer: Point, is_touch: bool, since: Millis) -> Self {
        Self { slot, piece, pointer, is_touch, tap: Some(pointer), since }
    }

    pub fn is_tap(&self) -> bool {
        self.tap.is_some()
    }

    pub fn is_rising(&self, now: Millis) -> bool {
        now < self.since + PICK_UP_TIME
    }

    pub fn pose(&self, layout: &Layout, now: Millis) -> Pose {
        let raised = ease_out(share(now, self.since, self.since + PICK_UP_TIME));
        layout.in_tray(self.piece, self.slot).towards(self.in_hand(layout), raised)
    }

    pub fn aim(&self, board: &Board, layout: &Layout) -> Option<Aim> {
        let is_dragged = self.tap.is_none();
        Aim::held(board, layout, self.slot, self.in_hand(layout).centre).filter(|_| is_dragged)
    }

    fn in_hand(&self, layout: &Layout) -> Pose {
        layout.in_hand(self.piece, self.pointer, self.is_touch)
    }

    pub fn moved_to(self, pointer: Point) -> Self {
        Self { pointer, tap: self.tap.filter(|tap| tap.distance(pointer) < TAP_SLOP), ..self }
    }
}

//! What dragging, tapping and typing do to the tower.

use parlor_shared::games::stack::{Move, Rule};

use super::{grip::Grip, layout::Layout, pile::Turn, state::StackScene};
use crate::{
    board::{Input, Point},
    platform::browser::Millis,
    sound::Sound,
};

impl StackScene {
    /// The move that an input makes, whether or not the rule allows it.
    pub(super) fn handle(&mut self, input: Input, layout: &Layout, now: Millis) -> Option<Move> {
        let place = |index| self.places().nth(index);
        match input {
            Input::Press { at, .. } => self.press(at, layout, now),
            Input::Drag(at) => self.drag(at, layout, now),
            Input::Release(at) => {
                self.drag(at, layout, now);
                let grip = self.end_drag(now)?;
                let mv =
                    if grip.is_dragged { grip.aim(&self.board) } else { self.tap(grip.from, now)? };
                return Some(mv).filter(|mv| mv.from != mv.to);
            }
            Input::Cancel => _ = self.end_drag(now),
            Input::Activate(index) => {
                let place = place(index)?;
                self.sound(Sound::Lift, now);
                return self.tap(place, now).filter(|mv| mv.from != mv.to);
            }
            Input::Consider(index) => {
                self.make_room(Move { from: self.chosen?, to: place(index)? }, now)
            }
            Input::PutBack => _ = self.put_back(now),
        }
        None
    }

    fn press(&mut self, at: Point, layout: &Layout, now: Millis) {
        let place = self.places().find(|&place| layout.row(place).contains(at));
        self.grip = place.map(|place| Grip::new(place, at));
        match place {
            Some(place) => {
                self.pile.bring_forward(self.width_at(place));
                self.sound(Sound::Lift, now);
            }
            None => _ = self.put_back(now),
        }
    }

    fn drag(&mut self, at: Point, layout: &Layout, now: Millis) {
        let Some(grip) = &mut self.grip else { return };
        let before = grip.aim(&self.board);
        grip.follow(at, &self.board, layout);
        let Some(aim) = self.dragged().map(|grip| grip.aim(&self.board)) else { return };
        self.chosen = None;
        self.make_room(aim, now);
        if aim != before && self.board.play(aim).is_ok() {
            self.sound(Sound::Tap, now);
        }
    }

    /// The slabs part as they would for this move.
    fn make_room(&mut self, mv: Move, now: Millis) {
        if self.board.rule() != Rule::Flip {
            self.pile.arrange(&self.order_after(self.board.play(mv).ok()), now);
        }
    }

    fn put_back(&mut self, now: Millis) -> Option<u8> {
        self.pile.arrange(self.board.slabs(), now);
        self.chosen.take()
    }

    /// Everything heads back to where it was, and turns round if the move is then made.
    pub(super) fn end_drag(&mut self, now: Millis) -> Option<Grip> {
        match (self.dragged(), self.board.rule()) {
            (Some(grip), Rule::Flip) => {
                self.pile.drop_askew(Turn { depth: grip.from, share: grip.turn() }, now);
            }
            (Some(grip), _) => {
                self.pile.arrange(self.board.slabs(), now);
                self.pile.drop_from(grip.place, grip.sway, now);
            }
            (None, _) => {}
        }
        self.grip.take()
    }

    fn tap(&mut self, place: u8, now: Millis) -> Option<Move> {
        let from = self.put_back(now);
        self.chosen = from.is_none().then_some(place);
        self.pile.bring_forward(self.width_at(from.unwrap_or(place)));
        Some(Move { from: from?, to: place })
    }
}

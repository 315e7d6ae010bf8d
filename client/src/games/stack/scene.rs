//! How the board of Stack follows the run, and answers the canvas.

use parlor_shared::{
    flat::Flat,
    games::stack::{self, Stack},
    run::{Action, Diff, Run},
};

use super::{
    paint,
    pile::Pile,
    state::{RoundChange, StackScene},
};
use crate::{
    board::{Control, Cue, Frame, Gesture, Input, Painter, Point, Rect, Scene},
    games::hinted_move,
    platform::browser::Millis,
    text::t,
};

impl Scene for StackScene {
    fn show(&mut self, run: &Run, cause: Option<&Diff>, Frame { now, .. }: Frame) {
        let Some(board) = run.board().of::<Stack>() else { return };
        let change = match cause {
            Some(Diff::Move(diff)) => stack::Diff::from_ints(diff).ok().map(|diff| diff.change),
            _ => None,
        };
        let score = board.score(run.tally().moment(run.tally().time_ms));
        let has_changed = board.slabs() != self.board.slabs();
        if has_changed {
            self.end_drag(now);
            self.chosen = None;
        }
        if let Some(change) = change {
            self.animate(change, now);
        }
        if board.round() != self.board.round() {
            let sorted = std::mem::replace(&mut self.pile, Pile::new(board.slabs()));
            let points = score.saturating_sub(self.banked);
            let is_next = board.round() == self.board.round() + 1;
            self.say(t!("stack.said.grown", size = board.slabs().size()));
            self.round_change = is_next.then_some(RoundChange { sorted, points, since: now });
        } else if has_changed && change.is_none() {
            self.pile.arrange(board.slabs(), now);
            self.pile.light(now);
        }
        if !board.slabs().is_sorted() {
            self.banked = score;
        }
        self.board = board.clone();
        self.hint = hinted_move(run);
        self.is_paused = run.tally().paused_at_ms.is_some() && !run.is_over();
    }

    fn input(&mut self, input: Input, Frame { area, now }: Frame) -> Option<Action> {
        if matches!(input, Input::Press { .. } | Input::Activate(_)) {
            self.round_change = None;
        }
        self.handle(input, &self.layout(area), now).map(|mv| Action::play(&mv))
    }

    fn controls(&self, area: Rect) -> Vec<Control> {
        self.rows(&self.layout(area))
    }

    fn paint(&self, painter: &Painter, frame: Frame) {
        if !self.is_paused {
            paint::whole_board(self, painter, frame);
        }
    }

    fn is_moving(&self, now: Millis) -> bool {
        self.pile.is_moving(now)
            || self.round_change.as_ref().is_some_and(|round_change| round_change.age(now) < 1.0)
    }

    fn take_cues(&mut self) -> Vec<Cue> {
        std::mem::take(&mut self.cues)
    }

    fn enter(&mut self, now: Millis) {
        self.pile.fall_in(self.board.slabs().size(), now);
    }

    /// The narrowest slab that is astray goes to the top, which every rule allows.
    fn gesture(&self, area: Rect) -> Option<Gesture> {
        let is_untouched =
            self.board.round() == 1 && self.board.round_moves() == 0 && !self.is_paused;
        let is_astray = |&place: &u8| self.width_at(place) != place + 1;
        let from =
            self.places().skip(1).filter(is_astray).min_by_key(|&place| self.width_at(place))?;
        let layout = self.layout(area);
        let beside_number = Point::new(layout.tower.width * 0.08, 0.0);
        let [at, top] = [from, 0].map(|place| layout.centre(place.into()) + beside_number);
        (is_untouched && self.in_use().is_none()).then_some(Gesture { at, dragged_to: Some(top) })
    }
}

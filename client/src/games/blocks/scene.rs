//! How the board of Blocks follows the run, and answers the canvas.

use parlor_shared::{
    flat::Flat,
    game::Ending,
    games::blocks::{self, Blocks, Piece},
    run::{Action, Diff, Run},
};

use super::{effects::Kind, paint, report, state::BlocksScene};
use crate::{
    board::{Control, Cue, Frame, Gesture, Input, Painter, Rect, Scene},
    games::hinted_move,
    platform::browser::Millis,
    text::t,
};

impl Scene for BlocksScene {
    fn show(&mut self, run: &Run, cause: Option<&Diff>, Frame { area, now }: Frame) {
        let Some(board) = run.board().of::<Blocks>() else { return };
        if let Some(Diff::Move(diff)) = cause
            && let Ok(diff) = blocks::Diff::from_ints(diff)
        {
            let layout = self.layout(area);
            let dropped_at = self.dropped_at.take();
            for kind in Kind::following(diff.change, &self.board, &layout, dropped_at) {
                self.start(kind, now);
            }
            report::change(diff.change, board, now, &mut self.cues);
        } else if board.placed() != self.board.placed() || matches!(cause, Some(Diff::Undo)) {
            self.effects.clear();
        }
        if board.trays_used() > self.board.trays_used() {
            self.start(Kind::Dealing, now);
            self.cues.push(Cue::Words(t!("blocks.said.dealt")));
        }
        self.is_stuck = run.tally().ending == Some(Ending::Stuck);
        if self.is_stuck && cause.is_some() {
            self.start(Kind::Greying, now);
        }
        if board.tray() != self.board.tray() {
            self.held = None;
            self.chosen = None;
        }
        if board.power_ups() != self.board.power_ups() {
            self.armed = None;
        }
        self.board = board.clone();
        self.hint = hinted_move(run);
        if matches!(cause, Some(Diff::Move(_))) && self.bookmark.is_some() {
            let fits = |piece: &Option<Piece>| piece.is_some_and(|piece| board.has_room_for(piece));
            self.cues.extend(board.tray().iter().position(fits).map(Cue::Focus));
        }
    }

    fn input(&mut self, input: Input, Frame { area, now }: Frame) -> Option<Action> {
        self.handle(input, &self.layout(area), now)
    }

    fn controls(&self, area: Rect) -> Vec<Control> {
        let layout = self.layout(area);
        self.parts(&layout).map(|part| self.control(part, &layout)).collect()
    }

    fn paint(&self, painter: &Painter, frame: Frame) {
        paint::whole_board(self, painter, frame);
    }

    fn is_moving(&self, now: Millis) -> bool {
        self.held.is_some_and(|held| held.is_rising(now))
            || self.effects.iter().any(|effect| effect.age(now) < 1.0)
    }

    fn take_cues(&mut self) -> Vec<Cue> {
        std::mem::take(&mut self.cues)
    }

    fn enter(&mut self, now: Millis) {
        self.start(Kind::Dealing, now);
    }

    fn gesture(&self, area: Rect) -> Option<Gesture> {
        let layout = self.layout(area);
        let is_untouched = self.board.placed() == 0 && self.held.is_none() && self.chosen.is_none();
        is_untouched.then(|| Gesture {
            at: layout.slot(0).centre(),
            dragged_to: Some(layout.grid.centre()),
        })
    }
}

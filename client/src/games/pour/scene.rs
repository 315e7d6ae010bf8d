//! How the board of Pour follows the run, and answers the canvas.

use parlor_shared::{
    games::pour::{
        Pour,
        solver::{self, HINT_BUDGET, Verdict},
    },
    run::{Action, Diff, Run},
};

use super::{
    paint,
    state::{Marks, PourScene, SETTLES_AFTER, label_in},
};
use crate::{
    board::{Control, Cue, Frame, Gesture, Input, Painter, Point, Rect, Scene, Selection},
    games::hinted_move,
    platform::browser::Millis,
};

impl Scene for PourScene {
    fn show(&mut self, run: &Run, cause: Option<&Diff>, frame: Frame) {
        let Some(board) = run.board().of::<Pour>() else { return };
        let now = frame.now;
        if let Some(Diff::Move(_) | Diff::Undo) = cause
            && board.cups().len() == self.labels.len()
            && let Some((from, to, units)) = self.pour_to(board)
        {
            self.select(None, now);
            let motion = self.launch(from, to, units, now);
            for cup in (0..self.labels.len())
                .filter(|&cup| board.cups().get(cup) != self.board.cups().get(cup))
            {
                self.labels[cup] = label_in(board, cup);
            }
            self.board = board.clone();
            if let Some(motion) = motion {
                self.report(motion, frame.area);
            }
        } else if *board != self.board {
            *self = Self {
                is_lesson: self.is_lesson,
                is_numbered: self.is_numbered,
                ..Self::new(board.clone())
            };
            match (cause, self.marks.last_mut()) {
                (Some(Diff::Extra(_)), Some(extra)) => extra.arrived = now,
                (Some(Diff::Restart), _) => self.enter(now),
                _ => {}
            }
        }
        self.hint = hinted_move(run);
        self.taught = match self.is_lesson.then(|| solver::solve(board, HINT_BUDGET)) {
            Some(Verdict::Solved(moves)) => moves.first().copied(),
            _ => None,
        };
    }

    fn input(&mut self, input: Input, Frame { area, now }: Frame) -> Option<Action> {
        let cup = match input {
            Input::Press { at, .. } => self.layout(area).cup_at(at),
            Input::Activate(cup) => Some(cup),
            Input::PutBack => None,
            Input::Drag(_) | Input::Release(_) | Input::Cancel | Input::Consider(_) => return None,
        };
        if cup.is_none() {
            self.select(None, now);
        }
        self.tap(cup?, now)
    }

    fn takes_drags(&self) -> bool {
        false
    }

    fn controls(&self, area: Rect) -> Vec<Control> {
        let layout = self.layout(area);
        let control = |cup| Control {
            area: layout.target(cup),
            label: self.label(cup),
            class: "cup",
            selection: Selection::when(self.selected == Some(cup)),
        };
        (0..self.board.cups().len()).map(control).collect()
    }

    fn paint(&self, painter: &Painter, frame: Frame) {
        paint::whole_board(self, painter, frame);
    }

    fn is_moving(&self, now: Millis) -> bool {
        self.marks.iter().any(|&Marks { handled, shaken, filled, arrived, cheered }| {
            now < handled.max(shaken).max(filled).max(arrived).max(cheered) + SETTLES_AFTER
        })
    }

    fn take_cues(&mut self) -> Vec<Cue> {
        std::mem::take(&mut self.cues)
    }

    fn enter(&mut self, now: Millis) {
        self.wave(now, |marks| &mut marks.arrived);
    }

    /// The cup to tap next. One that was picked up by mistake is to be put down.
    fn gesture(&self, area: Rect) -> Option<Gesture> {
        let pour = self.taught.filter(|_| self.hint.is_none())?;
        let cup = match self.selected {
            Some(held) if held == usize::from(pour.from) => pour.to.into(),
            held => held.unwrap_or(pour.from.into()),
        };
        let layout = self.layout(area);
        let at = layout.mouth(cup) + Point::new(0.0, layout.shape.height * 0.9);
        Some(Gesture { at, dragged_to: None })
    }
}

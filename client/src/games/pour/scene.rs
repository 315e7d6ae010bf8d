//! Pour's board: what is on it, and what a tap does.

use parlor_shared::{
    flat::Flat,
    games::pour::{
        self, Board, Difficulty, Level, Move, Pour,
        solver::{self, HINT_BUDGET, Verdict},
    },
    run::{Action, Diff, Hint, Run},
};

use super::{flight::Flight, glass::cup_label, layout::Layout, paint};
use crate::{
    board::{Control, Frame, Input, Painter, Rect, Scene, motion::LONG_AGO},
    browser::Millis,
    text::t,
};

/// No animation that a [`Marks`] time starts lasts longer.
pub const SETTLES_AFTER: Millis = 800.0;

/// When each thing last happened to a cup.
#[derive(Debug, Clone, Copy)]
pub struct Marks {
    /// Picked up or put down.
    pub handled: Millis,
    pub shaken: Millis,
    /// Liquid that was on its way has arrived.
    pub filled: Millis,
}

impl Marks {
    const NONE: Self = Self { handled: LONG_AGO, shaken: LONG_AGO, filled: LONG_AGO };
}

pub struct PourScene {
    pub(super) board: Board,
    pub(super) hint: Option<Move>,
    /// The first level is taught: a hand points out each pour.
    is_lesson: bool,
    pub(super) taught: Option<Move>,
    pub(super) is_numbered: bool,
    pub(super) selected: Option<usize>,
    pub(super) flights: Vec<Flight>,
    /// One for each cup.
    pub(super) marks: Vec<Marks>,
}

impl PourScene {
    pub fn new(board: Board) -> Self {
        let marks = vec![Marks::NONE; board.cups().len()];
        let is_lesson = Level::new(Difficulty::Easy, 1).is_some_and(|first| first.board() == board);
        Self {
            board,
            hint: None,
            is_lesson,
            taught: None,
            is_numbered: false,
            selected: None,
            flights: Vec::new(),
            marks,
        }
    }

    /// For a screen that speaks of cups by their numbers.
    pub fn numbered(board: Board) -> Self {
        Self { is_numbered: true, ..Self::new(board) }
    }

    pub(super) fn layout(&self, area: Rect) -> Layout {
        Layout::new(area, self.board.cups().len(), self.board.capacity())
    }

    fn tap(&mut self, cup: usize, now: Millis) -> Option<Action> {
        let contents = *self.board.cups().get(cup)?;
        let can_lift = !contents.is_empty() && !contents.is_finished(self.board.capacity());
        match self.selected {
            Some(from) if from == cup => self.select(None, now),
            Some(from) => {
                let mv = Move { from: from as u8, to: cup as u8 };
                self.select(None, now);
                if self.board.play(mv).is_err() {
                    self.marks[cup].shaken = now;
                }
                return Some(Action::play(&mv));
            }
            None if can_lift => self.select(Some(cup), now),
            None => self.marks[cup].shaken = now,
        }
        None
    }

    fn select(&mut self, cup: Option<usize>, now: Millis) {
        for changed in [std::mem::replace(&mut self.selected, cup), cup].into_iter().flatten() {
            self.marks[changed].handled = now;
        }
    }

    /// Call it while the board is still as it was before the pour.
    fn launch(&mut self, from: usize, to: usize, units: u8, now: Millis) -> Option<()> {
        let source = *self.board.cups().get(from)?;
        let (liquid, kept) = (source.top_run()?.0, source.len().checked_sub(units)?);
        let flight = Flight { from, to, liquid, units, kept, started: now };
        // A cup that is needed again ends its last pour at once. Two may pour into one together.
        self.flights.retain(|other| {
            !other.is_over(now) && ![from, to].contains(&other.from) && other.to != from
        });
        self.flights.push(flight);
        self.marks.get_mut(to)?.filled = flight.poured_at();
        Some(())
    }

    fn label(&self, index: usize) -> String {
        let cup = cup_label(index, &Vec::from(self.board.cups()[index]));
        match self.hint {
            Some(hint) if usize::from(hint.from) == index => t!("pour.cup.hint_from", cup = cup),
            Some(hint) if usize::from(hint.to) == index => t!("pour.cup.hint_to", cup = cup),
            _ => cup,
        }
    }
}

impl Scene for PourScene {
    fn show(&mut self, run: &Run, cause: Option<&Diff>, frame: Frame) {
        let Some(board) = run.board().of::<Pour>() else { return };
        if let Some(Diff::Move(diff)) = cause
            && let Ok(pour::Diff::Pour { from, to, units }) = pour::Diff::from_ints(diff)
        {
            self.launch(from.into(), to.into(), units, frame.now);
            self.board = board.clone();
        } else if *board != self.board {
            *self = Self {
                is_lesson: self.is_lesson,
                is_numbered: self.is_numbered,
                ..Self::new(board.clone())
            };
        }
        self.hint = match &run.tally().hint {
            Some(Hint::Play { mv, .. }) => Move::from_ints(mv).ok(),
            _ => None,
        };
        self.taught = match self.is_lesson.then(|| solver::solve(board, HINT_BUDGET)) {
            Some(Verdict::Solved(moves)) => moves.first().copied(),
            _ => None,
        };
    }

    fn input(&mut self, input: Input, Frame { area, now }: Frame) -> Option<Action> {
        let cup = match input {
            Input::Press { at, .. } => self.layout(area).cup_at(at),
            Input::Activate(cup) => Some(cup),
            Input::Drag(_) | Input::Release(_) | Input::Cancel => return None,
        };
        if cup.is_none() {
            self.select(None, now);
        }
        self.tap(cup?, now)
    }

    fn controls(&self, area: Rect) -> Vec<Control> {
        let layout = self.layout(area);
        let control = |cup| Control {
            area: layout.target(cup),
            label: self.label(cup),
            class: "cup",
            is_selected: Some(self.selected == Some(cup)),
        };
        (0..self.board.cups().len()).map(control).collect()
    }

    fn paint(&self, painter: &Painter, frame: Frame) {
        paint::table(self, painter, frame);
    }

    fn is_moving(&self, now: Millis) -> bool {
        let last = |marks: &Marks| marks.handled.max(marks.shaken).max(marks.filled);
        self.marks.iter().any(|marks| now < last(marks) + SETTLES_AFTER)
    }
}

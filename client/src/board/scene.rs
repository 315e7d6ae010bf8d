//! What a game implements to be drawn and touched.

use parlor_shared::run::{Action, Diff, Run};

use super::{
    cue::Cue,
    geometry::{Point, Rect},
    motion::LONG_AGO,
    painter::Painter,
};
use crate::platform::browser::Millis;

/// Where and when a scene is asked to do something.
#[derive(Debug, Clone, Copy)]
pub struct Frame {
    /// The whole canvas, in CSS pixels.
    pub area: Rect,
    /// For a player who prefers reduced motion, input and diffs are dated long ago, so that
    /// every animation is over by the time it is painted.
    pub now: Millis,
}

impl Frame {
    pub fn is_motion_reduced(self) -> bool {
        self.now == LONG_AGO
    }
}

/// One pointer at a time, or the keyboard.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Input {
    Press {
        at: Point,
        is_touch: bool,
    },
    Drag(Point),
    Release(Point),
    /// The browser took the pointer away.
    Cancel,
    /// The control at this index of [`Scene::controls`] was chosen without a pointer.
    Activate(usize),
    /// The keyboard's focus or the mouse has come to this control.
    Consider(usize),
    /// Whatever is held or chosen goes back.
    PutBack,
}

/// A transparent button over a part of the board, for keyboards and screen readers.
#[derive(Debug, Clone, PartialEq)]
pub struct Control {
    pub area: Rect,
    pub label: String,
    /// For the game's style sheet.
    pub class: &'static str,
    pub selection: Selection,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Selection {
    /// The control cannot be picked up.
    Impossible,
    Unselected,
    Selected,
}

impl Selection {
    pub fn when(is_selected: bool) -> Self {
        if is_selected { Self::Selected } else { Self::Unselected }
    }
}

/// What a pointing hand shows a learner.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Gesture {
    pub at: Point,
    /// `None` for a tap.
    pub dragged_to: Option<Point>,
}

/// A board on show. Its picture is a function of its state and the time, and its state is
/// always the run's latest, so an animation never holds up the next move.
pub trait Scene {
    /// Takes the run as it now stands. `cause` is the diff that led there from the last one
    /// shown; without it, the run was revealed further, rolled back or reopened.
    fn show(&mut self, run: &Run, cause: Option<&Diff>, frame: Frame);

    /// An action that the rules refuse may be returned too: the player is then told why.
    fn input(&mut self, input: Input, frame: Frame) -> Option<Action>;

    /// If not, nothing follows a press, which spares the work of following the pointer.
    fn takes_drags(&self) -> bool {
        true
    }

    fn controls(&self, area: Rect) -> Vec<Control>;

    fn paint(&self, painter: &Painter, frame: Frame);

    /// Whether a later frame would differ. While it is false, nothing is drawn.
    fn is_moving(&self, now: Millis) -> bool;

    /// What has come up since the last call.
    fn take_cues(&mut self) -> Vec<Cue>;

    /// Makes an entrance, on a run that has just been dealt.
    fn enter(&mut self, _now: Millis) {}

    fn gesture(&self, _area: Rect) -> Option<Gesture> {
        None
    }

    /// For a scene that plays by itself, several times a second. Returns whether it changed.
    fn tick(&mut self, _frame: Frame) -> bool {
        false
    }
}

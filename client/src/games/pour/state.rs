//! What is on the board of Pour, and what a tap does.

use parlor_shared::{
    games::pour::{Board, Difficulty, Level, Move},
    run::Action,
};

use super::{
    glass::{colour_name, cup_label},
    layout::Layout,
    pour_motion::PourMotion,
};
use crate::{
    board::{Cue, Prize, Rect, motion::LONG_AGO},
    platform::browser::Millis,
    sound::Sound,
    text::t,
};

/// Under the last row of numbered cups.
const ROOM_FOR_NUMBERS: f64 = 24.0;

/// No animation that a [`Marks`] time starts lasts longer.
pub const SETTLES_AFTER: Millis = 800.0;
/// From the first cup's hop to the last one's, as they arrive or cheer.
const WAVE_TIME: Millis = 300.0;

/// When each thing last happened to a cup.
#[derive(Debug, Clone, Copy)]
pub struct Marks {
    /// Picked up or put down.
    pub handled: Millis,
    pub shaken: Millis,
    /// Liquid that was on its way has arrived.
    pub filled: Millis,
    /// Set down on the table.
    pub arrived: Millis,
    /// The whole board was sorted.
    pub cheered: Millis,
}

impl Marks {
    const NONE: Self = Self {
        handled: LONG_AGO,
        shaken: LONG_AGO,
        filled: LONG_AGO,
        arrived: LONG_AGO,
        cheered: LONG_AGO,
    };
}

pub struct PourScene {
    pub(super) board: Board,
    pub(super) hint: Option<Move>,
    /// The first level is taught: a hand points out each pour.
    pub(super) is_lesson: bool,
    pub(super) taught: Option<Move>,
    pub(super) is_numbered: bool,
    pub(super) selected: Option<usize>,
    pub(super) motions: Vec<PourMotion>,
    /// One for each cup.
    pub(super) marks: Vec<Marks>,
    /// What each cup holds, in words. Every tap needs them, and a pour changes only two.
    pub(super) labels: Vec<String>,
    pub(super) cues: Vec<Cue>,
}

impl PourScene {
    pub fn new(board: Board) -> Self {
        let marks = vec![Marks::NONE; board.cups().len()];
        let is_lesson = Level::new(Difficulty::Easy, 1).is_some_and(|first| first.board() == board);
        Self {
            labels: (0..marks.len()).map(|cup| label_in(&board, cup)).collect(),
            board,
            hint: None,
            is_lesson,
            taught: None,
            is_numbered: false,
            selected: None,
            motions: Vec::new(),
            marks,
            cues: Vec::new(),
        }
    }

    /// For a screen that speaks of cups by their numbers.
    pub fn numbered(board: Board) -> Self {
        Self { is_numbered: true, ..Self::new(board) }
    }

    pub(super) fn layout(&self, area: Rect) -> Layout {
        let below = if self.is_numbered { ROOM_FOR_NUMBERS } else { 0.0 };
        let area = Rect { height: (area.height - below).max(0.0), ..area };
        Layout::new(area, self.board.cups().len(), self.board.capacity())
    }

    pub(super) fn tap(&mut self, cup: usize, now: Millis) -> Option<Action> {
        let contents = *self.board.cups().get(cup)?;
        let can_lift = !contents.is_empty() && !contents.is_finished(self.board.capacity());
        match self.selected {
            Some(from) if from == cup => {
                self.select(None, now);
                self.cues.push(Cue::Sound(Sound::Tap, now));
            }
            Some(from) => {
                let mv = Move { from: from as u8, to: cup as u8 };
                self.select(None, now);
                if self.board.play(mv).is_err() {
                    self.marks[cup].shaken = now;
                }
                return Some(Action::play(&mv));
            }
            None if can_lift => {
                self.select(Some(cup), now);
                self.cues.push(Cue::Sound(Sound::Lift, now));
            }
            None => {
                self.marks[cup].shaken = now;
                self.cues.push(Cue::Sound(Sound::Refusal, now));
            }
        }
        None
    }

    pub(super) fn select(&mut self, cup: Option<usize>, now: Millis) {
        for changed in [std::mem::replace(&mut self.selected, cup), cup].into_iter().flatten() {
            self.marks[changed].handled = now;
        }
    }

    /// Call it while the board is still as it was before the pour.
    pub(super) fn launch(
        &mut self,
        from: usize,
        to: usize,
        units: u8,
        now: Millis,
    ) -> Option<PourMotion> {
        let source = *self.board.cups().get(from)?;
        let kept = source.len().checked_sub(units)?;
        let motion =
            PourMotion { from, to, liquid: source.top_run()?.0, units, kept, started: now };
        // A cup that is needed again ends its last pour at once. Two may pour into one together.
        self.motions.retain(|other| {
            !other.is_over(now) && ![from, to].contains(&other.from) && other.to != from
        });
        self.marks.get_mut(to)?.filled = motion.poured_at();
        self.marks[from].handled = LONG_AGO;
        self.motions.push(motion);
        let level = self.board.cups()[to].len();
        self.cues.push(Cue::Sound(Sound::Pour { level, units }, motion.flows_at()));
        Some(motion)
    }

    /// The pour that leads to `after`. An undo is one too, the other way.
    pub(super) fn pour_to(&self, after: &Board) -> Option<(usize, usize, u8)> {
        let pairs = || self.board.cups().iter().zip(after.cups());
        let from = pairs().position(|(before, after)| after.len() < before.len())?;
        let to = pairs().position(|(before, after)| after.len() > before.len())?;
        Some((from, to, after.cups()[to].len() - self.board.cups()[to].len()))
    }

    /// Call it once the board is as the pour leaves it.
    pub(super) fn report(&mut self, motion: PourMotion, area: Rect) {
        let PourMotion { from, to, liquid, units, .. } = motion;
        let time = motion.poured_at();
        let colour = colour_name(liquid);
        let words = t!("pour.said", count = units, colour = colour, from = from + 1, to = to + 1);
        self.cues.push(Cue::Words(words));
        if self.board.cups()[to].is_finished(self.board.capacity()) {
            self.cues.extend([
                Cue::Words(t!("pour.said.finished", number = to + 1)),
                Cue::Sound(Sound::Chime((self.board.progress() / 100) as u8), time),
                Cue::Prize(Prize { place: self.layout(area).mouth(to), time }),
            ]);
        }
        if self.board.is_solved() {
            self.wave(time, |marks| &mut marks.cheered);
        }
    }

    /// Sets one of the marks on each cup in turn.
    pub(super) fn wave(&mut self, start: Millis, mark: fn(&mut Marks) -> &mut Millis) {
        let step = WAVE_TIME / self.marks.len() as f64;
        for (cup, marks) in self.marks.iter_mut().enumerate() {
            *mark(marks) = start + step * cup as f64;
        }
    }

    pub(super) fn label(&self, index: usize) -> String {
        let cup = self.labels[index].clone();
        match self.hint {
            Some(hint) if usize::from(hint.from) == index => t!("pour.cup.hint_from", cup = cup),
            Some(hint) if usize::from(hint.to) == index => t!("pour.cup.hint_to", cup = cup),
            _ => cup,
        }
    }
}

pub fn label_in(board: &Board, cup: usize) -> String {
    cup_label(cup, &Vec::from(board.cups()[cup]))
}

//! The board of Stack: what is on it, and how it follows the run.

use std::cell::RefCell;

use parlor_shared::{
    flat::Flat,
    games::stack::{self, Board, Change, Move, Slabs, Stack},
    run::{Action, Diff, Run},
};

use super::{
    grip::Grip,
    layout::Layout,
    paint,
    pile::{LIGHT_DELAY, Pile},
};
use crate::{
    board::{Control, Cue, Frame, Gesture, Input, Painter, Point, Rect, Scene, motion::share},
    games::hinted_move,
    platform::browser::Millis,
    sound::Sound,
    text::t,
};

const HANDOVER_TIME: Millis = 1_100.0;

/// A sorted round of Tower mode, making way for the next.
pub struct Handover {
    pub sorted: Pile,
    pub points: u64,
    since: Millis,
}

impl Handover {
    /// From 0 to 1.
    pub fn age(&self, now: Millis) -> f64 {
        share(now, self.since, self.since + HANDOVER_TIME)
    }
}

pub struct StackScene {
    pub(super) board: Board,
    pub(super) pile: Pile,
    pub(super) hint: Option<Move>,
    pub(super) grip: Option<Grip>,
    /// The place that was tapped, whose slab goes where the next tap says.
    pub(super) chosen: Option<u8>,
    pub(super) handover: Option<Handover>,
    /// The score of the earlier rounds.
    banked: u64,
    is_paused: bool,
    /// For each place, the width that last lay there and the words for that. Every press needs them.
    labels: RefCell<Vec<(u8, String)>>,
    cues: Vec<Cue>,
}

impl StackScene {
    pub fn new(board: Board) -> Self {
        Self {
            pile: Pile::new(board.slabs()),
            board,
            hint: None,
            grip: None,
            chosen: None,
            handover: None,
            banked: 0,
            is_paused: false,
            labels: RefCell::default(),
            cues: Vec::new(),
        }
    }

    pub(super) fn layout(&self, area: Rect) -> Layout {
        Layout::new(area, self.board.slabs().size())
    }

    pub(super) fn places(&self) -> std::ops::Range<u8> {
        0..self.board.slabs().size()
    }

    pub(super) fn width_at(&self, place: u8) -> u8 {
        self.board.slabs().widths()[usize::from(place)]
    }

    /// The place of the slab that is held or chosen.
    pub(super) fn in_use(&self) -> Option<u8> {
        self.chosen.or(self.grip.map(|grip| grip.from))
    }

    pub(super) fn dragged(&self) -> Option<Grip> {
        self.grip.filter(|grip| grip.is_dragged)
    }

    pub(super) fn order_after(&self, change: Option<Change>) -> Slabs {
        let mut order = self.board.slabs().clone();
        // A change that does not fit leaves the order as it is.
        _ = change.map(|change| order.apply(change));
        order
    }

    pub(super) fn sound(&mut self, sound: Sound, time: Millis) {
        self.cues.push(Cue::Sound(sound, time));
    }

    pub(super) fn say(&mut self, words: String) {
        self.cues.push(Cue::Words(words));
    }

    /// Call it while the board is still as it was before the change.
    pub(super) fn animate(&mut self, change: Change, now: Millis) {
        let words = match change {
            Change::Flipped { from } => {
                self.pile.flip(from, now);
                t!("stack.said.flipped", count = from + 1)
            }
            Change::Moved { from, to } => {
                self.pile.bring_forward(self.width_at(from));
                t!("stack.said.moved", width = self.width_at(from), place = to + 1)
            }
        };
        let order = self.order_after(Some(change));
        self.pile.arrange(&order, now);
        self.pile.light(now);

        let right = in_place(&order);
        self.sound(Sound::Drop, now);
        if order.is_sorted() {
            self.sound(Sound::Clear { lines: order.size() / 2, combo: 0 }, now);
        } else if right > in_place(self.board.slabs()) {
            self.sound(Sound::Chime(right * 10 / order.size()), now + LIGHT_DELAY);
        }
        self.say(words);
        self.say(t!("stack.said.right", count = right, size = order.size()));
    }

    pub(super) fn rows(&self, layout: &Layout) -> Vec<Control> {
        let control = |place| Control {
            area: layout.row(place),
            label: self.label(place),
            class: "slab",
            is_selected: Some(self.in_use() == Some(place)),
        };
        self.places().filter(|_| !self.is_paused).map(control).collect()
    }

    fn label(&self, place: u8) -> String {
        let width = self.width_at(place);
        let mut labels = self.labels.borrow_mut();
        labels.resize(self.places().len(), Default::default());
        let known = &mut labels[usize::from(place)];
        if known.0 != width {
            let key = if width == place + 1 { "stack.slab.right" } else { "stack.slab" };
            *known = (width, t!(key, width = width, place = place + 1));
        }
        let slab = known.1.clone();
        match self.hint.filter(|hint| hint.from == place) {
            Some(hint) => t!("stack.slab.hint", slab = slab, place = hint.to + 1),
            None => slab,
        }
    }
}

/// How many slabs lie where they belong.
fn in_place(order: &Slabs) -> u8 {
    (1..).zip(order.widths()).filter(|(place, width)| place == *width).count() as u8
}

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
            self.let_go(now);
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
            self.handover = is_next.then_some(Handover { sorted, points, since: now });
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
            self.handover = None;
        }
        self.handle(input, &self.layout(area), now).map(|mv| Action::play(&mv))
    }

    fn controls(&self, area: Rect) -> Vec<Control> {
        self.rows(&self.layout(area))
    }

    fn paint(&self, painter: &Painter, frame: Frame) {
        if !self.is_paused {
            paint::table(self, painter, frame);
        }
    }

    fn is_moving(&self, now: Millis) -> bool {
        self.pile.is_moving(now)
            || self.handover.as_ref().is_some_and(|handover| handover.age(now) < 1.0)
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

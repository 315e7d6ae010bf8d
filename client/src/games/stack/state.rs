//! What is on the board of Stack.

use std::cell::RefCell;

use parlor_shared::games::stack::{Board, Change, Move, Slabs};

use super::{
    grip::Grip,
    layout::Layout,
    pile::{LIGHT_DELAY, Pile},
};
use crate::{
    board::{Control, Cue, Rect, Selection, motion::share},
    platform::browser::Millis,
    sound::Sound,
    text::t,
};

const ROUND_CHANGE_TIME: Millis = 1_100.0;

/// A sorted round of Tower mode, making way for the next.
pub struct RoundChange {
    pub sorted: Pile,
    pub points: u64,
    pub since: Millis,
}

impl RoundChange {
    /// From 0 to 1.
    pub fn age(&self, now: Millis) -> f64 {
        share(now, self.since, self.since + ROUND_CHANGE_TIME)
    }
}

pub struct StackScene {
    pub(super) board: Board,
    pub(super) pile: Pile,
    pub(super) hint: Option<Move>,
    pub(super) grip: Option<Grip>,
    /// The place that was tapped, whose slab goes where the next tap says.
    pub(super) chosen: Option<u8>,
    pub(super) round_change: Option<RoundChange>,
    /// The score of the earlier rounds.
    pub(super) banked: u64,
    pub(super) is_paused: bool,
    /// For each place, the width that last lay there and the words for that. Every press needs them.
    pub(super) labels: RefCell<Vec<(u8, String)>>,
    pub(super) cues: Vec<Cue>,
}

impl StackScene {
    pub fn new(board: Board) -> Self {
        Self {
            pile: Pile::new(board.slabs()),
            board,
            hint: None,
            grip: None,
            chosen: None,
            round_change: None,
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
        if let Some(change) = change {
            _ = order.apply(change);
        }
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
            selection: Selection::when(self.in_use() == Some(place)),
        };
        self.places().filter(|_| !self.is_paused).map(control).collect()
    }

    pub(super) fn label(&self, place: u8) -> String {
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

//! The board of Stack: what is on it, and what dragging and tapping do.

use parlor_shared::{
    flat::Flat,
    games::stack::{self, Board, Change, Move, Rule, Slabs, Stack},
    run::{Action, Diff, Run},
};

use super::{
    grip::Grip,
    hinted,
    layout::Layout,
    paint,
    pile::{Pile, Turn},
};
use crate::{
    board::{Control, Frame, Input, Painter, Point, Rect, Scene, motion::share},
    browser::Millis,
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

    fn order_after(&self, change: Option<Change>) -> Slabs {
        let mut order = self.board.slabs().clone();
        // A change that does not fit leaves the order as it is.
        _ = change.map(|change| order.apply(change));
        order
    }

    fn press(&mut self, at: Point, layout: &Layout) {
        let place = self.places().find(|&place| layout.row(place).contains(at));
        self.grip = place.map(|place| Grip::new(place, at));
        match place {
            Some(place) => self.pile.bring_forward(self.width_at(place)),
            None => self.chosen = None,
        }
    }

    fn drag(&mut self, at: Point, layout: &Layout, now: Millis) {
        self.grip.iter_mut().for_each(|grip| grip.follow(at, &self.board, layout));
        let Some(grip) = self.dragged() else { return };
        self.chosen = None;
        if self.board.rule() != Rule::Flip {
            let change = self.board.play(grip.aim(&self.board)).ok();
            self.pile.arrange(&self.order_after(change), now);
        }
    }

    /// Everything heads back to where it was, and turns round if the move is then made.
    fn let_go(&mut self, now: Millis) -> Option<Grip> {
        match (self.dragged(), self.board.rule()) {
            (Some(grip), Rule::Flip) => {
                self.pile.drop_askew(Turn { depth: grip.from, share: grip.turn() }, now);
            }
            (Some(grip), _) => {
                self.pile.arrange(self.board.slabs(), now);
                self.pile.drop_from(grip.place, now);
            }
            (None, _) => {}
        }
        self.grip.take()
    }

    fn tap(&mut self, place: u8) -> Option<Move> {
        let from = self.chosen.take();
        self.chosen = from.is_none().then_some(place);
        Some(Move { from: from?, to: place })
    }

    /// Call it while the board is still as it was before the change.
    fn animate(&mut self, change: Change, now: Millis) {
        match change {
            Change::Flipped { from } => self.pile.flip(from, now),
            Change::Moved { from, .. } => self.pile.bring_forward(self.width_at(from)),
        }
        self.pile.arrange(&self.order_after(Some(change)), now);
        self.pile.light(now);
    }

    fn label(&self, place: u8) -> String {
        let width = self.width_at(place);
        let key = if width == place + 1 { "stack.slab.right" } else { "stack.slab" };
        let slab = t!(key, width = width, place = place + 1);
        match self.hint.filter(|hint| hint.from == place) {
            Some(hint) => t!("stack.slab.hint", slab = slab, place = hint.to + 1),
            None => slab,
        }
    }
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
            self.handover = is_next.then_some(Handover { sorted, points, since: now });
        } else if has_changed && change.is_none() {
            self.pile.arrange(board.slabs(), now);
            self.pile.light(now);
        }
        if !board.slabs().is_sorted() {
            self.banked = score;
        }
        self.board = board.clone();
        self.hint = hinted(run);
        self.is_paused = run.tally().paused_at_ms.is_some() && !run.is_over();
    }

    fn input(&mut self, input: Input, Frame { area, now }: Frame) -> Option<Action> {
        let layout = self.layout(area);
        if matches!(input, Input::Press { .. } | Input::Activate(_)) {
            self.handover = None;
        }
        let mv = match input {
            Input::Press { at, .. } => {
                self.press(at, &layout);
                None
            }
            Input::Drag(at) => {
                self.drag(at, &layout, now);
                None
            }
            Input::Release(at) => {
                self.drag(at, &layout, now);
                let grip = self.let_go(now)?;
                if grip.is_dragged { Some(grip.aim(&self.board)) } else { self.tap(grip.from) }
            }
            Input::Cancel => self.let_go(now).and(None),
            Input::Activate(index) => self.tap(self.places().nth(index)?),
        };
        mv.filter(|mv| mv.from != mv.to).map(|mv| Action::play(&mv))
    }

    fn controls(&self, area: Rect) -> Vec<Control> {
        let layout = self.layout(area);
        let control = |place| Control {
            area: layout.row(place),
            label: self.label(place),
            class: "slab",
            is_selected: Some(self.in_use() == Some(place)),
        };
        self.places().filter(|_| !self.is_paused).map(control).collect()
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
}

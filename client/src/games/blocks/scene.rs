//! The board of Blocks: what is on it, and what dragging and tapping do.

use parlor_shared::{
    flat::Flat,
    games::blocks::{self, Blocks, Board, Change, Move, Piece},
    run::{Action, Diff, Hint, Run},
};

use super::{
    aim::{Aim, piece_in},
    effects::{Effect, Kind},
    layout::{Cell, Layout, Pose, covered},
    paint,
};
use crate::{
    board::{
        Control, Frame, Input, Painter, Point, Rect, Scene,
        motion::{ease_out, share},
    },
    browser::Millis,
    text::t,
};

const PICK_UP_TIME: Millis = 110.0;
/// A pointer that strays less than this has tapped.
const TAP_SLOP: f64 = 10.0;

/// A piece under the pointer.
#[derive(Debug, Clone, Copy)]
pub struct Held {
    pub slot: u8,
    pub piece: Piece,
    pointer: Point,
    is_touch: bool,
    /// Where the press was, until the pointer has strayed from there.
    tap: Option<Point>,
    since: Millis,
}

impl Held {
    pub fn pose(&self, layout: &Layout, now: Millis) -> Pose {
        let raised = ease_out(share(now, self.since, self.since + PICK_UP_TIME));
        layout.in_tray(self.piece, self.slot).towards(self.in_hand(layout), raised)
    }

    pub fn aim(&self, board: &Board, layout: &Layout) -> Option<Aim> {
        let is_dragged = self.tap.is_none();
        Aim::held(board, layout, self.slot, self.in_hand(layout).centre).filter(|_| is_dragged)
    }

    fn in_hand(&self, layout: &Layout) -> Pose {
        layout.in_hand(self.piece, self.pointer, self.is_touch)
    }

    fn moved_to(self, pointer: Point) -> Self {
        Self { pointer, tap: self.tap.filter(|tap| tap.distance(pointer) < TAP_SLOP), ..self }
    }
}

pub struct BlocksScene {
    pub(super) board: Board,
    pub(super) hint: Option<(u8, Cell)>,
    pub(super) held: Option<Held>,
    /// The slot that was tapped, whose piece goes where the next tap says.
    pub(super) chosen: Option<u8>,
    pub(super) effects: Vec<Effect>,
    /// Where the piece of the move that is being made was let go.
    dropped_at: Option<Pose>,
}

impl BlocksScene {
    pub fn new(board: Board) -> Self {
        Self { board, hint: None, held: None, chosen: None, effects: Vec::new(), dropped_at: None }
    }

    pub(super) fn layout(&self, area: Rect) -> Layout {
        Layout::new(area, self.board.rules())
    }

    fn slots(&self) -> std::ops::Range<u8> {
        0..self.board.rules().tray_size
    }

    fn start(&mut self, kind: Kind, now: Millis) {
        self.effects.retain(|effect| effect.started <= now && effect.age(now) < 1.0);
        self.effects.push(Effect { kind, started: now });
    }

    fn press(&mut self, at: Point, is_touch: bool, layout: &Layout, now: Millis) -> Option<Action> {
        if let Some(slot) = self.slots().find(|&slot| layout.slot(slot).contains(at)) {
            let piece = piece_in(&self.board, slot)?;
            self.effects.retain(|effect| !effect.has_slot(slot));
            self.held =
                Some(Held { slot, piece, pointer: at, is_touch, tap: Some(at), since: now });
            return None;
        }
        self.place_chosen(layout.cells().find(|&cell| layout.cell(cell).contains(at))?, layout)
    }

    fn release(&mut self, at: Option<Point>, layout: &Layout, now: Millis) -> Option<Action> {
        let held = self.held.take()?;
        let held = at.map_or(held, |at| held.moved_to(at));
        let (Held { slot, piece, .. }, from) = (held, held.pose(layout, now));
        let aim = held.aim(&self.board, layout).filter(|_| at.is_some());
        self.choose(Some(slot).filter(|_| held.tap.is_some() && at.is_some()));
        if aim.is_some_and(|aim| aim.clears.is_some()) {
            self.dropped_at = Some(from);
        } else {
            self.start(Kind::Returning { piece, slot, from, shakes: aim.is_some() }, now);
        }
        Some(Action::play(&aim?.to_move()))
    }

    /// Choosing the chosen piece again puts it down.
    fn choose(&mut self, slot: Option<u8>) {
        let has_piece = |&slot: &u8| piece_in(&self.board, slot).is_some();
        self.chosen = slot.filter(|_| slot != self.chosen).filter(has_piece);
    }

    fn place_chosen(&self, cell: Cell, layout: &Layout) -> Option<Action> {
        let slot = self.chosen?;
        let aim = Aim::tapped(&self.board, layout, slot, cell);
        Some(Action::play(&aim.unwrap_or(Aim { slot, cell, clears: None }).to_move()))
    }

    /// Call it while the board is still as it was before the change.
    fn animate(&mut self, change: Change, layout: &Layout, now: Millis) {
        let Change::Placed { slot, row, column, cleared, points, combo, .. } = change else {
            return;
        };
        let Some(piece) = piece_in(&self.board, slot) else { return };
        let from = self.dropped_at.take().unwrap_or(layout.in_tray(piece, slot));
        let origin =
            covered(piece, (row, column)).find(|&(row, column)| cleared.cover(row, column));
        self.start(Kind::Landing { piece, cell: (row, column), from }, now);
        if let Some(origin) = origin {
            let cells =
                layout.cells().filter(|&(row, column)| cleared.cover(row, column)).collect();
            self.start(Kind::Clearing { cells, family: piece.family(), origin }, now);
            let combo_level = combo.map_or(0, |combo| combo.level);
            self.start(Kind::Scoring { points, combo_level, origin }, now);
        }
    }

    fn slot_label(&self, slot: u8) -> String {
        let Some(piece) = piece_in(&self.board, slot) else {
            return t!("blocks.piece.none", number = slot + 1);
        };
        let cells = piece.cells().map(cell_name).collect::<Vec<_>>().join(" ");
        let label = t!("blocks.piece", number = slot + 1, cells = cells);
        match self.hint.filter(|hint| hint.0 == slot) {
            Some((_, cell)) => t!("blocks.piece.hint", piece = label, cell = cell_name(cell)),
            None => label,
        }
    }
}

fn cell_name((row, column): Cell) -> String {
    format!("{}{}", char::from(b'A' + column), row + 1)
}

impl Scene for BlocksScene {
    fn show(&mut self, run: &Run, cause: Option<&Diff>, Frame { area, now }: Frame) {
        let Some(board) = run.board().of::<Blocks>() else { return };
        if let Some(Diff::Move(diff)) = cause
            && let Ok(diff) = blocks::Diff::from_ints(diff)
        {
            self.animate(diff.change, &self.layout(area), now);
        } else if board.placed() != self.board.placed() {
            self.effects.clear();
        }
        if board.trays_used() > self.board.trays_used() {
            self.start(Kind::Dealing, now);
        }
        if board.tray() != self.board.tray() {
            (self.held, self.chosen) = (None, None);
        }
        self.board = board.clone();
        self.hint = match &run.tally().hint {
            Some(Hint::Play { mv, .. }) => match Move::from_ints(mv) {
                Ok(Move::Place { slot, row, column }) => Some((slot, (row, column))),
                _ => None,
            },
            _ => None,
        };
    }

    fn input(&mut self, input: Input, Frame { area, now }: Frame) -> Option<Action> {
        let layout = self.layout(area);
        match input {
            Input::Press { at, is_touch } => return self.press(at, is_touch, &layout, now),
            Input::Drag(at) => self.held = self.held.map(|held| held.moved_to(at)),
            Input::Release(at) => return self.release(Some(at), &layout, now),
            Input::Cancel => return self.release(None, &layout, now),
            Input::Activate(index) => match index.checked_sub(self.slots().len()) {
                Some(cell) => return self.place_chosen(layout.cells().nth(cell)?, &layout),
                None => self.choose(Some(index as u8)),
            },
        }
        None
    }

    /// The tray's slots, then the grid's cells.
    fn controls(&self, area: Rect) -> Vec<Control> {
        let layout = self.layout(area);
        let in_use = self.held.map(|held| held.slot).or(self.chosen);
        let slots = self.slots().map(|slot| Control {
            area: layout.slot(slot),
            label: self.slot_label(slot),
            class: if piece_in(&self.board, slot).is_some() { "piece" } else { "slot" },
            is_selected: Some(in_use == Some(slot)),
        });
        let cells = layout.cells().map(|cell| {
            let label = match self.board.cell(cell.0, cell.1) {
                Some(_) => t!("blocks.cell.filled", cell = cell_name(cell)),
                None => t!("blocks.cell.empty", cell = cell_name(cell)),
            };
            Control { area: layout.cell(cell), label, class: "cell", is_selected: None }
        });
        slots.chain(cells).collect()
    }

    fn paint(&self, painter: &Painter, frame: Frame) {
        paint::table(self, painter, frame);
    }

    fn is_moving(&self, now: Millis) -> bool {
        self.held.is_some_and(|held| now < held.since + PICK_UP_TIME)
            || self.effects.iter().any(|effect| effect.age(now) < 1.0)
    }
}

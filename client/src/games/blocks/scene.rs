//! The board of Blocks: what is on it, and what dragging and tapping do.

use parlor_shared::{
    flat::Flat,
    games::blocks::{self, Blocks, Board, Move, Piece, PowerUp},
    run::{Action, Diff, Hint, Run},
};

use super::{
    aim::{Aim, piece_in},
    controls::Part,
    effects::{Effect, Kind},
    layout::{Cell, Layout, Pose},
    paint,
    power::{Armed, Grip},
};
use crate::{
    board::{
        Control, Frame, Input, Painter, Point, Rect, Scene,
        motion::{ease_out, share},
    },
    browser::Millis,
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
    pub(super) hint: Option<Move>,
    pub(super) armed: Option<Armed>,
    pub(super) held: Option<Held>,
    /// The slot that was tapped, whose piece goes where the next tap says.
    pub(super) chosen: Option<u8>,
    pub(super) effects: Vec<Effect>,
    /// Where the piece of the move that is being made was let go.
    dropped_at: Option<Pose>,
}

impl BlocksScene {
    pub fn new(board: Board) -> Self {
        Self {
            board,
            hint: None,
            armed: None,
            held: None,
            chosen: None,
            effects: Vec::new(),
            dropped_at: None,
        }
    }

    pub(super) fn layout(&self, area: Rect) -> Layout {
        Layout::new(area, self.board.rules())
    }

    fn start(&mut self, kind: Kind, now: Millis) {
        self.effects.retain(|effect| effect.started <= now && effect.age(now) < 1.0);
        self.effects.push(Effect { kind, started: now });
    }

    fn press(&mut self, at: Point, is_touch: bool, layout: &Layout, now: Millis) -> Option<Action> {
        let part = self.parts(layout).find(|part| part.area(layout).contains(at))?;
        if let Some(armed) = &mut self.armed
            && armed.used_at(at, layout).is_some()
        {
            armed.grip = Some(Grip { pointer: at, is_lifted: false });
            return None;
        }
        match part {
            Part::Slot(slot) => {
                let piece = piece_in(&self.board, slot)?;
                self.effects.retain(|effect| !effect.has_slot(slot));
                self.armed = None;
                self.held =
                    Some(Held { slot, piece, pointer: at, is_touch, tap: Some(at), since: now });
            }
            Part::Pocket(pocket, power_up) => {
                self.arm(pocket, power_up, Some(Grip { pointer: at, is_lifted: is_touch }));
            }
            Part::Cell(cell) => return self.place_chosen(cell, layout),
        }
        None
    }

    fn drag(&mut self, at: Point) {
        self.held = self.held.map(|held| held.moved_to(at));
        if let Some(Armed { grip: Some(grip), .. }) = &mut self.armed {
            grip.pointer = at;
        }
    }

    fn activate(&mut self, part: Part, layout: &Layout) -> Option<Action> {
        let at = part.area(layout).centre();
        if let Some(mv) = self.armed.and_then(|armed| armed.used_at(at, layout)) {
            return Some(Action::play(&mv));
        }
        match part {
            Part::Slot(slot) => self.choose(Some(slot)),
            Part::Pocket(_, PowerUp::NewTray) => return Some(Action::play(&Move::NewTray)),
            Part::Pocket(pocket, power_up) => self.arm(pocket, power_up, None),
            Part::Cell(cell) => return self.place_chosen(cell, layout),
        }
        None
    }

    /// Picking the armed power-up again puts it back.
    fn arm(&mut self, pocket: usize, power_up: PowerUp, grip: Option<Grip>) {
        let was_armed = self.armed.is_some_and(|armed| armed.pocket == pocket);
        self.effects.retain(|effect| !effect.has_pocket(pocket));
        self.chosen = None;
        self.armed = (!was_armed).then_some(Armed { pocket, power_up, grip });
    }

    /// A power-up that was only tapped stays armed, but for a new tray, which needs no aim.
    fn release_armed(&mut self, layout: &Layout) -> Option<Move> {
        let armed = self.armed.take_if(|armed| armed.grip.is_some())?;
        match (armed.position(layout), armed.power_up) {
            (Some(at), _) => return armed.used_at(at, layout),
            (None, PowerUp::NewTray) => return Some(Move::NewTray),
            (None, _) => self.armed = Some(Armed { grip: None, ..armed }),
        }
        None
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
        self.armed = None;
        self.chosen = slot.filter(|_| slot != self.chosen).filter(has_piece);
    }

    fn place_chosen(&self, cell: Cell, layout: &Layout) -> Option<Action> {
        let slot = self.chosen?;
        let aim = Aim::tapped(&self.board, layout, slot, cell);
        Some(Action::play(&aim.unwrap_or(Aim { slot, cell, clears: None }).to_move()))
    }
}

/// The move that the run's standing hint names.
pub fn hinted_move(run: &Run) -> Option<Move> {
    let Some(Hint::Play { mv, .. }) = &run.tally().hint else { return None };
    Move::from_ints(mv).ok()
}

impl Scene for BlocksScene {
    fn show(&mut self, run: &Run, cause: Option<&Diff>, Frame { area, now }: Frame) {
        let Some(board) = run.board().of::<Blocks>() else { return };
        if let Some(Diff::Move(diff)) = cause
            && let Ok(diff) = blocks::Diff::from_ints(diff)
        {
            let (layout, dropped_at) = (self.layout(area), self.dropped_at.take());
            for kind in Kind::following(diff.change, &self.board, &layout, dropped_at) {
                self.start(kind, now);
            }
        } else if board.placed() != self.board.placed() || matches!(cause, Some(Diff::Undo)) {
            self.effects.clear();
        }
        if board.trays_used() > self.board.trays_used() {
            self.start(Kind::Dealing, now);
        }
        if board.tray() != self.board.tray() {
            (self.held, self.chosen) = (None, None);
        }
        if board.power_ups() != self.board.power_ups() {
            self.armed = None;
        }
        self.board = board.clone();
        self.hint = hinted_move(run);
    }

    fn input(&mut self, input: Input, Frame { area, now }: Frame) -> Option<Action> {
        let layout = self.layout(area);
        match input {
            Input::Press { at, is_touch } => self.press(at, is_touch, &layout, now),
            Input::Drag(at) => {
                self.drag(at);
                None
            }
            Input::Release(at) => {
                self.drag(at);
                let spent = self.release_armed(&layout).map(|mv| Action::play(&mv));
                spent.or_else(|| self.release(Some(at), &layout, now))
            }
            Input::Cancel => {
                self.armed = None;
                self.release(None, &layout, now)
            }
            Input::Activate(index) => {
                let part = self.parts(&layout).nth(index)?;
                self.activate(part, &layout)
            }
        }
    }

    fn controls(&self, area: Rect) -> Vec<Control> {
        let layout = self.layout(area);
        self.parts(&layout).map(|part| self.control(part, &layout)).collect()
    }

    fn paint(&self, painter: &Painter, frame: Frame) {
        paint::table(self, painter, frame);
    }

    fn is_moving(&self, now: Millis) -> bool {
        self.held.is_some_and(|held| now < held.since + PICK_UP_TIME)
            || self.effects.iter().any(|effect| effect.age(now) < 1.0)
    }
}

//! What dragging, tapping and typing do to the board of Blocks.

use parlor_shared::{
    games::blocks::{Move, PowerUp},
    run::Action,
};

use super::{
    aim::{Aim, piece_in},
    controls::Part,
    effects::Kind,
    held::Held,
    layout::{Cell, Layout, covered},
    power::{Armed, Grip},
    report,
    state::BlocksScene,
};
use crate::{
    board::{Cue, Input, Point},
    platform::browser::Millis,
    sound::Sound,
};

impl BlocksScene {
    pub(super) fn handle(&mut self, input: Input, layout: &Layout, now: Millis) -> Option<Action> {
        match input {
            Input::Press { at, is_touch } => {
                self.bookmark = None;
                self.press(at, is_touch, layout, now)
            }
            Input::Drag(at) => {
                self.drag(at);
                None
            }
            Input::Release(at) => {
                self.drag(at);
                let spent = self.release_armed(layout).map(|mv| Action::play(&mv));
                spent.or_else(|| self.release(Some(at), layout, now))
            }
            Input::Cancel | Input::PutBack => {
                let action = self.release(None, layout, now);
                self.choose(None);
                action
            }
            Input::Activate(index) => {
                let part = self.parts(layout).nth(index)?;
                self.activate(part, layout, now)
            }
            Input::Consider(index) => {
                let part = self.parts(layout).nth(index)?;
                self.considered = if let Part::Cell(cell) = part { Some(cell) } else { None };
                let (_, aim) = self.aim(layout)?;
                self.cues.push(Cue::Words(report::aim(aim)));
                None
            }
        }
    }

    /// Takes the keyboard to where it last was, or else to a cell that the chosen piece can cover.
    fn focus_grid(&mut self, layout: &Layout) -> Option<()> {
        let slot = self.chosen?;
        let piece = piece_in(&self.board, slot)?;
        let fits =
            |&cell: &Cell| self.board.play(Aim { slot, cell, clears: None }.to_move()).is_ok();
        let cell = self.bookmark.or_else(|| covered(piece, layout.cells().find(fits)?).next())?;
        let index = self.parts(layout).position(|part| part == Part::Cell(cell))?;
        self.cues.push(Cue::Focus(index));
        Some(())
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
                self.considered = None;
                self.held = Some(Held::new(slot, piece, at, is_touch, now));
                self.cues.push(Cue::Sound(Sound::Lift, now));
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

    fn activate(&mut self, part: Part, layout: &Layout, now: Millis) -> Option<Action> {
        let at = part.area(layout).centre();
        if let Some(mv) = self.armed.and_then(|armed| armed.used_at(at, layout)) {
            return Some(Action::play(&mv));
        }
        match part {
            Part::Slot(slot) => {
                self.choose(Some(slot));
                self.cues.push(Cue::Sound(Sound::Lift, now));
                self.focus_grid(layout);
            }
            Part::Pocket(_, PowerUp::NewTray) => return Some(Action::play(&Move::NewTray)),
            Part::Pocket(pocket, power_up) => self.arm(pocket, power_up, None),
            Part::Cell(cell) => {
                self.bookmark = Some(cell);
                return self.place_chosen(cell, layout);
            }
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
        let Held { slot, piece, .. } = held;
        let from = held.pose(layout, now);
        let aim = held.aim(&self.board, layout).filter(|_| at.is_some());
        self.choose(Some(slot).filter(|_| held.is_tap() && at.is_some()));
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

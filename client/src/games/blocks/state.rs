//! What is on the board of Blocks.

use parlor_shared::games::blocks::{Board, Move, Piece};

use super::{
    aim::{Aim, piece_in},
    effects::{Effect, Kind},
    held::Held,
    layout::{Cell, Layout, Pose},
    power::Armed,
};
use crate::{
    board::{Cue, Rect},
    platform::browser::Millis,
};

pub struct BlocksScene {
    pub(super) board: Board,
    pub(super) hint: Option<Move>,
    pub(super) armed: Option<Armed>,
    pub(super) held: Option<Held>,
    /// The slot that was tapped, whose piece goes where the next tap says.
    pub(super) chosen: Option<u8>,
    /// The cell under the mouse or in the keyboard's focus.
    pub(super) considered: Option<Cell>,
    /// The cell that the keyboard last placed a piece on, where it takes up the next.
    pub(super) bookmark: Option<Cell>,
    pub(super) is_stuck: bool,
    pub(super) effects: Vec<Effect>,
    pub(super) cues: Vec<Cue>,
    /// Where the piece of the move that is being made was let go.
    pub(super) dropped_at: Option<Pose>,
}

impl BlocksScene {
    pub fn new(board: Board) -> Self {
        Self {
            board,
            hint: None,
            armed: None,
            held: None,
            chosen: None,
            considered: None,
            bookmark: None,
            is_stuck: false,
            effects: Vec::new(),
            cues: Vec::new(),
            dropped_at: None,
        }
    }

    pub(super) fn layout(&self, area: Rect) -> Layout {
        Layout::new(area, self.board.rules())
    }

    pub(super) fn start(&mut self, kind: Kind, now: Millis) {
        self.effects.retain(|effect| effect.started <= now && effect.age(now) < 1.0);
        self.effects.push(Effect { kind, started: now });
    }

    /// The piece that is held or chosen, and where it would go.
    pub(super) fn aim(&self, layout: &Layout) -> Option<(Piece, Aim)> {
        if let Some(held) = self.held {
            return Some((held.piece, held.aim(&self.board, layout)?));
        }
        let (slot, cell) = self.chosen.zip(self.considered)?;
        Some((piece_in(&self.board, slot)?, Aim::tapped(&self.board, layout, slot, cell)?))
    }
}

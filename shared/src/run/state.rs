//! A run as it is sent to a player or watcher who arrives midway.

use serde::{Deserialize, Serialize};

use super::{Run, history::History, tally::Tally};
use crate::{
    flat::{Ints, Malformed},
    game::{AnyGame, Document, Terms},
};

/// Everything in a [`Run`]. It is built without the deal's secret, so it cannot leak it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunState {
    pub terms: Terms,
    pub tally: Tally,
    pub board: Document,
    /// The earliest board that undo or restart can reach, where the terms have them.
    pub base: Option<Document>,
    /// The game's diffs from `base` to `board`.
    pub trail: Vec<Ints>,
}

impl Run {
    pub fn state(&self) -> RunState {
        RunState {
            terms: self.terms,
            tally: self.tally.clone(),
            board: self.board.to_document(),
            base: self.history.as_ref().map(|history| history.base.to_document()),
            trail: self.history.as_ref().map(|history| history.trail.clone()).unwrap_or_default(),
        }
    }

    pub fn restore(game: &dyn AnyGame, state: &RunState) -> Result<Self, Malformed> {
        let base = state.base.as_ref().map(|base| game.read_board(base)).transpose()?;
        Ok(Self {
            terms: state.terms,
            tally: state.tally.clone(),
            board: game.read_board(&state.board)?,
            history: base.map(|base| History::new(base, state.trail.clone())),
        })
    }
}

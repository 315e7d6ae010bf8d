//! A run as it is sent to a player or watcher who arrives midway.

use serde::{Deserialize, Serialize};

use super::{Run, history::History, tally::Tally};
use crate::{
    flat::{Ints, Malformed},
    game::{AnyBoard, AnyGame, Document, Terms},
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
        self.state_with(self.board.to_document(), self.base().map(AnyBoard::to_document))
    }

    /// As [`state`](Self::state), in a browser, where only a whole `game` can write boards.
    pub fn state_by(&self, game: &dyn AnyGame) -> Result<RunState, Malformed> {
        let base = self.base().map(|base| game.write_board(base)).transpose()?;
        Ok(self.state_with(game.write_board(&*self.board)?, base))
    }

    fn base(&self) -> Option<&dyn AnyBoard> {
        self.history.as_ref().map(|history| &*history.base)
    }

    fn state_with(&self, board: Document, base: Option<Document>) -> RunState {
        let trail = self.history.as_ref().map(|history| history.trail.clone()).unwrap_or_default();
        RunState { terms: self.terms, tally: self.tally.clone(), board, base, trail }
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

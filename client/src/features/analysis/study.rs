//! An analysis with its replay, and the place in them that is on show.

use leptos::{html, prelude::*};
use parlor_shared::{
    flat::Ints,
    game::Ending,
    games::CATALOG,
    protocol::api::{AnalysedMove, Analysis},
    replay::Replay,
    run::{Action, Diff, Hint, Run},
};

use crate::games::{Game, Measure};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Before the move at this index, or at the end if there is none.
    Played(usize),
    /// After this many moves of the way out.
    Solved(usize),
}

#[derive(Clone, Copy)]
pub struct Study {
    pub game: Game,
    pub replay: StoredValue<Replay>,
    pub analysis: StoredValue<Analysis>,
    pub place: RwSignal<Place>,
    pub panel: NodeRef<html::Div>,
}

impl Study {
    /// It opens on the first thing that there is to learn.
    pub fn new(game: Game, replay: Replay, analysis: Analysis) -> Self {
        // A tray matters only if it ended the game.
        let is_lesson =
            game.measure() != Measure::Score || replay.result.outcome.ending == Ending::Stuck;
        let has_way_out =
            is_lesson && analysis.way_out.as_ref().is_some_and(|it| !it.moves.is_empty());
        let place = match analysis.moves.iter().position(is_noteworthy) {
            Some(index) => Place::Played(index),
            None if has_way_out => Place::Solved(0),
            None => Place::Played(0),
        };
        Self {
            game,
            replay: StoredValue::new(replay),
            analysis: StoredValue::new(analysis),
            place: RwSignal::new(place),
            panel: NodeRef::new(),
        }
    }

    pub fn is_for_points(self) -> bool {
        self.game.measure() == Measure::Score
    }

    pub fn moves(self) -> Vec<AnalysedMove> {
        self.analysis.read_value().moves.clone()
    }

    pub fn way_out(self) -> Vec<Ints> {
        self.analysis.read_value().way_out.as_ref().map(|it| it.moves.clone()).unwrap_or_default()
    }

    /// Also brings the board into view.
    pub fn jump_to(self, place: Place) {
        self.place.set(place);
        if let Some(panel) = self.panel.get_untracked() {
            panel.scroll_into_view();
        }
    }

    /// How many of the run's own actions lead to the place.
    pub fn seq_at(self, place: Place) -> u32 {
        let analysis = self.analysis.read_value();
        match place {
            Place::Played(index) => analysis
                .moves
                .get(index)
                .map_or(self.replay.read_value().steps.len() as u32, |it| it.seq - 1),
            Place::Solved(_) => analysis.way_out.as_ref().map_or(0, |it| it.after_seq),
        }
    }

    /// The run there, with the move to learn from as its hint, and the diff that led to it.
    pub fn run_at(self, place: Place) -> Option<(Run, Option<Diff>)> {
        let replay = self.replay.read_value();
        let seq = self.seq_at(place) as usize;
        let mut run =
            replay.run_after(CATALOG.find(self.game.name())?, seq.saturating_sub(1)).ok()?;
        let mut last =
            replay.steps.get(..seq)?.last().and_then(|step| step.apply_to(&mut run).ok());
        let next = match place {
            Place::Played(index) => {
                self.analysis.read_value().moves.get(index).and_then(|it| it.better.clone())
            }
            Place::Solved(made) => {
                let moves = self.way_out();
                for mv in moves.get(..made)? {
                    let diff = last.insert(run.decide(&Action::Move(mv.clone()), 0).ok()?);
                    run.apply(diff, 0).ok()?;
                }
                moves.get(made).cloned()
            }
        };
        if !run.is_over() {
            run.apply(&Diff::Hint(next.map(|mv| Hint::Play { mv, shortest: true })), 0).ok()?;
        }
        Some((run, last))
    }
}

/// Of a row of undone moves, only those that were mistakes themselves are.
pub fn is_noteworthy(analysed: &AnalysedMove) -> bool {
    analysed.better.is_some() || analysed.broken_combo.is_some()
}

/// How long each move took.
pub fn thinks(moves: &[AnalysedMove]) -> Vec<u64> {
    let before = [0].into_iter().chain(moves.iter().map(|it| it.clock_ms));
    moves.iter().zip(before).map(|(it, before)| it.clock_ms.saturating_sub(before)).collect()
}

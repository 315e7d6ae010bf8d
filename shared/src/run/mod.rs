//! What every game gets: numbered actions, undo, tools, a clock and a result.

mod action;
mod history;
mod referee;
mod state;
mod tally;

use self::history::History;
pub use self::{
    action::{Action, Diff, Hint, Tool},
    referee::{Entry, Referee},
    state::RunState,
    tally::Tally,
};
use crate::{
    flat::Malformed,
    game::{
        Advice, AnyBoard, AnyGame, Deal, Ending, Finish, MAX_ACTIONS, Outcome, Refusal, Terms, Undo,
    },
};

/// One player's attempt at one deal, without the deal's secret.
///
/// [`decide`](Self::decide) judges and [`apply`](Self::apply) changes, so a refused action
/// cannot leave half a change. Times are milliseconds since the run began.
#[derive(Debug, Clone)]
pub struct Run {
    terms: Terms,
    tally: Tally,
    board: Box<dyn AnyBoard>,
    history: Option<History>,
}

impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        (&self.terms, &self.tally, &self.history) == (&other.terms, &other.tally, &other.history)
            && *self.board == *other.board
    }
}

impl Run {
    pub fn begin(game: &dyn AnyGame, deal: &Deal) -> Result<Self, Malformed> {
        let board = game.read_board(&deal.board)?;
        let history = History::begin(&*board, &deal.terms);
        Ok(Self { terms: deal.terms, tally: Tally::default(), board, history })
    }

    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    pub fn board(&self) -> &dyn AnyBoard {
        &*self.board
    }

    pub fn seq(&self) -> u32 {
        self.tally.seq
    }

    pub fn is_over(&self) -> bool {
        self.tally.ending.is_some()
    }

    /// Whether the time limit has passed and only [`Action::Expire`] is left.
    pub fn is_overdue(&self, time_ms: u64) -> bool {
        !self.is_over() && self.terms.time_limit_ms.is_some_and(|limit| time_ms >= limit)
    }

    pub fn hints_left(&self) -> u32 {
        (self.terms.hints + self.tally.hints_bought).saturating_sub(self.tally.used.hints)
    }

    pub fn restarts_left(&self) -> u32 {
        (self.terms.restarts + self.tally.restarts_bought).saturating_sub(self.tally.used.restarts)
    }

    pub fn extras_left(&self) -> u32 {
        self.terms.extras.saturating_sub(self.tally.used.extras)
    }

    /// What `action` would change, short of what only the server knows.
    pub fn decide(&self, action: &Action, time_ms: u64) -> Result<Diff, Refusal> {
        let Self { terms, tally, board, .. } = self;
        let is_overdue = self.is_overdue(time_ms);
        let is_paused = tally.paused_at_ms.is_some();
        match action {
            Action::Expire if is_overdue => Ok(Diff::Expire),
            _ if is_overdue || self.is_over() => Err(Refusal::RunOver),
            Action::Expire => Err(Refusal::NotAllowed),
            Action::Resign => allow(!terms.until_won).map(|()| Diff::Resign),
            Action::Resume if is_paused => Ok(Diff::Resume),
            Action::Resume => Err(Refusal::NotPaused),
            _ if is_paused => Err(Refusal::Paused),
            Action::Pause => allow(terms.pause).map(|()| Diff::Pause),
            Action::Move(mv) => board.play(mv).map(Diff::Move),
            Action::Undo => {
                allow(terms.undo != Undo::Never)?;
                self.can_go_back().map(|()| Diff::Undo)
            }
            Action::Hint => spend(terms.hints, self.hints_left()).map(|()| Diff::Hint(None)),
            Action::Restart => {
                spend(terms.restarts, self.restarts_left())?;
                // Undoing every move leaves the count, which a restart still clears.
                if tally.moves == 0 { Err(Refusal::NothingToUndo) } else { Ok(Diff::Restart) }
            }
            Action::Extra => {
                spend(terms.extras, self.extras_left())?;
                board.extra().map(Diff::Extra).ok_or(Refusal::NotAllowed)
            }
            Action::Buy(tool) => allow(terms.tool_price.is_some()).map(|()| Diff::Buy(*tool)),
        }
    }

    /// Takes the next action's diff. A diff that does not fit changes nothing.
    pub fn apply(&mut self, diff: &Diff, time_ms: u64) -> Result<(), Malformed> {
        self.change_board(diff)?;
        let tally = &mut self.tally;
        tally.seq += 1;
        tally.time_ms = time_ms;
        match diff {
            Diff::Move(_) => tally.moves += 1,
            Diff::Undo => tally.used.undos += 1,
            Diff::Extra(_) => tally.used.extras += 1,
            Diff::Restart => {
                tally.used.restarts += 1;
                tally.moves = 0;
            }
            Diff::Hint(hint) => {
                tally.used.hints += 1;
                tally.hint.clone_from(hint);
            }
            Diff::Pause => {
                tally.used.pauses += 1;
                tally.paused_at_ms = Some(time_ms);
            }
            Diff::Resume => {
                let paused_at_ms = tally.paused_at_ms.take().unwrap_or(time_ms);
                tally.paused_ms += time_ms.saturating_sub(paused_at_ms);
            }
            Diff::Buy(Tool::Hint) => tally.hints_bought += 1,
            Diff::Buy(Tool::Restart) => tally.restarts_bought += 1,
            Diff::Resign | Diff::Expire => {}
        }
        tally.ending = match diff {
            Diff::Resign => Some(Ending::Resigned),
            Diff::Expire => Some(Ending::TimeUp),
            _ => self.board.ending().or((tally.seq >= MAX_ACTIONS).then_some(Ending::TooLong)),
        };
        Ok(())
    }

    /// Searches under the game's budget, so keep it off async threads.
    pub fn find_hint(&self) -> Option<Hint> {
        match self.board.advise() {
            Advice::Line { moves, shortest } => {
                moves.into_iter().next().map(|mv| Hint::Play { mv, shortest })
            }
            Advice::Lost => self.history.as_ref()?.way_back(),
            Advice::Unknown => None,
        }
    }

    /// The result, once the run is over.
    pub fn outcome(&self) -> Option<Outcome> {
        let Tally { ending, moves, used, time_ms, .. } = self.tally;
        let ending = ending?;
        let clock_ms = self.tally.clock_ms(time_ms);
        let is_race = self.terms.time_limit_ms.is_some();
        let merit = self.board.judge(&Finish { ending, moves, clock_ms, used, is_race });
        Some(Outcome { ending, moves, clock_ms, progress: self.board.progress(), merit })
    }

    /// For a run that has had the same diffs, at other times.
    pub(crate) fn adopt_tally_of(&mut self, other: &Self) {
        self.tally.clone_from(&other.tally);
    }

    fn can_go_back(&self) -> Result<(), Refusal> {
        let has_moved = self.history.as_ref().is_some_and(|history| !history.trail.is_empty());
        if has_moved { Ok(()) } else { Err(Refusal::NothingToUndo) }
    }

    fn change_board(&mut self, diff: &Diff) -> Result<(), Malformed> {
        match (diff, &mut self.history) {
            (Diff::Move(diff) | Diff::Extra(diff), None) => self.board.patch(diff)?,
            (Diff::Move(diff), Some(history)) => {
                self.board.patch(diff)?;
                history.record(diff, &self.terms)?;
            }
            (Diff::Extra(diff), Some(history)) => {
                self.board.patch(diff)?;
                history.patch_base(diff)?;
            }
            (Diff::Undo, Some(history)) => {
                let kept = history.trail.len().checked_sub(1).ok_or(Malformed)?;
                self.board = history.rewind_to(kept)?;
            }
            (Diff::Restart, Some(history)) => self.board = history.rewind_to(0)?,
            (Diff::Undo | Diff::Restart, None) => return Err(Malformed),
            _ => return Ok(()),
        }
        self.tally.hint = hint_after(self.tally.hint.as_ref(), diff);
        Ok(())
    }
}

/// The way back from a lost board stays true while the player undoes or plays on.
fn hint_after(hint: Option<&Hint>, diff: &Diff) -> Option<Hint> {
    let times = match (hint?, diff) {
        (Hint::Undo { times }, Diff::Undo) => times.saturating_sub(1),
        (Hint::Undo { times }, Diff::Move(_)) => times.saturating_add(1),
        _ => 0,
    };
    (times > 0).then_some(Hint::Undo { times })
}

fn allow(is_allowed: bool) -> Result<(), Refusal> {
    if is_allowed { Ok(()) } else { Err(Refusal::NotAllowed) }
}

fn spend(allowance: u32, left: u32) -> Result<(), Refusal> {
    allow(allowance > 0)?;
    if left > 0 { Ok(()) } else { Err(Refusal::NoneLeft) }
}

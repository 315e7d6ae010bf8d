//! The path of a move. An ordinary one touches no database, no Redis and no global lock.

use std::sync::Arc;

use parlor_shared::{
    day::Timestamp,
    flat::Flat,
    game::Refusal,
    protocol::{Answer, ErrorCode, RunResult, Snapshot},
    run::{Action, Diff, Entry, Hint, Run},
};

use super::{
    Play,
    open_run::{OpenRun, State, Superseded},
};
use crate::{
    features::{coins, players::Account},
    platform::{error::Error, node::Node},
};

/// With the database down, a run goes on for this many actions and then waits.
pub const MAX_UNSAVED_ACTIONS: usize = 256;

/// A socket's hold on its run. Dropping it lets go, however the socket ends.
pub struct Driver {
    play: Arc<Play>,
    run: Arc<OpenRun>,
}

/// An action that was taken. Its answer waited for the database if it had to.
pub struct Taken {
    pub answer: Answer,
    /// Set if the action ended the run.
    pub result: Option<Box<RunResult>>,
}

pub enum NotTaken {
    Refused(Refusal),
    /// The action's number skips one, so the client needs a snapshot.
    Gap,
    Superseded,
    Failed(Box<Error>),
}

impl From<Refusal> for NotTaken {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Superseded> for NotTaken {
    fn from(_: Superseded) -> Self {
        Self::Superseded
    }
}

impl From<Error> for NotTaken {
    fn from(error: Error) -> Self {
        match error {
            Error::Denied(problem) if problem.code == ErrorCode::TooFast => Refusal::TooFast.into(),
            error => Self::Failed(Box::new(error)),
        }
    }
}

impl Driver {
    pub fn new(play: Arc<Play>, run: Arc<OpenRun>) -> Self {
        Self { play, run }
    }

    pub(super) fn node(&self) -> &Node {
        &self.play.node
    }

    pub fn run(&self) -> &Arc<OpenRun> {
        &self.run
    }

    pub fn is_superseded(&self) -> bool {
        self.run.lock().driver.is_none()
    }

    pub fn saved(&self) -> u32 {
        self.run.lock().saved()
    }

    /// When the run must end, if it is timed and has not.
    pub fn deadline(&self) -> Option<Timestamp> {
        let limit_ms =
            self.run.inspect(|run| run.terms().time_limit_ms.filter(|_| !run.is_over()))?;
        Some(self.run.info.starts_at + limit_ms as i64)
    }

    pub fn snapshot(&self) -> Snapshot {
        let state = self.run.lock();
        Snapshot {
            run: self.run.info.clone(),
            epoch: self.run.epoch,
            saved: state.saved(),
            state: state.run().state(),
            result: state.result.as_deref().cloned(),
            now: self.play.node.clock.now(),
        }
    }

    /// Tells the observers that the run is being played. Call it once the countdown is over.
    pub fn show(&self) {
        if !self.run.inspect(Run::is_over) {
            self.play.observers.iter().for_each(|observer| observer.shown(&self.run));
        }
    }

    /// Leaves the run to the journal and the registry. No action is taken after this.
    pub fn release(&self) {
        self.run.lock().driver = None;
        self.play.observers.iter().for_each(|observer| observer.hidden(&self.run));
        self.play.registry.retire_if_idle(&self.run);
    }

    // The rare branches are boxed, so that their futures do not enlarge every socket's task.
    pub async fn act(&self, player: &Account, seq: u32, action: &[u32]) -> Result<Taken, NotTaken> {
        let is_hint = Action::from_ints(action) == Ok(Action::Hint);
        if is_hint
            && seq == self.run.inspect(Run::seq) + 1
            && Box::pin(self.would_hint_spoil(player)).await?
        {
            return Err(Refusal::Spoiler.into());
        }
        let now = self.play.node.clock.now();
        let (last_seq, unsaved) = {
            let state = self.run.lock();
            (state.run().seq(), state.unsaved.len())
        };
        if seq <= last_seq {
            return Err(Refusal::Repeated.into());
        } else if seq > last_seq + 1 {
            return Err(NotTaken::Gap);
        }
        let action = Action::from_ints(action).map_err(Refusal::from)?;
        if unsaved >= MAX_UNSAVED_ACTIONS {
            Box::pin(self.play.journal.flush(&self.run)).await?;
        }
        let hint = match action {
            Action::Hint | Action::Buy(_) => Box::pin(self.prepare(&action, now)).await?,
            _ => None,
        };
        self.take(now, |state| state.referee.rule(action, self.time_ms(now), hint)).await
    }

    /// Ends the run if its time is up; otherwise it is refused.
    pub async fn expire(&self) -> Result<Taken, NotTaken> {
        let now = self.play.node.clock.now();
        self.take(now, |state| state.referee.rule(Action::Expire, self.time_ms(now), None)).await
    }

    /// Ends a run that has been left, or whose rules have changed. Its score counts.
    pub async fn abandon(&self) -> Result<Taken, NotTaken> {
        let now = self.play.node.clock.now();
        self.take(now, |state| {
            if state.run().is_over() {
                return Err(Refusal::RunOver);
            }
            Ok(Entry {
                seq: state.run().seq() + 1,
                time_ms: state.run().tally().time_ms,
                action: Action::Resign,
                diff: Diff::Resign,
            })
        })
        .await
    }

    async fn take(
        &self,
        now: Timestamp,
        rule: impl FnOnce(&State) -> Result<Entry, Refusal>,
    ) -> Result<Taken, NotTaken> {
        let (answer, must_be_saved) = {
            let mut state = self.run.lock();
            if state.driver.is_none() {
                return Err(NotTaken::Superseded);
            }
            let entry = rule(&state)?;
            state.referee.apply(&entry).map_err(Refusal::from)?;
            if state.observed_until > now {
                self.play.observers.iter().for_each(|observer| observer.moved(&self.run, &entry));
            }
            let must_be_saved = entry.diff.is_irrevocable() || state.run().is_over();
            let seq = entry.seq;
            let time_ms = entry.time_ms;
            let diff = entry.diff.clone();
            state.last_writer = self.run.epoch;
            state.unsaved.push(entry);
            self.play.journal.enqueue(&self.run, &mut state);
            (Answer { seq, time_ms, saved: state.saved(), diff }, must_be_saved)
        };
        self.play.node.metrics.actions.inc();
        if !must_be_saved {
            return Ok(Taken { answer, result: None });
        }
        Box::pin(self.play.journal.flush(&self.run)).await?;
        Ok(Taken {
            answer: Answer { saved: answer.seq, ..answer },
            result: self.run.lock().result.clone(),
        })
    }

    /// Whether a hint would help the player in a race. They could have brought this board to a
    /// position of the race by their own moves.
    async fn would_hint_spoil(&self, player: &Account) -> Result<bool, Error> {
        let board = self.run.inspect(|run| (run.hints_left() > 0).then(|| run.board().boxed()));
        let Some(board) = board else { return Ok(false) };
        let game = self.play.node.game(&self.run.info.game)?;
        match self.play.access.allow_solving(player, game, &*board).await {
            Err(Error::Denied(problem)) if problem.code == ErrorCode::Spoiler => Ok(true),
            allowed => allowed.map(|_| false),
        }
    }

    /// Finds the hint, or pays for the purchase, that an allowed action needs.
    async fn prepare(&self, action: &Action, now: Timestamp) -> Result<Option<Hint>, NotTaken> {
        let node = &self.play.node;
        let player = self.run.player;
        let run = self.run.inspect(Run::clone);
        run.decide(action, self.time_ms(now))?;
        let (Action::Buy(_), Some(price)) = (action, run.terms().tool_price) else {
            return Ok(node.solvers.search(player, move || run.find_hint()).await?);
        };
        // Paid under the purchase's number, so one that is cut off here is free when repeated.
        let number = run.tally().purchases() + 1;
        let purchase = coins::Purchase { run: self.run.info.id, number, price };
        let is_paid = coins::spend(&node.db, player, purchase, now).await?;
        if is_paid { Ok(None) } else { Err(Refusal::NotEnoughCoins.into()) }
    }

    fn time_ms(&self, now: Timestamp) -> u64 {
        (now - self.run.info.starts_at).max(0).unsigned_abs()
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.release();
    }
}

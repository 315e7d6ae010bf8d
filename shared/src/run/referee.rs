//! The authoritative side of a run: the run and its secret.

use super::{
    Run,
    action::{Action, Diff, Hint},
};
use crate::{
    flat::Malformed,
    game::{AnyGame, AnySecret, Deal, Document, Refusal},
};

/// One line of a run's log.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub seq: u32,
    pub time_ms: u64,
    pub action: Action,
    pub diff: Diff,
}

pub struct Referee {
    run: Run,
    secret: Box<dyn AnySecret>,
}

impl Referee {
    pub fn begin(game: &dyn AnyGame, deal: &Deal) -> Result<Self, Malformed> {
        Ok(Self { run: Run::begin(game, deal)?, secret: game.read_secret(&deal.secret)? })
    }

    /// Goes on from any position, with this for the secret.
    pub fn resume(game: &dyn AnyGame, run: Run, secret: &Document) -> Result<Self, Malformed> {
        Ok(Self { run, secret: game.read_secret(secret)? })
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The entry that `action` would add to the log. `hint` answers [`Action::Hint`]; it comes
    /// from [`Run::find_hint`], which is too slow to call here.
    pub fn rule(&self, action: Action, time_ms: u64, hint: Option<Hint>) -> Result<Entry, Refusal> {
        let run = &self.run;
        // The log never runs backwards or past the limit, whatever the node's clock does.
        let limit_ms = run.terms().time_limit_ms.unwrap_or(u64::MAX);
        let time_ms = time_ms.max(run.tally().time_ms).min(limit_ms);
        let diff = match run.decide(&action, time_ms)? {
            Diff::Move(diff) => {
                Diff::Move(self.secret.reveal(run.board(), &diff, run.tally().moment(time_ms))?)
            }
            Diff::Hint(_) => Diff::Hint(Some(hint.ok_or(Refusal::NoHint)?)),
            diff => diff,
        };
        Ok(Entry { seq: run.seq() + 1, time_ms, action, diff })
    }

    /// Takes an entry, whether just ruled on or read from the stored log.
    pub fn apply(&mut self, entry: &Entry) -> Result<(), Malformed> {
        if entry.seq != self.run.seq() + 1 {
            return Err(Malformed);
        }
        self.run.apply(&entry.diff, entry.time_ms)
    }

    /// Rules on an action and takes it, searching for a hint if it asks for one.
    pub fn act(&mut self, action: Action, time_ms: u64) -> Result<Entry, Refusal> {
        let hint = (action == Action::Hint).then(|| self.run.find_hint()).flatten();
        let entry = self.rule(action, time_ms, hint)?;
        self.apply(&entry)?;
        Ok(entry)
    }
}

//! A run that a device has refereed, as it is handed in. The server believes it only once the
//! rules have given the same answer to every action.

use serde::{Deserialize, Serialize};

use crate::{
    day::Timestamp,
    flat::{Flat, Malformed},
    game::{AnyGame, DealError, DealRequest, Document, Outcome, Refusal},
    protocol::RunId,
    replay::Step,
    rng::Seed,
    run::{Action, Diff, Entry, Hint, Referee, Run},
};

/// Ten years.
const LONGEST_RUN_MS: u64 = 10 * 365 * 24 * 60 * 60_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Upload {
    /// 32 random hexadecimal digits, by which a repeated upload is known.
    pub id: String,
    pub game: String,
    pub mode: String,
    /// The player's own rules, for a mode that takes them.
    pub setup: Option<Document>,
    pub rules_version: u32,
    /// Deals the run, or all that a continued run had yet to reveal.
    pub seed: Seed,
    /// By the device's clock.
    pub started_at: Timestamp,
    pub continues: Option<Continuation>,
    /// From the deal, or from where it continues.
    pub steps: Vec<Step>,
    /// An unfinished run has none, and is refused.
    pub outcome: Option<Outcome>,
}

/// Where a run that the server dealt went on without it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Continuation {
    pub run: RunId,
    /// The last action that the server had answered.
    pub seq: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum UploadError {
    #[error("the rules refuse action {seq}: {}", reason.code())]
    Refused { seq: u32, reason: Refusal },
    #[error("the rules give action {seq} another diff or time")]
    OtherStep { seq: u32 },
    #[error("the run is not finished")]
    Unfinished,
    #[error("the rules give the run another outcome")]
    OtherOutcome,
}

impl Upload {
    pub fn deal_request(&self) -> DealRequest<'_> {
        DealRequest { setup: self.setup.as_ref(), ..DealRequest::plain(&self.mode, self.seed) }
    }

    /// The secret that takes the place of the server's, so that nothing of that is ever shown.
    pub fn secret(&self, game: &dyn AnyGame) -> Result<Document, DealError> {
        if game.read_secret(&Document::Null).is_ok() {
            return Ok(Document::Null);
        }
        Ok(game.deal(&self.deal_request())?.secret)
    }

    /// Plays the steps by the rules, from where the referee stands.
    pub fn check(&self, mut referee: Referee) -> Result<(Vec<Entry>, Outcome), UploadError> {
        let entries = self.steps.iter().map(|step| take(&mut referee, step));
        let entries = entries.collect::<Result<_, _>>()?;
        let outcome = referee.run().outcome().ok_or(UploadError::Unfinished)?;
        if self.outcome == Some(outcome) {
            Ok((entries, outcome))
        } else {
            Err(UploadError::OtherOutcome)
        }
    }
}

fn take(referee: &mut Referee, step: &Step) -> Result<Entry, UploadError> {
    let seq = referee.run().seq() + 1;
    let refused = |reason| UploadError::Refused { seq, reason };
    let malformed = |Malformed| refused(Refusal::Malformed);
    let action = Action::from_ints(&step.action).map_err(malformed)?;
    let hint = claimed_hint(referee.run(), step);
    let entry = referee.rule(action, step.time_ms.min(LONGEST_RUN_MS), hint).map_err(refused)?;
    if Step::from(&entry) != *step {
        return Err(UploadError::OtherStep { seq });
    }
    referee.apply(&entry).map_err(malformed)?;
    Ok(entry)
}

/// A hint changes nothing, so any that could be followed will do, whichever solver gave it.
fn claimed_hint(run: &Run, step: &Step) -> Option<Hint> {
    let Ok(Diff::Hint(hint)) = Diff::from_ints(&step.diff) else { return None };
    hint.filter(|hint| match hint {
        Hint::Play { mv, .. } => run.board().play(mv).is_ok(),
        Hint::Undo { times } => (1..=run.tally().moves).contains(times),
    })
}

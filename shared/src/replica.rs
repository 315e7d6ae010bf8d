//! A client's view of its own run: predict, confirm, roll back, resend.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{
    flat::{Flat, Ints, Malformed},
    game::{Catalog, Refusal},
    protocol::{Answer, ClientMessage, MAX_DELIVERED_ACTIONS, Request, RunId, RunInfo, Snapshot},
    run::{Action, Diff, Run},
};

/// The actions that the server has not called saved. A client keeps it until they are.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tail {
    pub run: RunId,
    pub epoch: u32,
    /// The actions follow this number without a gap.
    saved: u32,
    /// Each in flat form, with the time at which it was predicted.
    actions: VecDeque<(Ints, u64)>,
}

impl Tail {
    /// The request that reopens the run, unless another socket has played it since.
    pub fn resume(&self) -> Request {
        Request::Resume { run: self.run, epoch: Some(self.epoch) }
    }

    /// The request that hands in the actions, or as many of them as one request holds.
    pub fn deliver(&self) -> Request {
        let first = self.actions.iter().take(MAX_DELIVERED_ACTIONS);
        let actions = first.map(|(action, _)| action.clone()).collect();
        Request::Deliver { run: self.run, after: self.saved, actions }
    }

    pub fn saved(&self) -> u32 {
        self.saved
    }

    pub fn len(&self) -> usize {
        self.actions.len()
    }

    pub fn is_empty(&self) -> bool {
        self.actions.is_empty()
    }

    /// Whether the actions go on from where the snapshot stands.
    pub fn continues(&self, snapshot: &Snapshot) -> bool {
        self.run == snapshot.run.id
            && (self.saved..=self.last_seq()).contains(&snapshot.state.tally.seq)
    }

    fn last_seq(&self) -> u32 {
        self.saved + self.actions.len() as u32
    }

    fn after(&self, seq: u32) -> impl Iterator<Item = (u32, &(Ints, u64))> {
        (self.saved + 1..).zip(&self.actions).skip_while(move |&(number, _)| number <= seq)
    }

    fn cut_after(&mut self, seq: u32) {
        self.actions.truncate(seq.saturating_sub(self.saved) as usize);
    }

    pub fn forget_through(&mut self, seq: u32) {
        let count = seq.saturating_sub(self.saved) as usize;
        self.actions.drain(..count.min(self.actions.len()));
        self.saved = self.saved.max(seq);
    }
}

/// How an answer compared with the prediction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Confirmation {
    AsPredicted,
    /// The server did something else, such as ending the run at its deadline. Later
    /// predictions were rolled back.
    Corrected,
}

/// The server's messages no longer fit the replica. Open the run again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the replica is out of step with the server")]
pub struct OutOfStep;

impl From<Malformed> for OutOfStep {
    fn from(_: Malformed) -> Self {
        Self
    }
}

#[derive(Debug, Clone)]
pub struct Replica {
    info: RunInfo,
    confirmed: Run,
    predicted: Run,
    tail: Tail,
}

impl Replica {
    /// Builds on a snapshot. Pass the `kept` tail only if the snapshot answers [`Tail::resume`]
    /// or a gap, since only then has nobody else played; then send [`unanswered`](Self::unanswered).
    pub fn open(
        catalog: Catalog,
        snapshot: &Snapshot,
        kept: Option<Tail>,
    ) -> Result<Self, OutOfStep> {
        let game = catalog.find(&snapshot.run.game).ok_or(OutOfStep)?;
        let confirmed = Run::restore(game, &snapshot.state)?;
        let run = snapshot.run.id;
        let epoch = snapshot.epoch;
        let seq = confirmed.seq();
        let mut tail = match kept.filter(|tail| tail.continues(snapshot)) {
            Some(tail) => Tail { epoch, ..tail },
            None => Tail { run, epoch, saved: seq, actions: VecDeque::new() },
        };
        tail.forget_through(snapshot.saved);
        let predicted = confirmed.clone();
        let mut replica = Self { info: snapshot.run.clone(), confirmed, predicted, tail };
        replica.predict_again();
        Ok(replica)
    }

    pub fn info(&self) -> &RunInfo {
        &self.info
    }

    /// The run with every action taken so far: the one to draw.
    pub fn predicted(&self) -> &Run {
        &self.predicted
    }

    /// The run as far as the server has answered.
    pub fn confirmed(&self) -> &Run {
        &self.confirmed
    }

    pub fn tail(&self) -> &Tail {
        &self.tail
    }

    /// Takes an action at once, and returns its predicted diff and the message to send.
    pub fn act(&mut self, action: &Action, time_ms: u64) -> Result<(Diff, ClientMessage), Refusal> {
        if self.predicted.seq() < self.tail.last_seq() {
            return Err(Refusal::Waiting);
        }
        let diff = self.predicted.decide(action, time_ms)?;
        self.predicted.apply(&diff, time_ms)?;
        self.tail.actions.push_back((action.to_ints(), time_ms));
        Ok((diff, ClientMessage::act(self.predicted.seq(), action)))
    }

    /// The actions that await an answer, in order.
    pub fn unanswered(&self) -> impl Iterator<Item = ClientMessage> {
        let pending = self.tail.after(self.confirmed.seq());
        pending.map(|(seq, (action, _))| ClientMessage::Act { seq, action: action.clone() })
    }

    /// The same actions, each with the time at which it was predicted.
    pub fn predictions(&self) -> impl Iterator<Item = &(Ints, u64)> {
        self.tail.after(self.confirmed.seq()).map(|(_, prediction)| prediction)
    }

    pub fn confirm(&mut self, answer: &Answer) -> Result<Confirmation, OutOfStep> {
        let Answer { seq, time_ms, saved, ref diff } = *answer;
        if seq != self.confirmed.seq() + 1 {
            return Err(OutOfStep);
        }
        let sent = self.tail.after(seq - 1).next();
        let prediction =
            sent.and_then(|(_, (action, _))| predict(&self.confirmed, action, time_ms));
        let has_caught_up = prediction.as_ref() == Some(diff) && self.predicted.seq() == seq;
        let as_predicted = prediction.is_some_and(|prediction| diff.fulfils(&prediction));
        self.confirmed.apply(diff, time_ms)?;
        if !as_predicted {
            // This action is not ours to resend, and what we sent after it built on another.
            self.tail.actions.clear();
            self.tail.saved = seq;
        }
        self.mark_saved(saved);
        if has_caught_up && self.tail.last_seq() == seq {
            // The usual case, in which a copy of the whole history would change only the clock.
            self.predicted.adopt_tally_of(&self.confirmed);
        } else {
            self.predict_again();
        }
        Ok(if as_predicted { Confirmation::AsPredicted } else { Confirmation::Corrected })
    }

    /// Rolls back a refused action and all after it. Returns whether anything was rolled back.
    pub fn refuse(&mut self, seq: u32) -> bool {
        let is_next = seq == self.confirmed.seq() + 1 && seq <= self.tail.last_seq();
        if is_next {
            self.tail.cut_after(seq - 1);
            self.predict_again();
        }
        is_next
    }

    pub fn mark_saved(&mut self, saved: u32) {
        self.tail.forget_through(saved.min(self.confirmed.seq()));
    }

    /// Plays the unanswered actions on the confirmed run. One that needs a piece which the server
    /// has yet to reveal stays in the tail, and is predicted when its turn comes.
    fn predict_again(&mut self) {
        if self.confirmed.is_over() {
            self.tail.cut_after(self.confirmed.seq());
        }
        self.predicted = self.confirmed.clone();
        for (_, (action, time_ms)) in self.tail.after(self.confirmed.seq()) {
            let diff = predict(&self.predicted, action, *time_ms);
            if diff.is_none_or(|diff| self.predicted.apply(&diff, *time_ms).is_err()) {
                break;
            }
        }
    }
}

fn predict(run: &Run, action: &[u32], time_ms: u64) -> Option<Diff> {
    run.decide(&Action::from_ints(action).ok()?, time_ms).ok()
}

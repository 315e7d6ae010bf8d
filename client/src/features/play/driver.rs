//! The player's side of one run, from the first request to the result. It has no I/O and no
//! clock: it is told what happened, and leaves [`Step`]s for its caller to take.

use parlor_shared::{
    game::{Catalog, DAILY, Refusal},
    protocol::{
        Answer, ClientMessage, ErrorCode, Event, Lane, Request, RunId, RunInfo, RunKind, RunResult,
        ServerMessage, Snapshot,
    },
    replica::{Confirmation, OutOfStep, Replica, Tail},
    run::{Action, Diff, Run},
};

use super::lateness::{Lateness, Prediction};
use crate::address::Intent;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Opening,
    Countdown,
    Playing,
    /// Another tab or device has the run.
    Superseded,
    Failed(ErrorCode),
}

/// What the screen shows around the board.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RunStatus {
    pub phase: Phase,
    pub info: Option<RunInfo>,
    pub lanes: Vec<Lane>,
    pub result: Option<RunResult>,
    /// A hint is spent, and the server has yet to say what it is.
    pub is_hint_awaited: bool,
    /// How many purchases the server has answered, and so charged for.
    pub paid_purchases: u32,
    /// Why the result is worse than the board on show had promised.
    pub lateness: Option<Lateness>,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    Send(ClientMessage),
    /// Draw [`Driver::run`], moving there by this diff if there is one.
    Show(Option<Diff>),
    Explain(Refusal),
    /// The tail as it was before this step will not be sent from here.
    ReleaseTail,
}

pub struct Driver {
    catalog: Catalog,
    intent: Intent,
    status: RunStatus,
    replica: Option<Replica>,
    /// Actions from before this driver are on their way to the run, and play waits for them.
    is_postponed: bool,
    /// Whether this socket has had the run's snapshot, and so takes its actions.
    is_attached: bool,
    /// The server could not open the run, for a reason that passes.
    should_retry: bool,
    /// After the latest action that was taken here.
    prediction: Option<Prediction>,
    steps: Vec<Step>,
}

impl Driver {
    pub fn new(catalog: Catalog, intent: Intent) -> Self {
        let status = RunStatus::default();
        Self {
            catalog,
            intent,
            status,
            replica: None,
            is_postponed: false,
            is_attached: false,
            should_retry: false,
            prediction: None,
            steps: vec![],
        }
    }

    pub fn status(&self) -> &RunStatus {
        &self.status
    }

    /// Once the server has named the run, it is to resume that.
    pub fn intent(&self) -> &Intent {
        &self.intent
    }

    pub fn replica(&self) -> Option<&Replica> {
        self.replica.as_ref()
    }

    pub fn run(&self) -> Option<&Run> {
        self.replica.as_ref().map(Replica::predicted)
    }

    pub fn tail(&self) -> Option<&Tail> {
        self.replica.as_ref().map(Replica::tail)
    }

    /// The run that waits to be [opened](Self::open) again.
    pub fn postponed(&self) -> Option<RunId> {
        Some(self.status.info.as_ref().filter(|_| self.is_postponed)?.id)
    }

    /// Whether a snapshot of this run would be the first to be played on.
    pub fn would_begin(&self, run: &RunInfo) -> bool {
        self.replica.is_none() && self.status.phase != Phase::Superseded && self.asked_for(run)
    }

    /// In place of a snapshot that lacks some of the player's actions.
    pub fn postpone(&mut self, run: &RunInfo) {
        self.enter(run, Phase::Opening);
        self.is_postponed = true;
    }

    pub fn take_steps(&mut self) -> Vec<Step> {
        std::mem::take(&mut self.steps)
    }

    /// Asks for the run, on a new socket or after falling out of step.
    pub fn open(&mut self) {
        self.is_attached = false;
        self.should_retry = false;
        self.is_postponed = false;
        if self.status.phase == Phase::Superseded {
            return;
        }
        let rules_version = |game| self.catalog.find(game).map(|game| game.rules_version());
        let request = match &self.intent {
            Intent::Resume(run) => match self.tail() {
                Some(tail) => tail.resume(),
                None => Request::Resume { run: *run, epoch: None },
            },
            Intent::Race { game } => {
                Request::Race { game: game.clone(), rules_version: rules_version(game) }
            }
            Intent::Enter { game, code } => {
                Request::EnterRace { code: code.clone(), rules_version: rules_version(game) }
            }
            Intent::Ghost { game, run, code } => Request::RaceGhost {
                run: *run,
                code: code.clone(),
                rules_version: rules_version(game),
            },
            Intent::Challenge { game, code } => {
                Request::RaceChallenge { code: code.clone(), rules_version: rules_version(game) }
            }
            Intent::Try(_) => return,
            Intent::Practice { game, day } => Request::Start {
                game: game.clone(),
                mode: DAILY.into(),
                day: Some(*day),
                setup: None,
                rules_version: rules_version(game),
            },
            Intent::Start { game, mode, setup } => Request::Start {
                game: game.clone(),
                mode: mode.clone(),
                day: None,
                setup: setup.clone(),
                rules_version: rules_version(game),
            },
        };
        self.steps.push(Step::Send(request.into()));
    }

    /// Call it every few seconds.
    pub fn retry(&mut self) {
        if self.should_retry {
            self.open();
        }
    }

    /// Tries again after a failure, or takes the run back from wherever play went.
    pub fn retry_now(&mut self) {
        self.status.phase = Phase::Opening;
        self.open();
    }

    pub fn act(&mut self, action: &Action, time_ms: u64) {
        let Some(replica) = &mut self.replica else { return };
        if self.status.phase != Phase::Playing {
            return;
        }
        match replica.act(action, time_ms) {
            Ok((diff, message)) => {
                self.prediction = Prediction::of(replica.predicted());
                if self.is_attached {
                    self.steps.push(Step::Send(message));
                }
                self.steps.push(Step::Show(Some(diff)));
            }
            Err(refusal) => self.steps.push(Step::Explain(refusal)),
        }
        self.update_status();
    }

    pub fn handle_message(&mut self, message: &ServerMessage) {
        match message {
            ServerMessage::Answer(answer) if self.is_attached => self.confirm(answer),
            ServerMessage::Event(event) => self.handle_event(event),
            _ => {}
        }
        self.update_status();
    }

    fn update_status(&mut self) {
        let outcome = self.status.result.as_ref().map(|result| &result.outcome);
        self.status.lateness =
            self.prediction.zip(outcome).and_then(|(shown, real)| shown.against(real));
        let Some(replica) = &self.replica else { return };
        let confirmed = replica.confirmed().tally();
        self.status.is_hint_awaited = replica.predicted().tally().used.hints > confirmed.used.hints;
        self.status.paid_purchases = confirmed.purchases();
    }

    fn handle_event(&mut self, event: &Event) {
        let is_this = |run| self.intent == Intent::Resume(run);
        match event {
            Event::Countdown { run, .. } if self.asked_for(run) => {
                self.enter(run, Phase::Countdown);
            }
            Event::Snapshot(snapshot) if self.asked_for(&snapshot.run) => self.attach(snapshot),
            Event::Lanes { lanes } if self.status.info.is_some() => {
                self.status.lanes.clone_from(lanes);
            }
            Event::Finished { run, result } if is_this(*run) => {
                self.status.result = Some(result.clone());
            }
            // The delivery has opened the run.
            Event::Superseded { .. } if self.is_postponed => {}
            Event::Superseded { run } if is_this(*run) => self.stop_as_superseded(),
            // Another tab opened the run in the same moment, or this is about the run before.
            Event::Superseded { .. } if self.status.info.is_none() => self.should_retry = true,
            Event::Refused { seq, reason } if self.is_attached => self.roll_back(*seq, reason),
            Event::Pong { saved: Some(saved), .. } if self.is_attached => {
                if let Some(replica) = &mut self.replica {
                    replica.mark_saved(*saved);
                }
            }
            Event::Error { request, error }
                if matches!(
                    &**request,
                    "start" | "race" | "enter_race" | "race_ghost" | "race_challenge" | "resume"
                ) =>
            {
                self.fail(error.code);
            }
            _ => {}
        }
    }

    /// Messages about the run before this one may still be on their way.
    fn asked_for(&self, run: &RunInfo) -> bool {
        match &self.intent {
            Intent::Resume(id) => run.id == *id,
            Intent::Race { game } => run.game == *game && is_race(run),
            // On a daily that cannot be ranked, the run is practice.
            Intent::Enter { game, .. }
            | Intent::Ghost { game, .. }
            | Intent::Challenge { game, .. } => run.game == *game && run.kind != RunKind::Free,
            Intent::Start { game, .. } | Intent::Practice { game, .. } => {
                run.game == *game && !is_race(run)
            }
            Intent::Try(_) => false,
        }
    }

    fn enter(&mut self, run: &RunInfo, phase: Phase) {
        self.intent = Intent::Resume(run.id);
        self.should_retry = false;
        self.status.info = Some(run.clone());
        self.status.phase = phase;
    }

    fn attach(&mut self, snapshot: &Snapshot) {
        let tail = self.tail().cloned();
        if snapshot.result.is_some() || tail.as_ref().is_some_and(|tail| !tail.continues(snapshot))
        {
            self.steps.push(Step::ReleaseTail);
        }
        let game = self.catalog.find(&snapshot.run.game);
        let can_predict =
            game.is_some_and(|game| game.rules_version() == snapshot.run.rules_version);
        match Replica::open(self.catalog, snapshot, tail) {
            Ok(replica) if can_predict || snapshot.result.is_some() => {
                self.enter(&snapshot.run, Phase::Playing);
                self.status.result.clone_from(&snapshot.result);
                self.steps.extend(replica.unanswered().map(Step::Send));
                self.steps.push(Step::Show(None));
                self.replica = Some(replica);
                self.is_attached = true;
            }
            _ => {
                self.enter(&snapshot.run, Phase::Failed(ErrorCode::RulesChanged));
                self.release_tail();
            }
        }
    }

    fn confirm(&mut self, answer: &Answer) {
        match self.replica.as_mut().map(|replica| replica.confirm(answer)) {
            // Even an answer as predicted may add a hint or the next tray.
            Some(Ok(Confirmation::AsPredicted)) => self.steps.push(Step::Show(None)),
            Some(Ok(Confirmation::Corrected)) => {
                self.steps.extend([Step::ReleaseTail, Step::Show(None)]);
            }
            Some(Err(OutOfStep)) => self.open(),
            None => {}
        }
    }

    fn roll_back(&mut self, seq: u32, reason: &Refusal) {
        let replica = self.replica.as_mut().filter(|_| *reason != Refusal::Repeated);
        if replica.is_some_and(|replica| replica.refuse(seq)) {
            self.steps.extend([Step::Show(None), Step::Explain(reason.clone())]);
        }
    }

    /// A board that is already here stays playable through a passing failure.
    pub fn fail(&mut self, code: ErrorCode) {
        self.should_retry = matches!(code, ErrorCode::Unavailable | ErrorCode::TooFast);
        if !self.should_retry || self.replica.is_none() {
            self.status.phase = Phase::Failed(code);
            self.release_tail();
        }
    }

    fn stop_as_superseded(&mut self) {
        if self.status.result.is_none() {
            self.status.phase = Phase::Superseded;
            self.prediction = None;
        }
        self.release_tail();
    }

    fn release_tail(&mut self) {
        self.is_attached = false;
        if self.replica.take().is_some() {
            self.steps.push(Step::ReleaseTail);
        }
    }
}

/// Whether the run is sure to be in a heat. Practice may be in one too.
pub fn is_race(run: &RunInfo) -> bool {
    matches!(run.kind, RunKind::Daily | RunKind::Race)
}

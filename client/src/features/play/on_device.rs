//! When a solo run is refereed on the device: because it began there, or because the server is
//! out of reach and play cannot go on without a referee.

use gloo_timers::future::TimeoutFuture;
use leptos::{prelude::*, task::spawn_local};
use parlor_shared::{
    protocol::{ErrorCode, Request, RunId, RunKind},
    run::{Action, Diff},
};

use super::{
    Play,
    driver::{Driver, Phase, RunStatus},
    setups,
};
use crate::{
    address::{self, Intent},
    games,
    offline::{
        self, DeviceRun, Engine, Interruption,
        storage::{self, State},
    },
    platform::{browser::Millis, navigation},
};

/// A restart of the server is over sooner.
const PATIENCE: Millis = 2_500.0;
/// Time to say that a rank is worth waiting for.
pub const TIME_TO_CHOOSE: Millis = 5_000.0;

const RETRY_MS: u32 = 10_000;

#[derive(Default)]
pub struct Device {
    engine: Option<&'static dyn Engine>,
    run: Option<Box<dyn DeviceRun>>,
    /// The server is not asked while the device looks among its own.
    is_looking: bool,
    has_asked_for_engine: bool,
    /// The predicted and the confirmed `seq` of the interruption as it is stored.
    noted: Option<(u32, u32)>,
    /// Since when the server has been asked in vain for the run.
    waiting_since: Option<Millis>,
    has_pinged: bool,
}

impl Device {
    /// Whether the server has no say in the run.
    pub fn is_in_charge(&self) -> bool {
        self.is_looking || self.run.is_some()
    }
}

/// A run that could be ranked cannot go on without the server. It goes on unranked unless the player objects.
#[derive(Clone, Copy, PartialEq)]
pub struct Choice {
    run: RunId,
    /// `None` once the player has chosen to wait.
    pub since: Option<Millis>,
}

impl Play {
    /// Opens the device's own run, if the address means one, and otherwise lets the server be asked.
    pub(super) fn look_on_device(self) {
        let intent = self.driver.read_value().intent().clone();
        let may_be_here = match intent {
            Intent::Try(_) | Intent::Resume(RunId(..0)) => true,
            Intent::Start { .. } | Intent::Practice { .. } | Intent::Resume(_) => {
                storage::has_any()
            }
            _ => false,
        };
        self.device.write_value().run = None;
        self.device.write_value().is_looking = may_be_here;
        if may_be_here {
            let now = untrack(|| self.connection.time());
            spawn_local(async move {
                let engine = offline::engine().await;
                let found = match (engine, &intent) {
                    (Some(engine), Intent::Try(at)) => {
                        Some(engine.try_from(at.clone(), setups::recall, now).await)
                    }
                    (Some(engine), intent) => engine.find(intent).map(Ok),
                    (None, Intent::Try(_) | Intent::Resume(RunId(..0))) => {
                        Some(Err(ErrorCode::Unavailable))
                    }
                    (None, _) => None,
                };
                if self.device.try_update_value(|device| device.engine = engine).is_some() {
                    untrack(|| self.open_found(found, &intent));
                }
            });
        }
    }

    fn open_found(self, found: Option<Result<Box<dyn DeviceRun>, ErrorCode>>, intent: &Intent) {
        match (found, intent) {
            (Some(Ok(run)), _) => self.adopt(run),
            (Some(Err(code)), _) => self.status.write().phase = Phase::Failed(code),
            (None, &Intent::Resume(run @ RunId(..0))) => match storage::uploaded_as(run) {
                Some(stored) => navigation::replace(&address::in_race(&address::run(stored))),
                None => self.status.write().phase = Phase::Failed(ErrorCode::NotFound),
            },
            (None, _) => {
                self.device.write_value().is_looking = false;
                if self.connection.is_online() {
                    self.drive(&Driver::open);
                }
            }
        }
    }

    /// Returns whether the run is the device's.
    pub(super) fn act_on_device(self, action: &Action, time_ms: u64) -> bool {
        if matches!(action, Action::Hint | Action::Buy(_)) && !self.connection.is_online() {
            self.note_interruption();
            if let Some(info) = self.info.get() {
                self.take_over(info.id);
            }
        }
        let mut device = self.device.write_value();
        let Some(run) = &mut device.run else { return false };
        if run.is_superseded() {
            self.status.write().phase = Phase::Superseded;
            return true;
        }
        match run.act(action, time_ms) {
            Ok(diff) => self.show(&**run, Some(&diff)),
            Err(refusal) => self.explain(refusal),
        }
        true
    }

    /// Whether hints and purchases can be had with no connection.
    pub fn can_go_on_alone(self) -> bool {
        let device = self.device.read_value();
        device.run.is_some() || device.engine.is_some() && self.is_solo()
    }

    pub fn choose_to_wait(self) {
        self.choice.update(|choice| choice.iter_mut().for_each(|choice| choice.since = None));
    }

    pub fn choose_to_play_on(self) {
        if let Some(Choice { run, .. }) = self.choice.get_untracked() {
            self.take_over(run);
        }
    }

    /// Call it a few times a second, and after each action.
    pub(super) fn mind_device(self, now: Millis) {
        if self.device.read_value().is_in_charge() {
            return self.mind_own_run();
        }
        let has_board = self.driver.read_value().replica().is_some();
        let awaited = if has_board { self.mind_interruption() } else { self.mind_opening(now) };
        let choice = match (awaited, self.choice.get()) {
            (Some(Interruption { run, is_ranked: true }), None) => {
                Some(Choice { run, since: Some(now) })
            }
            (Some(Interruption { is_ranked: true, .. }), Some(choice))
                if choice.since.is_none_or(|since| now - since < TIME_TO_CHOOSE) =>
            {
                Some(choice)
            }
            (Some(Interruption { run, .. }), _) => return self.take_over(run),
            (None, _) => None,
        };
        self.choice.maybe_update(|held| std::mem::replace(held, choice) != choice);
    }

    fn mind_own_run(self) {
        let Some(info) = self.info.get() else { return };
        let time_ms = self.time_ms();
        if self.model.with_run(|run| run.is_overdue(time_ms)) == Some(true) {
            self.act_on_device(&Action::Expire, time_ms);
        }
        if self.result.read().is_some() && self.uploaded_as.get().is_none() {
            let stored = storage::uploaded_as(info.id);
            self.uploaded_as.maybe_update(|held| std::mem::replace(held, stored) != stored);
        }
    }

    /// With no board yet. Returns the interrupted run that is asked for, or else begins one here.
    fn mind_opening(self, now: Millis) -> Option<Interruption> {
        let intent = self.driver.read_value().intent().clone();
        let is_solo =
            matches!(intent, Intent::Start { .. } | Intent::Practice { .. } | Intent::Resume(_));
        let waited = now - *self.device.write_value().waiting_since.get_or_insert(now);
        // A socket that has died in silence shows only by a ping.
        if is_solo
            && waited > PATIENCE
            && self.phase.get() == Phase::Opening
            && !std::mem::replace(&mut self.device.write_value().has_pinged, true)
        {
            self.connection.ping();
        }
        let is_lost = self.connection.is_lost() && !self.connection.is_turned_away();
        let is_due = match self.phase.get() {
            Phase::Opening => self.connection.is_offline() || is_lost && waited > PATIENCE,
            // The server has yet to hear of the level before.
            Phase::Failed(ErrorCode::Locked) => self.device.read_value().engine.is_some(),
            _ => false,
        };
        let engine = self.engine_if(is_solo && is_due)?;
        let interruption = engine.find_interruption(&intent);
        if let (None, Intent::Start { game, mode, setup }) = (interruption, intent) {
            match engine.begin(&game, &mode, setup, self.connection.time()) {
                Ok(run) => self.adopt(run),
                Err(ErrorCode::Unavailable) => {}
                Err(code) => self.drive(&|driver| driver.fail(code)),
            }
        }
        interruption
    }

    /// With a board of the server's. Returns the run if play has come to a stop for want of it.
    fn mind_interruption(self) -> Option<Interruption> {
        let engine = self.engine_if(self.is_solo() && self.result.read().is_none())?;
        if !self.connection.is_lost() && !self.is_saving.get() {
            self.device.write_value().noted = None;
            return None;
        }
        self.note_interruption();
        let id = self.info.get()?.id;
        let driver = self.driver.read_value();
        let run = driver.run()?;
        if run.is_over() {
            // The server may yet give this very result its rank, so it stays in charge.
            let result = engine.take_over(id).and_then(|run| run.result().cloned());
            self.provisional.maybe_update(|held| result.map(|it| *held = Some(it)).is_some());
            return None;
        }
        let is_stopped = run.board().awaits_reveal() || self.is_hint_awaited.get();
        is_stopped.then(|| engine.find_interruption(&Intent::Resume(id)))?
    }

    fn is_solo(self) -> bool {
        let status = self.status.read_untracked();
        let is_solo = |kind| matches!(kind, RunKind::Free | RunKind::Practice);
        status.lanes.is_empty() && status.info.as_ref().is_some_and(|info| is_solo(info.kind))
    }

    /// Has it fetched if it is needed and not here.
    fn engine_if(self, is_needed: bool) -> Option<&'static dyn Engine> {
        let mut device = self.device.write_value();
        if is_needed
            && device.engine.is_none()
            && !std::mem::replace(&mut device.has_asked_for_engine, true)
        {
            spawn_local(async move {
                let engine = offline::engine().await;
                self.device.try_update_value(|device| device.engine = engine);
                if engine.is_none() {
                    TimeoutFuture::new(RETRY_MS).await;
                    self.device.try_update_value(|device| device.has_asked_for_engine = false);
                }
            });
        }
        device.engine.filter(|_| is_needed)
    }

    fn note_interruption(self) {
        let driver = self.driver.read_value();
        let mut device = self.device.write_value();
        let Some((engine, replica)) = device.engine.zip(driver.replica()) else { return };
        let seqs = Some((replica.predicted().seq(), replica.confirmed().seq()));
        if device.run.is_none()
            && self.is_solo()
            && std::mem::replace(&mut device.noted, seqs) != seqs
        {
            engine.note_interruption(replica, setups::recall(replica.info()));
        }
    }

    fn take_over(self, run: RunId) {
        let engine = self.device.read_value().engine;
        match engine.and_then(|engine| engine.take_over(run)) {
            Some(run) => self.adopt(run),
            // As with own rules that are on another device.
            None if self.device.read_value().run.is_none() => {
                storage::remove(State::Interrupted, run)
            }
            None => {}
        }
    }

    /// The server still gets the actions that it has not saved, by delivery.
    fn adopt(self, run: Box<dyn DeviceRun>) {
        self.connection.send(Request::Leave);
        self.unsaved.write_value().release();
        self.choice.set(None);
        self.is_on_device.set(true);
        self.show(&*run, None);
        *self.device.write_value() = Device { run: Some(run), ..Device::default() };
    }

    fn show(self, run: &dyn DeviceRun, diff: Option<&Diff>) {
        let status = RunStatus {
            phase: Phase::Playing,
            info: Some(run.info().clone()),
            result: run.result().cloned(),
            paid_purchases: run.run().tally().purchases(),
            ..RunStatus::default()
        };
        if *self.status.read_untracked() != status {
            self.status.set(status);
        }
        if let Some(game) = games::find(&run.info().game) {
            self.model.show(run.run(), diff, &|run| game.scene(run));
        }
    }
}

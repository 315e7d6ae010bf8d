//! Playing a run: joins its [`Driver`] to the connection, the board and the screen's signals.

mod driver;
#[cfg(test)]
mod driver_tests;
mod favourite;
mod lateness;
mod lost_moves;
mod on_device;
mod outbox;
mod records;
mod screen;
pub mod setups;
mod unsaved;
pub mod uploads;

use leptos::prelude::*;
use parlor_shared::{
    game::Refusal,
    games::CATALOG,
    protocol::{
        ClientMessage, ErrorCode, Event, Lane, Request, RunId, RunInfo, RunResult, ServerMessage,
    },
    run::{Action, Run, Tally},
};

pub use self::{
    driver::is_race,
    favourite::{has_played, note_played, recall_favourite},
    lost_moves::notice,
    outbox::Outbox,
    screen::{knows, review_note, screen},
};
use self::{
    driver::{Driver, Phase, RunStatus, Step},
    lateness::Lateness,
    on_device::{Choice, Device},
    unsaved::UnsavedActions,
};
use crate::{
    address::Intent,
    board::BoardModel,
    features::heats,
    games,
    net::{Connection, SocketUpdate, Topic},
    platform::{
        browser::{self, Millis},
        signals::set_if_changed,
    },
    sound::{self, Sound},
};

const RETRY_MS: u32 = 3_000;
const REFUSAL_SHOWS_FOR: Millis = 2_500.0;

#[derive(Clone, Copy)]
pub struct Play {
    pub model: BoardModel,
    pub phase: Memo<Phase>,
    pub info: Memo<Option<RunInfo>>,
    pub lanes: Memo<Vec<Lane>>,
    pub result: Memo<Option<RunResult>>,
    pub is_hint_awaited: Memo<bool>,
    pub paid_purchases: Memo<u32>,
    /// Whether actions have stayed unsaved for long enough to say so.
    pub is_saving: RwSignal<bool>,
    /// Whether the device referees it, and so it cannot be ranked.
    pub is_on_device: RwSignal<bool>,
    /// Whether it goes on from a replay's position, and is stored nowhere.
    pub is_trial: bool,
    choice: RwSignal<Option<Choice>>,
    /// The device's own verdict on a run whose end has not reached the server.
    provisional: RwSignal<Option<RunResult>>,
    uploaded_as: RwSignal<Option<RunId>>,
    device: StoredValue<Device, LocalStorage>,
    /// The latest refusal and its time, for as long as it takes to read.
    refusal: RwSignal<Option<(Refusal, Millis)>>,
    status: RwSignal<RunStatus>,
    driver: StoredValue<Driver>,
    unsaved: StoredValue<UnsavedActions>,
    may_race: Callback<(), bool>,
    outbox: Outbox,
    connection: Connection,
}

impl Play {
    /// Opens a run, and puts it aside when the current component is gone.
    /// `may_race` is asked before each request for a lane, which could spend the ranked attempt.
    pub fn open(intent: Intent, may_race: Callback<(), bool>) -> Self {
        let outbox = Outbox::get();
        let connection = Connection::get();
        let status = RwSignal::new(RunStatus::default());
        let provisional = RwSignal::new(None);
        let play = Self {
            model: BoardModel::aloud(),
            phase: Memo::new(move |_| status.read().phase),
            info: Memo::new(move |_| status.read().info.clone()),
            lanes: Memo::new(move |_| lanes_with_result(connection, &status.read())),
            result: Memo::new(move |_| status.read().result.clone().or_else(|| provisional.get())),
            is_hint_awaited: Memo::new(move |_| status.read().is_hint_awaited),
            paid_purchases: Memo::new(move |_| status.read().paid_purchases),
            is_saving: RwSignal::new(false),
            is_on_device: RwSignal::new(false),
            is_trial: matches!(intent, Intent::Try(_)),
            choice: RwSignal::new(None),
            provisional,
            uploaded_as: RwSignal::new(None),
            device: StoredValue::new_local(Device::default()),
            refusal: RwSignal::new(None),
            status,
            driver: StoredValue::new(Driver::new(CATALOG, intent)),
            unsaved: StoredValue::new(UnsavedActions::new(outbox)),
            may_race,
            outbox,
            connection,
        };
        play.look_on_device();
        play.connection.subscribe(Topic::Run, move |update| match update {
            SocketUpdate::Connected => play.drive(&Driver::open),
            SocketUpdate::Message(message) => play.handle_message(message),
        });
        // The connection's clock ticks often enough, and a second timer would interrupt again.
        Effect::new(move || {
            play.connection.time();
            untrack(|| play.tick());
        });
        browser::every(RETRY_MS, move || play.drive(&Driver::retry));
        Effect::new(move || match play.phase.get() {
            Phase::Failed(ErrorCode::RulesChanged) => browser::reload_once(),
            Phase::Playing => browser::allow_reload(),
            _ => {}
        });
        play
    }

    pub fn act(self, action: &Action) {
        let time_ms = untrack(|| self.time_ms());
        self.refusal.maybe_update(|refusal| refusal.take().is_some());
        if !untrack(|| self.act_on_device(action, time_ms)) {
            self.drive(&|driver| driver.act(action, time_ms));
            untrack(|| self.mind_device(browser::now()));
        }
    }

    /// Says why an action was not taken.
    pub fn explain(self, refusal: Refusal) {
        sound::play(Sound::Refusal);
        self.refusal.set(Some((refusal, browser::now())));
    }

    pub fn retry_now(self) {
        if self.device.read_value().is_in_charge() {
            self.status.write().phase = Phase::Opening;
            self.look_on_device();
        }
        self.drive(&Driver::retry_now);
    }

    /// The id under which the server has the finished run, once it has.
    pub fn stored_as(self) -> Option<RunId> {
        if self.is_on_device.get() {
            return self.uploaded_as.get();
        }
        self.status
            .with(|status| status.result.as_ref().and(status.info.as_ref()).map(|info| info.id))
    }

    /// Milliseconds since the run began, on the server's clock.
    pub fn time_ms(self) -> u64 {
        self.info.read().as_ref().map_or(0, |info| self.connection.time_since(info.starts_at))
    }

    /// What the run's clock shows. It runs on after a last move until the server has that.
    pub fn clock_ms(self, run: &Run) -> u64 {
        let ending = run.tally().ending.filter(|_| self.result.read().is_some());
        let clock_ms = Tally { ending, ..run.tally().clone() }.clock_ms(self.time_ms());
        clock_ms.min(run.terms().time_limit_ms.unwrap_or(u64::MAX))
    }

    fn lateness(self) -> Option<Lateness> {
        self.status.read_untracked().lateness
    }

    pub fn is_paused(self) -> bool {
        self.model.with_phase(|run| run.tally().paused_at_ms.is_some() && !run.is_over())
            == Some(true)
    }

    pub fn refusal(self) -> Option<Refusal> {
        self.refusal.get().map(|(refusal, _)| refusal)
    }

    fn handle_message(self, message: &ServerMessage) {
        if let ServerMessage::Event(event) = message
            && let Event::Snapshot(snapshot) = &**event
            && self.driver.with_value(|driver| driver.would_begin(&snapshot.run))
            && self.outbox.is_delivering(snapshot.run.id)
        {
            return self.drive(&|driver| driver.postpone(&snapshot.run));
        }
        self.drive(&|driver| driver.handle_message(message));
        self.open_when_delivered();
    }

    fn open_when_delivered(self) {
        let postponed = self.driver.read_value().postponed();
        if postponed.is_some_and(|run| !self.outbox.is_delivering(run)) {
            self.drive(&Driver::open);
        }
    }

    fn drive(self, change: &dyn Fn(&mut Driver)) {
        if self.device.read_value().is_in_charge() {
            return;
        }
        let mut driver = self.driver.write_value();
        change(&mut driver);
        if *self.status.read_untracked() != *driver.status() {
            self.status.set(driver.status().clone());
        }
        let game = driver.status().info.as_ref().and_then(|info| games::find(&info.game));
        for step in driver.take_steps() {
            match step {
                Step::Send(ClientMessage::Request(
                    Request::Race { .. }
                    | Request::EnterRace { .. }
                    | Request::RaceChallenge { .. },
                )) if !self.may_race.run(()) => {}
                Step::Send(message) => self.connection.send(message),
                Step::Show(diff) => {
                    if let Some((game, run)) = game.zip(driver.run()) {
                        self.model.show(run, diff.as_ref(), &|run| game.scene(run));
                    }
                }
                Step::Explain(refusal) => self.explain(refusal),
                Step::ReleaseTail => self.unsaved.write_value().release(),
            }
        }
        if let Some(tail) = driver.tail() {
            self.unsaved.write_value().keep(tail, browser::now());
        }
    }

    fn tick(self) {
        self.open_when_delivered();
        let now = browser::now();
        let is_playing = self.phase.get_untracked() == Phase::Playing;
        if is_playing && self.unsaved.write_value().take_ping(now) {
            self.connection.ping();
        }
        let is_slow = is_playing && self.unsaved.read_value().is_slow(now);
        set_if_changed(self.is_saving, is_slow);
        self.mind_device(now);
        self.refusal.maybe_update(|refusal| {
            refusal.take_if(|(_, since)| now - *since > REFUSAL_SHOWS_FOR).is_some()
        });
    }
}

/// The player's result arrives before the lanes that show it.
fn lanes_with_result(connection: Connection, status: &RunStatus) -> Vec<Lane> {
    let mut lanes = status.lanes.clone();
    let mine = lanes.iter_mut().find(|lane| heats::is_mine(connection, lane));
    if let Some((lane, result)) = mine.zip(status.result.as_ref()) {
        lane.progress = result.outcome.progress;
        lane.outcome = Some(result.outcome);
        lane.unplaced |= result.review.is_some();
    }
    lanes
}

//! Keeps unsaved actions on the device, and delivers those of runs that no tab is playing.

use leptos::prelude::*;
use parlor_shared::{
    protocol::{Delivered, ErrorCode, Event, Loss, RunId, RunInfo, ServerMessage},
    replica::Tail,
};

use super::records::{self, Record};
use crate::{
    games,
    net::{Connection, SocketUpdate, Topic},
    platform::browser::{self, Millis},
    text::t,
    ui::popup,
};

const CHECK_EVERY: Millis = 1_000.0;
const RETRY_AFTER: Millis = 3_000.0;

/// Actions that can no longer count. Their record stays until the player has seen this.
#[derive(Clone, PartialEq)]
pub struct Lost {
    pub key: String,
    /// `None` if the server does not know the run.
    pub run: Option<RunInfo>,
    pub count: usize,
    pub loss: Loss,
}

#[derive(Default)]
struct State {
    /// The record of the run that this tab is playing.
    own: Option<Record>,
    /// The key of the record whose answer is awaited.
    sent: Option<String>,
    /// A run that this tab waits to open. Its records go even if another tab holds them.
    wanted: Option<RunId>,
    /// Records take turns, so that one which keeps failing holds up no other.
    failures: usize,
    resting_until: Millis,
    checked_at: Millis,
}

#[derive(Clone, Copy)]
pub struct Outbox {
    pub lost: RwSignal<Vec<Lost>>,
    state: StoredValue<State>,
    connection: Connection,
}

impl Outbox {
    pub fn provide(connection: Connection) -> Self {
        records::migrate_old_tail();
        let outbox = Self {
            lost: RwSignal::new(Vec::new()),
            state: StoredValue::new(State::default()),
            connection,
        };
        connection.subscribe(Topic::Deliveries, move |update| match update {
            SocketUpdate::Connected => {
                outbox.state.write_value().sent = None;
                outbox.send_next();
            }
            SocketUpdate::Message(ServerMessage::Event(event)) => outbox.handle_message(event),
            SocketUpdate::Message(_) => {}
        });
        Effect::new(move || {
            connection.time();
            untrack(|| outbox.tick());
        });
        provide_context(outbox);
        outbox
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Stores the tail of the run that this tab is playing.
    pub fn hold(self, tail: &Tail) {
        let mut state = self.state.write_value();
        let key = state.own.take().map(|own| own.key);
        let mut record = Record::new(tail.clone());
        record.key = key.unwrap_or(record.key);
        record.hold();
        state.own = Some(record).filter(|_| !tail.is_empty());
    }

    /// This tab will not send its tail as part of play, so it is to be delivered.
    pub fn release(self) {
        if let Some(own) = self.state.write_value().own.take() {
            own.release();
        }
    }

    /// Whether actions of this run have yet to be delivered. If so, they are hurried.
    pub fn is_delivering(self, run: RunId) -> bool {
        let is_waiting = self.waiting().iter().any(|record| record.tail.run == run);
        self.state.write_value().wanted = is_waiting.then_some(run);
        self.send_next();
        is_waiting
    }

    /// Whether actions of this run have yet to be saved, be it by delivery or by play.
    pub fn has_tail(self, run: RunId) -> bool {
        let is_own = self.state.read_value().own.as_ref().is_some_and(|own| own.tail.run == run);
        is_own || self.waiting().iter().any(|record| record.tail.run == run)
    }

    pub fn dismiss(self, key: &str) {
        records::remove(key);
        self.lost.write().retain(|lost| lost.key != key);
    }

    fn tick(self) {
        let now = browser::now();
        {
            let mut state = self.state.write_value();
            if now - state.checked_at < CHECK_EVERY {
                return;
            }
            state.checked_at = now;
            if let Some(own) = &mut state.own {
                own.hold();
            }
        }
        // The player may have seen it in another tab.
        self.lost.maybe_update(|all| {
            let before = all.len();
            all.retain(|lost| Record::read(&lost.key).is_some());
            all.len() < before
        });
        self.send_next();
    }

    fn waiting(self) -> Vec<Record> {
        let state = self.state.read_value();
        let lost = self.lost.read_untracked();
        let is_waiting = |key: &&String| {
            state.own.as_ref().is_none_or(|own| own.key != **key)
                && lost.iter().all(|lost| lost.key != **key)
        };
        records::keys().iter().filter(is_waiting).filter_map(|key| Record::read(key)).collect()
    }

    /// One at a time, since an error does not name its run.
    fn send_next(self) {
        let mut due = self.waiting();
        let mut state = self.state.write_value();
        due.retain(|record| !record.is_held() || state.wanted == Some(record.tail.run));
        let is_free = state.sent.is_none() && browser::now() >= state.resting_until;
        if is_free && self.connection.is_online() && !due.is_empty() {
            let record = due.swap_remove(state.failures % due.len());
            self.connection.send(record.tail.deliver());
            state.sent = Some(record.key);
        }
    }

    fn handle_message(self, event: &Event) {
        let answer = match event {
            Event::Delivered(delivered) => Ok(delivered),
            Event::Error { request, error } if request == "deliver" => Err(error.code),
            _ => return,
        };
        // As it is now, since a tab that was asleep may have added to it.
        let record = self.state.write_value().sent.take().and_then(|key| Record::read(&key));
        match (answer, record) {
            (Ok(delivered), record) => self.settle(delivered, record),
            (Err(ErrorCode::NotFound), Some(record)) => self.report(record, None, Loss::Refused),
            (Err(_), _) => {
                let mut state = self.state.write_value();
                state.failures += 1;
                state.resting_until = browser::now() + RETRY_AFTER;
            }
        }
        self.send_next();
    }

    fn settle(self, delivered: &Delivered, record: Option<Record>) {
        let Delivered { run, saved, taken, loss } = delivered;
        if *taken > 0 {
            self.connection.refetch();
            let is_on_show = self.state.read_value().wanted == Some(run.id);
            if let Some(game) = games::find(&run.game).filter(|_| loss.is_none() && !is_on_show) {
                popup::say(t!("unsaved.saved", run = game.full_title(run)));
            }
        }
        let Some(mut record) = record else { return };
        record.tail.forget_through(*saved);
        record.write();
        if let Some(loss) = loss.filter(|_| !record.tail.is_empty()) {
            self.report(record, Some(run.clone()), loss);
        }
    }

    fn report(self, record: Record, run: Option<RunInfo>, loss: Loss) {
        self.lost.write().push(Lost { key: record.key, run, count: record.tail.len(), loss });
    }
}

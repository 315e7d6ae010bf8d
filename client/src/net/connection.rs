//! The page's one connection. It outlives screens and sockets: screens subscribe to it, and ask
//! again for what they show each time that it connects.

use std::rc::Rc;

use gloo_events::EventListener;
use leptos::{prelude::*, task::spawn_local};
use parlor_shared::{
    day::Timestamp,
    protocol::{
        ClientMessage, CloseCode, ErrorCode, Event, Me, PlayerId, Request, ServerMessage, VERSION,
    },
};

use super::{
    clock::ServerClock,
    heartbeat::{Due, Pulse},
    session,
    socket::{Socket, SocketEvent},
    topic::Topic,
};
use crate::platform::{browser, shell, signals::follow};

const TICK_MS: u32 = 200;

/// What a subscriber is told.
#[derive(Clone, Copy)]
pub enum Heard<'a> {
    /// The server knows nothing of this subscription: ask for it now.
    Connected,
    Message(&'a ServerMessage),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Starting,
    Online,
    Lost,
    /// Lost because the server has no room.
    TurnedAway,
    Banned,
}

#[derive(Clone)]
struct Subscription {
    id: u32,
    topic: Topic,
    listener: Rc<dyn Fn(Heard<'_>)>,
}

#[derive(Default)]
struct Wire {
    socket: Option<Socket>,
    has_session: bool,
    pulse: Pulse,
    clock: ServerClock,
    subscriptions: Vec<Subscription>,
    last_id: u32,
}

#[derive(Clone, Copy)]
pub struct Link {
    /// `None` until the server's first welcome.
    pub me: RwSignal<Option<Me>>,
    status: RwSignal<Status>,
    welcomes: RwSignal<u32>,
    ticks: Trigger,
    refetches: Trigger,
    wire: StoredValue<Wire, LocalStorage>,
}

impl Link {
    /// Connects, and makes the link available to every component below this one.
    pub fn provide() -> Self {
        let link = Self {
            me: RwSignal::new(None),
            status: RwSignal::new(Status::Starting),
            welcomes: RwSignal::new(0),
            ticks: Trigger::new(),
            refetches: Trigger::new(),
            wire: StoredValue::new_local(Wire::default()),
        };
        let hurry = move |_: &web_sys::Event| link.hurry();
        EventListener::new(&window(), "online", hurry).forget();
        EventListener::new(&document(), "visibilitychange", hurry).forget();
        EventListener::new(&window(), "offline", move |_| link.hang_up()).forget();
        browser::every(TICK_MS, move || link.tick());
        link.dial();
        provide_context(link);
        link
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn is_lost(self) -> bool {
        matches!(self.status(), Status::Lost | Status::TurnedAway)
    }

    pub fn is_turned_away(self) -> bool {
        self.status() == Status::TurnedAway
    }

    /// The device itself has no network.
    pub fn is_offline(self) -> bool {
        self.is_lost() && !window().navigator().on_line()
    }

    /// Without waiting out the backoff.
    pub fn hurry(self) {
        self.wire.write_value().pulse.hurry();
    }

    pub fn is_banned(self) -> bool {
        self.status() == Status::Banned
    }

    /// How often it has connected.
    pub fn welcomes(self) -> u32 {
        follow(&self.welcomes);
        self.welcomes.get_untracked()
    }

    /// Has every `Remote` ask again, since the socket has changed its answer.
    pub fn refetch(self) {
        self.refetches.notify();
    }

    pub(super) fn follow_refetches(self) {
        follow(&self.refetches);
    }

    pub fn is_me(self, player: PlayerId) -> bool {
        follow(&self.me);
        self.me.read_untracked().as_ref().is_some_and(|me| me.id == player)
    }

    /// The server's time. Whatever reads it runs again a few times a second.
    pub fn time(self) -> Timestamp {
        follow(&self.ticks);
        self.wire.read_value().clock.at(browser::now())
    }

    /// Zero for a moment that is still to come.
    pub fn time_since(self, moment: Timestamp) -> u64 {
        (self.time() - moment).try_into().unwrap_or(0)
    }

    /// Zero for a moment that has passed.
    pub fn time_until(self, moment: Timestamp) -> u64 {
        (moment - self.time()).try_into().unwrap_or(0)
    }

    /// Without a connection the message is dropped; [`Heard::Connected`] is the time to repeat it.
    pub fn send(self, message: impl Into<ClientMessage>) {
        if self.is_online() {
            self.write(&message.into());
        }
    }

    pub fn ping(self) {
        if self.is_online() {
            let now = browser::now();
            self.wire.write_value().pulse.asked(now);
            self.send(Request::Ping { sent: now as u64 });
        }
    }

    /// Listens until the current component or effect is cleaned up, or another takes the topic.
    pub fn subscribe(self, topic: Topic, listener: impl Fn(Heard<'_>) + 'static) {
        // The router builds a screen before it cleans up the last, whose farewell must go first.
        self.unsubscribe(&|other| other.topic == topic);
        let listener = Rc::new(listener);
        let id = {
            let mut wire = self.wire.write_value();
            wire.last_id += 1;
            let id = wire.last_id;
            wire.subscriptions.push(Subscription { id, topic, listener: listener.clone() });
            id
        };
        on_cleanup(move || self.unsubscribe(&|other| other.id == id));
        if self.is_online() {
            untrack(|| listener(Heard::Connected));
        }
    }

    fn unsubscribe(self, is_it: &dyn Fn(&Subscription) -> bool) {
        let place = self.wire.read_value().subscriptions.iter().position(is_it);
        if let Some(place) = place {
            let ended = self.wire.write_value().subscriptions.remove(place);
            if let Some(farewell) = ended.topic.farewell() {
                self.send(farewell);
            }
        }
    }

    fn status(self) -> Status {
        follow(&self.status);
        self.status.get_untracked()
    }

    pub fn is_online(self) -> bool {
        self.status.get_untracked() == Status::Online
    }

    fn write(self, message: &ClientMessage) {
        if let Some(socket) = &self.wire.read_value().socket {
            socket.send(message);
        }
    }

    fn tick(self) {
        self.ticks.notify();
        if untrack(|| self.is_banned()) {
            return;
        }
        let due = self.wire.read_value().pulse.due(browser::now());
        match due {
            Some(Due::Dial) => self.dial(),
            Some(Due::Ping) => self.ping(),
            Some(Due::HangUp) => self.hang_up(),
            None => {}
        }
    }

    fn dial(self) {
        let dialled_at = browser::now();
        self.wire.write_value().pulse.asked(dialled_at);
        spawn_local(async move {
            let had_session = self.wire.read_value().has_session;
            let refusal = if had_session { None } else { session::open_session().await.err() };
            if refusal == Some(ErrorCode::Banned) {
                return self.status.set(Status::Banned);
            }
            let has_session = refusal.is_none();
            let mut wire = self.wire.write_value();
            wire.has_session |= has_session;
            let was_overtaken = wire.pulse.asked_at() != dialled_at;
            if was_overtaken {
                return;
            }
            wire.socket = has_session.then(|| Socket::open(move |e| self.on_socket(e))).flatten();
            if wire.socket.is_none() {
                drop(wire);
                self.hang_up();
            }
        });
    }

    fn hang_up(self) {
        self.wire.update_value(|wire| {
            wire.socket = None;
            wire.pulse.lost(browser::now(), js_sys::Math::random());
        });
        self.status.set(Status::Lost);
    }

    fn on_socket(self, event: SocketEvent) {
        match event {
            SocketEvent::Opened => {
                self.write(&Request::Hello { protocol: VERSION, token: None }.into());
            }
            SocketEvent::Message(message) => {
                self.wire.write_value().pulse.heard();
                if let ServerMessage::Event(event) = &message {
                    self.on_event(event);
                }
                self.tell(Heard::Message(&message));
            }
            SocketEvent::Lost(code) => {
                match code {
                    Some(CloseCode::Unauthorized) => self.wire.write_value().has_session = false,
                    Some(CloseCode::WrongVersion) => browser::reload_once(),
                    _ => {}
                }
                let was_online = self.is_online();
                self.hang_up();
                match code {
                    Some(CloseCode::TooMany) => self.status.set(Status::TurnedAway),
                    // The node spreads out its players itself, and another is waiting.
                    Some(CloseCode::Restarting) if was_online => self.hurry(),
                    _ => {}
                }
            }
        }
    }

    fn on_event(self, event: &Event) {
        let learn = |told, asked| self.wire.write_value().clock.learn(told, asked, browser::now());
        match event {
            Event::Welcome { me, now, .. } => {
                let dialled_at = self.wire.read_value().pulse.asked_at();
                learn(*now, dialled_at);
                self.me.set(Some(me.clone()));
                self.status.set(Status::Online);
                *self.welcomes.write() += 1;
                // Every deploy ends the socket.
                if self.welcomes.get_untracked() > 1 {
                    shell::look_for_release();
                }
                self.tell(Heard::Connected);
            }
            Event::Pong { sent, now, .. } => {
                learn(*now, *sent as f64);
                self.wire.write_value().pulse.proved();
            }
            Event::Snapshot(snapshot) => learn(snapshot.now, f64::NEG_INFINITY),
            _ => {}
        }
    }

    fn tell(self, heard: Heard<'_>) {
        let subscriptions = self.wire.read_value().subscriptions.clone();
        untrack(|| subscriptions.iter().for_each(|subscription| (subscription.listener)(heard)));
    }
}

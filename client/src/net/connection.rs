//! The page's one connection. It outlives screens and sockets: screens subscribe to it, and ask
//! again for what they show each time that it connects.

use std::rc::Rc;

use gloo_events::EventListener;
use leptos::{prelude::*, task::spawn_local};
use parlor_shared::{
    day::{Day, Timestamp},
    protocol::{
        ClientMessage, CloseCode, ErrorCode, Event, Me, PlayerId, Request, ServerMessage, VERSION,
    },
};

use super::{
    clock::ServerClock,
    heartbeat::{Due, Heartbeat},
    session,
    socket::{Socket, SocketEvent},
    topic::Topic,
};
use crate::platform::site;
use crate::platform::{browser, shell, signals::follow};

const TICK_MS: u32 = 200;

/// What a subscriber is told.
#[derive(Clone, Copy)]
pub enum SocketUpdate<'a> {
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
    /// The site is for members, and this browser has none.
    Uninvited,
    /// The browser does not keep the cookie.
    Unrecognised,
}

#[derive(Clone)]
struct Subscription {
    id: u32,
    topic: Topic,
    listener: Rc<dyn Fn(SocketUpdate<'_>)>,
}

#[derive(Default)]
struct State {
    socket: Option<Socket>,
    has_session: bool,
    heartbeat: Heartbeat,
    clock: ServerClock,
    /// At the last tick that was online.
    day: Option<Day>,
    subscriptions: Vec<Subscription>,
    last_id: u32,
}

#[derive(Clone, Copy)]
pub struct Connection {
    /// `None` until the server's first welcome.
    pub me: RwSignal<Option<Me>>,
    status: RwSignal<Status>,
    welcomes: RwSignal<u32>,
    ticks: Trigger,
    refetches: RwSignal<u32>,
    state: StoredValue<State, LocalStorage>,
}

impl Connection {
    /// Connects, and makes the connection available to every component below this one.
    pub fn provide() -> Self {
        let connection = Self {
            me: RwSignal::new(None),
            status: RwSignal::new(Status::Starting),
            welcomes: RwSignal::new(0),
            ticks: Trigger::new(),
            refetches: RwSignal::new(0),
            state: StoredValue::new_local(State::default()),
        };
        EventListener::new(&window(), "online", move |_| connection.retry_now()).forget();
        EventListener::new(&document(), "visibilitychange", move |_| connection.wake()).forget();
        EventListener::new(&window(), "offline", move |_| connection.disconnect()).forget();
        browser::every(TICK_MS, move || connection.tick());
        connection.connect();
        provide_context(connection);
        connection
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
    pub fn retry_now(self) {
        self.state.write_value().heartbeat.retry_now();
    }

    pub fn is_banned(self) -> bool {
        self.status() == Status::Banned
    }

    pub fn is_uninvited(self) -> bool {
        self.status() == Status::Uninvited
    }

    /// How often it has connected.
    pub fn welcomes(self) -> u32 {
        follow(&self.welcomes);
        self.welcomes.get_untracked()
    }

    /// Has every `Remote` ask again, since something may have changed its answer.
    pub fn refetch(self) {
        *self.refetches.write() += 1;
    }

    /// How often what the server told may have gone out of date: at each connection, each return
    /// to the tab, the turn of the day and each [`refetch`](Self::refetch).
    pub fn refetches(self) -> u32 {
        follow(&self.refetches);
        self.refetches.get_untracked()
    }

    pub fn is_me(self, player: PlayerId) -> bool {
        follow(&self.me);
        self.me.read_untracked().as_ref().is_some_and(|me| me.id == player)
    }

    /// The server's time, or the device's until that is known. Whatever reads it runs again a few
    /// times a second.
    pub fn time(self) -> Timestamp {
        follow(&self.ticks);
        if self.welcomes.get_untracked() == 0 {
            return js_sys::Date::now() as Timestamp;
        }
        self.state.read_value().clock.at(browser::now())
    }

    /// Zero for a moment that is still to come.
    pub fn time_since(self, moment: Timestamp) -> u64 {
        (self.time() - moment).try_into().unwrap_or(0)
    }

    /// Zero for a moment that has passed.
    pub fn time_until(self, moment: Timestamp) -> u64 {
        (moment - self.time()).try_into().unwrap_or(0)
    }

    /// Without a connection the message is dropped; [`SocketUpdate::Connected`] is the time to repeat it.
    pub fn send(self, message: impl Into<ClientMessage>) {
        if self.is_online() {
            self.write(&message.into());
        }
    }

    pub fn ping(self) {
        if self.is_online() {
            let now = browser::now();
            self.state.write_value().heartbeat.note_sent(now);
            self.send(Request::Ping { sent: now as u64 });
        }
    }

    /// Listens until the current component or effect is cleaned up, or another takes the topic.
    pub fn subscribe(self, topic: Topic, listener: impl Fn(SocketUpdate<'_>) + 'static) {
        // The router builds a screen before it cleans up the last, which must unsubscribe first.
        self.unsubscribe(&|other| other.topic == topic);
        let listener = Rc::new(listener);
        let id = {
            let mut state = self.state.write_value();
            state.last_id += 1;
            let id = state.last_id;
            state.subscriptions.push(Subscription { id, topic, listener: listener.clone() });
            id
        };
        on_cleanup(move || self.unsubscribe(&|other| other.id == id));
        if self.is_online() {
            untrack(|| listener(SocketUpdate::Connected));
        }
    }

    fn unsubscribe(self, is_it: &dyn Fn(&Subscription) -> bool) {
        let place = self.state.read_value().subscriptions.iter().position(is_it);
        if let Some(place) = place {
            let ended = self.state.write_value().subscriptions.remove(place);
            if let Some(unsubscribe_request) = ended.topic.unsubscribe_request() {
                self.send(unsubscribe_request);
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
        if let Some(socket) = &self.state.read_value().socket {
            socket.send(message);
        }
    }

    fn tick(self) {
        self.ticks.notify();
        if matches!(
            self.status.get_untracked(),
            Status::Banned | Status::Uninvited | Status::Unrecognised
        ) {
            return;
        }
        if self.is_online() && !document().hidden() {
            let today = site::day_at(untrack(|| self.time()));
            let before = self.state.write_value().day.replace(today);
            if before.is_some_and(|before| before != today) {
                self.refetch();
            }
        }
        let due = self.state.read_value().heartbeat.due(browser::now());
        match due {
            Some(Due::Connect) => self.connect(),
            Some(Due::Ping) => self.ping(),
            Some(Due::Disconnect) => self.disconnect(),
            None => {}
        }
    }

    /// A tab that was away may have missed anything, a pushed `me` included.
    fn wake(self) {
        self.retry_now();
        if document().hidden() || !self.is_online() {
            return;
        }
        self.refetch();
        spawn_local(async move {
            if let Ok(me) = session::fetch_me().await {
                self.me.set(Some(me));
            }
        });
    }

    fn connect(self) {
        let attempted_at = browser::now();
        self.state.write_value().heartbeat.note_sent(attempted_at);
        spawn_local(async move {
            let had_session = self.state.read_value().has_session;
            let refusal = if had_session { None } else { session::open_session().await.err() };
            match refusal {
                Some(ErrorCode::Banned) => return self.status.set(Status::Banned),
                // What the page has shown a member must not stay behind the door.
                Some(ErrorCode::NotInvited) if self.welcomes.get_untracked() > 0 => {
                    return browser::reload();
                }
                Some(ErrorCode::NotInvited) => {
                    site::forget_texts();
                    return self.status.set(Status::Uninvited);
                }
                Some(ErrorCode::Unauthorized) => {
                    shell::give_up("cookies");
                    return self.status.set(Status::Unrecognised);
                }
                _ => {}
            }
            let has_session = refusal.is_none();
            let mut state = self.state.write_value();
            state.has_session |= has_session;
            let was_overtaken = state.heartbeat.asked_at() != attempted_at;
            if was_overtaken {
                return;
            }
            state.socket = has_session.then(|| Socket::open(move |e| self.on_socket(e))).flatten();
            if state.socket.is_none() {
                drop(state);
                self.disconnect();
            }
        });
    }

    fn disconnect(self) {
        self.state.update_value(|state| {
            state.socket = None;
            state.heartbeat.lost(browser::now(), js_sys::Math::random());
        });
        self.status.set(Status::Lost);
    }

    fn on_socket(self, event: SocketEvent) {
        match event {
            SocketEvent::Opened => {
                self.write(&Request::Hello { protocol: VERSION, token: None }.into());
            }
            SocketEvent::Message(message) => {
                self.state.write_value().heartbeat.note_received();
                if let ServerMessage::Event(event) = &message {
                    self.on_event(event);
                }
                self.notify(SocketUpdate::Message(&message));
            }
            SocketEvent::Lost(code) => {
                match code {
                    Some(CloseCode::Unauthorized) => self.state.write_value().has_session = false,
                    Some(CloseCode::WrongVersion) => browser::reload_once(),
                    _ => {}
                }
                let was_online = self.is_online();
                self.disconnect();
                match code {
                    Some(CloseCode::TooMany) => self.status.set(Status::TurnedAway),
                    // The node spreads out its players itself, and another is waiting.
                    Some(CloseCode::Restarting) if was_online => self.retry_now(),
                    _ => {}
                }
            }
        }
    }

    fn on_event(self, event: &Event) {
        let learn = |told, asked| self.state.write_value().clock.learn(told, asked, browser::now());
        match event {
            Event::Welcome { me, now, site, .. } => {
                site::set(site.clone());
                let attempted_at = self.state.read_value().heartbeat.asked_at();
                learn(*now, attempted_at);
                self.me.set(Some(me.clone()));
                self.status.set(Status::Online);
                *self.welcomes.write() += 1;
                self.refetch();
                // Every deploy ends the socket.
                if self.welcomes.get_untracked() > 1 {
                    shell::look_for_release();
                }
                self.notify(SocketUpdate::Connected);
            }
            Event::Site { site } => {
                // The countdown to the next day is in an answer. Other changes spare the server a crowd of requests.
                if untrack(site::get).calendar != site.calendar {
                    self.refetch();
                }
                site::set(site.clone());
            }
            Event::Me { me } => self.me.set(Some(me.clone())),
            Event::Pong { sent, now, .. } => {
                learn(*now, *sent as f64);
                self.state.write_value().heartbeat.note_round_trip();
            }
            Event::Snapshot(snapshot) => learn(snapshot.now, f64::NEG_INFINITY),
            _ => {}
        }
    }

    fn notify(self, update: SocketUpdate<'_>) {
        let subscriptions = self.state.read_value().subscriptions.clone();
        untrack(|| subscriptions.iter().for_each(|subscription| (subscription.listener)(update)));
    }
}

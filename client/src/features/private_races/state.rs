//! The private race that the player is in. They stay in it on every screen under its address.

use leptos::prelude::*;
use parlor_shared::protocol::{Entrant, ErrorCode, Event, Lobby, Request, ServerMessage};

use super::way_back;
use crate::{
    address,
    net::{Connection, SocketUpdate, Topic, api::Reply},
    platform::navigation,
};

#[derive(Clone, Copy)]
pub struct LobbyState {
    /// `None` until the first answer.
    pub lobby: RwSignal<Option<Reply<Lobby>>>,
    /// A Ready or a Rematch that no lobby has shown yet. It is sent again after a reconnect.
    unconfirmed: RwSignal<Option<Request>>,
    /// Why the latest request in the lobby failed.
    pub refusal: RwSignal<Option<ErrorCode>>,
    /// The last round whose call took the player to their lane.
    answered: StoredValue<u32>,
    retry: Trigger,
    connection: Connection,
}

impl LobbyState {
    pub fn provide(connection: Connection) {
        let lobby_state = Self {
            lobby: RwSignal::new(None),
            unconfirmed: RwSignal::new(None),
            refusal: RwSignal::new(None),
            answered: StoredValue::new(0),
            retry: Trigger::new(),
            connection,
        };
        let code = Memo::new(|_| address::race_code(&navigation::path()).map(str::to_owned));
        Effect::new(move || {
            lobby_state.retry.track();
            lobby_state.lobby.set(None);
            lobby_state.unconfirmed.set(None);
            lobby_state.refusal.set(None);
            lobby_state.answered.set_value(0);
            let Some(code) = code.get() else { return };
            connection.subscribe(Topic::Lobby, move |update| match update {
                SocketUpdate::Connected => {
                    connection.send(Request::JoinLobby { code: code.clone() });
                    if let Some(request) = lobby_state.unconfirmed.get() {
                        connection.send(request);
                    }
                }
                SocketUpdate::Message(ServerMessage::Event(event)) => {
                    lobby_state.handle_message(&code, event)
                }
                SocketUpdate::Message(_) => {}
            });
        });
        provide_context(lobby_state);
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn retry(self) {
        self.retry.notify();
    }

    pub fn known(self) -> Option<Lobby> {
        self.lobby.get()?.ok()
    }

    /// The player's own entry in a lobby.
    pub fn me(self, lobby: &Lobby) -> Option<&Entrant> {
        lobby.racers.iter().find(|racer| self.connection.is_me(racer.player.id))
    }

    /// True only once for a round, so that Back can leave a lane that did not open.
    pub fn take_call(self, round: u32) -> bool {
        std::mem::replace(&mut *self.answered.write_value(), round) != round
    }

    pub fn send(self, request: Request) {
        // A start that came much later would take everyone by surprise.
        let is_start = request == Request::StartRace;
        let is_lost = is_start && !self.connection.is_online();
        self.refusal.set(is_lost.then_some(ErrorCode::Unavailable));
        if !is_start {
            self.unconfirmed.set(Some(request.clone()));
        }
        self.connection.send(request);
    }

    /// Whether a press is waiting for the connection.
    pub fn has_unsent_press(self) -> bool {
        self.connection.is_lost() && self.unconfirmed.read().is_some()
    }

    fn shows_last_press(self, lobby: &Lobby) -> bool {
        let is_ready = self.me(lobby).is_some_and(|me| me.is_ready);
        match self.unconfirmed.get() {
            Some(Request::Ready { is_ready: wanted }) => is_ready == wanted,
            Some(Request::Rematch { round }) => is_ready && lobby.round > round,
            _ => false,
        }
    }

    fn handle_message(self, code: &str, event: &Event) {
        match event {
            // A message about the race before this one may still be on its way.
            Event::Lobby(lobby) if address::is_same_code(&lobby.code, code) => {
                if self.shows_last_press(lobby) {
                    self.unconfirmed.set(None);
                }
                way_back::remember(lobby);
                // The rivals' replays open only now that the player is in the lobby.
                if self.known().is_none() {
                    self.connection.refetch();
                }
                self.lobby.set(Some(Ok(lobby.clone())));
            }
            Event::Error { request, error } => match request.as_str() {
                "join_lobby" => self.lobby.set(Some(Err(error.code))),
                "ready" | "start_race" | "rematch" => {
                    self.unconfirmed.set(None);
                    self.refusal.set(Some(error.code));
                }
                _ => {}
            },
            _ => {}
        }
    }
}

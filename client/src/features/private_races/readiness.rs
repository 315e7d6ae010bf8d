//! Whether the call of a round takes the player to their lane, or asks them first.

use leptos::prelude::*;
use parlor_shared::protocol::{Entrant, Lobby, Request};

use super::state::LobbyState;
use crate::{
    address,
    features::dailies::{Consent, TO_BE_CALLED, TO_RACE},
    net::Connection,
    platform::{navigation, signals::set_if_changed},
    text::t,
    ui::popup,
};

/// On the daily, a Ready counts only in the tab that it was pressed in, and only while the player
/// stays in front of the lobby.
#[derive(Clone, Copy)]
pub struct Readiness {
    has_agreed: RwSignal<bool>,
    lobby_state: LobbyState,
    connection: Connection,
}

impl Readiness {
    pub fn follow(lobby: Memo<Option<Lobby>>) -> Self {
        let connection = Connection::get();
        let readiness =
            Self { has_agreed: RwSignal::new(false), lobby_state: LobbyState::get(), connection };
        Effect::new(move || {
            connection.time();
            if let Some(lobby) = lobby.read().as_ref().filter(|lobby| lobby.is_daily) {
                untrack(|| readiness.renew(lobby));
            }
        });
        on_cleanup(|| TO_BE_CALLED.clear());
        // With the connection on which it was seen, since a player who was cut off did not see the call.
        Effect::new(move |gathering: Option<Option<u32>>| {
            let lobby = readiness.lobby_state.known()?;
            connection.refetches();
            let welcomes = untrack(|| connection.welcomes());
            readiness.enter_if_called(&lobby, gathering.flatten() == Some(welcomes));
            lobby.starts_at.is_none().then_some(welcomes)
        });
        readiness
    }

    pub fn is_ready(self, lobby: &Lobby, me: &Entrant) -> bool {
        me.is_ready && (!lobby.is_daily || self.has_agreed.get())
    }

    /// For a press of Ready or Start.
    pub fn agree(self, code: &str, request: Request) {
        TO_BE_CALLED.put(code, Consent::for_today(self.connection));
        self.has_agreed.set(true);
        self.lobby_state.send(request);
    }

    pub fn withdraw(self) {
        TO_BE_CALLED.clear();
        self.has_agreed.set(false);
        self.lobby_state.send(Request::Ready { is_ready: false });
    }

    fn renew(self, lobby: &Lobby) {
        match TO_BE_CALLED.get(&lobby.code) {
            Some(consent) if !consent.stands(self.connection) => {
                self.withdraw();
                popup::say(t!("race.ready_lapsed"));
            }
            // Once the round is called, a player who comes back to it is asked.
            Some(_) if lobby.starts_at.is_some() => {}
            Some(_) if self.connection.is_online() && !document().hidden() => {
                self.agree_still(&lobby.code)
            }
            _ => {}
        }
    }

    fn agree_still(self, code: &str) {
        TO_BE_CALLED.put(code, Consent::for_today(self.connection));
        set_if_changed(self.has_agreed, true);
    }

    /// On a fresh deal, whoever is in the lobby at the call takes their lane.
    fn enter_if_called(self, lobby: &Lobby, was_gathering: bool) {
        let Some(me) = self.lobby_state.me(lobby).filter(|me| me.plays && me.run.is_none()) else {
            return;
        };
        let consent = match lobby.is_daily {
            true => TO_BE_CALLED.get(&lobby.code).filter(|_| !document().hidden()),
            // Its clock runs whether they come or not.
            false if lobby.is_tournament() => {
                let is_open = lobby.ends_at > Some(untrack(|| self.connection.time()));
                (is_open && !document().hidden()).then(|| Consent::for_today(self.connection))
            }
            // A rematch may be opened and called between two views of the lobby.
            false => (was_gathering || me.is_ready).then(|| Consent::for_today(self.connection)),
        };
        if let Some(consent) = consent.filter(|consent| consent.stands(self.connection))
            && lobby.starts_at.is_some()
            && self.lobby_state.take_call(lobby.round)
        {
            TO_RACE.put(&lobby.code, consent);
            navigation::go(&address::enter(&lobby.game, &lobby.code));
        }
    }
}

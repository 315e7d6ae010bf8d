//! Tells a racer who is on another screen of the race that a round is waiting for them.

use leptos::prelude::*;

use super::LobbyState;
use crate::{
    address,
    platform::navigation,
    text::t,
    ui::{self, Icon},
};

pub fn callout() -> AnyView {
    let lobby_state = LobbyState::get();
    // The lobby learns of their lane a moment after they have asked for it.
    let entered = StoredValue::new(None);
    let news = Memo::new(move |_| {
        let lobby = lobby_state.known()?;
        let path = navigation::path();
        let round = Some((lobby.code.clone(), lobby.round));
        if path.contains("/run/enter/") {
            entered.set_value(round.clone());
        }
        let is_in_lobby = path.trim_matches('/').matches('/').count() < 2;
        if is_in_lobby || *entered.read_value() == round || lobby_state.me(&lobby)?.run.is_some() {
            return None;
        }
        let is_watching = ["/wall", "/watch/"].iter().any(|part| path.contains(part));
        let line = match lobby.starts_at {
            Some(_) if is_watching => return None,
            Some(_) => t!("race.news.begun"),
            None if lobby.round > 1 => t!("race.news.round", round = lobby.round),
            None if lobby.racers.iter().any(|racer| racer.is_ready) => t!("race.news.waiting"),
            None => return None,
        };
        Some((line, address::lobby(&lobby.code)))
    });
    let view = ui::live(move || {
        ui::maybe(news.get().map(|(line, lobby)| {
            let go = ui::button_look("accent", Icon::Race, t!("race.news.go")).turns_to(lobby);
            ui::div("callout", vec![ui::span("callout-text", line), go])
        }))
    });
    view! { <div class="callouts" role="status">{view}</div> }.into_any()
}

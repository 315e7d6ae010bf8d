//! Tells a racer who is on another screen of the race that a round is waiting for them.

use gloo_timers::callback::Timeout;
use leptos::prelude::*;

use super::LobbyState;
use crate::{
    address,
    platform::navigation,
    text::t,
    ui::{self, Icon},
};

/// Time to see one's own result.
const BEFORE_THE_TABLE_MS: u32 = 3_000;

pub fn callout() -> AnyView {
    let lobby_state = LobbyState::get();
    // The lobby learns of their lane a moment after they have asked for it.
    let entered = StoredValue::new(None);
    lead_to_the_table(lobby_state);
    let news = Memo::new(move |_| {
        let lobby = lobby_state.known()?;
        let path = navigation::path();
        let round = Some((lobby.code.clone(), lobby.round));
        if path.contains("/run/enter/") {
            entered.set_value(round.clone());
        }
        let is_in_lobby = path.trim_matches('/').matches('/').count() < 2;
        if is_in_lobby
            || *entered.read_value() == round
            || lobby.is_over
            || lobby_state.me(&lobby)?.run.is_some()
        {
            return None;
        }
        let is_watching = ["/wall", "/watch/"].iter().any(|part| path.contains(part));
        let line = match lobby.starts_at {
            Some(_) if is_watching => return None,
            Some(_) => t!("race.news.begun"),
            None if lobby.is_tournament() && (lobby.round == 1 || path.ends_with("/results")) => {
                return None;
            }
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

/// When a tournament's round is scored, those who are on its result or its boards see the table.
fn lead_to_the_table(lobby_state: LobbyState) {
    Effect::new(move |before: Option<Option<(u32, Option<String>)>>| {
        let lobby = lobby_state.known().filter(|lobby| lobby.is_tournament())?;
        let path = untrack(navigation::path);
        if let Some((_, own_run)) = before.flatten().filter(|before| before.0 < lobby.scored) {
            let is_own_run = own_run.is_some_and(|run| path.ends_with(&run));
            let is_watching = ["/wall", "/watch/", "/heat/"].iter().any(|part| path.contains(part));
            let table = address::lobby(&lobby.code);
            let lead = move || {
                if untrack(navigation::path) == path && !(is_own_run && navigation::go_back()) {
                    navigation::replace(&table);
                }
            };
            if is_own_run || is_watching {
                Timeout::new(BEFORE_THE_TABLE_MS, lead).forget();
            }
        }
        // A daily that is still open goes on after the round.
        let me = lobby_state.me(&lobby).filter(|me| !lobby.is_daily || me.outcome.is_some());
        Some((lobby.scored, me.and_then(|me| me.run).map(address::run)))
    });
}

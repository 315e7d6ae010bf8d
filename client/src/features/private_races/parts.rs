//! What the stages of a race's screen share.

use leptos::prelude::*;
use parlor_shared::protocol::{Entrant, Lane, Lobby, RunId};

use super::{state::LobbyState, titles};
use crate::{
    address,
    games::{self, emblem},
    text::{self, t},
    ui::{self, Icon},
};

/// Those who have taken a lane.
pub fn lanes_of(racers: &[Entrant]) -> Vec<Lane> {
    let lane = |racer: &Entrant| Lane {
        number: racer.player.id.0 as u32,
        player: Some(racer.player.clone()),
        progress: racer.outcome.map_or(0, |outcome| outcome.progress),
        outcome: racer.outcome,
        ghost: false,
        unplaced: racer.unplaced,
    };
    racers.iter().filter(|racer| racer.run.is_some()).map(lane).collect()
}

/// The round's game and deal, and what wins it.
pub fn heading(lobby: &Lobby) -> AnyView {
    let Some(game) = games::find(&lobby.game) else { return ui::nothing() };
    let number = titles::round_number(lobby).map(|number| ui::span("caption", number));
    let words = ui::captioned(titles::deal(lobby), titles::rule(lobby));
    ui::div(
        "intro race-intro",
        vec![emblem(game), ui::div("tile-text", vec![ui::maybe(number), words])],
    )
}

/// The buttons at the foot of the screen, under a line that says what is awaited. They take no tap
/// for a moment after `turn` has changed, since it was meant for the button before.
pub fn dock(lobby_state: LobbyState, turn: bool, line: String, buttons: Vec<AnyView>) -> AnyView {
    let (class, line) = match lobby_state.refusal.get() {
        Some(code) => ("bad", text::error(code)),
        None if lobby_state.has_unsent_press() => ("caption", t!("race.unsent")),
        None => ("caption", line),
    };
    // A line that counts seconds is not read out.
    let is_steady = untrack(|| {
        lobby_state
            .lobby
            .with(|it| !matches!(it, Some(Ok(it)) if it.planned_at.or(it.ends_at).is_some()))
    });
    view! {
        <div class="dock" class:odd=turn>
            <p class=class aria-live=is_steady.then_some("polite")>{line}</p>
            {ui::div("actions", buttons)}
        </div>
    }
    .into_any()
}

pub fn open_attempt_dock(lobby_state: LobbyState, run: RunId) -> AnyView {
    let back = ui::button_look("accent", Icon::Race, t!("daily.continue"));
    let back = back.leads_to(address::in_race(&address::run(run)));
    dock(lobby_state, false, t!("race.daily.open"), vec![back])
}

/// A view of the lobby, for as long as there is one.
pub fn part(
    lobby: Memo<Option<Lobby>>,
    show: impl Fn(&Lobby) -> AnyView + Send + 'static,
) -> AnyView {
    ui::live(move || ui::maybe(lobby.get().as_ref().map(&show)))
}

pub fn code(lobby: &Lobby) -> AnyView {
    let title = if lobby.is_locked { t!("race.locked") } else { t!("race.code") };
    ui::code_card(title, lobby.code.clone(), &address::lobby(&lobby.code))
}

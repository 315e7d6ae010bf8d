//! Private races: making one, its lobby, and its results.

mod lobby;
pub mod new;
mod readiness;
mod results;
mod state;

use leptos::prelude::*;
use parlor_shared::{
    day::Day,
    game::DAILY,
    protocol::{Entrant, ErrorCode, Lane, Lobby},
};

use self::readiness::Readiness;
pub use self::state::LobbyState;
use crate::platform::site;
use crate::{
    address,
    features::dailies,
    games::{self, Game, emblem},
    net::Connection,
    text::{self, t},
    ui::{self, Icon},
};

pub fn screen() -> AnyView {
    let lobby_state = LobbyState::get();
    let lobby = Memo::new(move |_| lobby_state.known());
    let readiness = Readiness::follow(lobby);
    // The parts below update themselves, and are made again only for another stage of the race.
    let stage = Memo::new(move |_| {
        let known = |lobby: Lobby| (games::find(&lobby.game), lobby.starts_at.is_some());
        lobby_state.lobby.get().map(|reply| reply.map(known))
    });
    let content = ui::each(
        move || vec![stage_key(stage.get())],
        move |_| match stage.get() {
            None => ui::loading(),
            Some(Ok((Some(game), false))) => lobby::view(game, lobby, readiness),
            Some(Ok((Some(game), true))) => results::view(game, lobby),
            Some(Ok((None, _))) => turned_away(lobby_state, ErrorCode::RulesChanged),
            Some(Err(code)) => turned_away(lobby_state, code),
        },
    );
    ui::page(t!("race"), address::HOME.into(), content)
}

type Stage = Option<Result<(Option<Game>, bool), ErrorCode>>;

fn stage_key(stage: Stage) -> String {
    match stage {
        None => String::new(),
        Some(Ok((_, is_called))) => is_called.to_string(),
        Some(Err(code)) => <&str>::from(code).to_owned(),
    }
}

fn turned_away(lobby_state: LobbyState, code: ErrorCode) -> AnyView {
    let (title, detail) = match code {
        ErrorCode::NotFound => (t!("race.unknown"), t!("race.unknown.detail")),
        ErrorCode::Full => (t!("race.full"), t!("race.full.detail")),
        ErrorCode::Forbidden => (t!("race.unknown"), text::error(code)),
        _ => return ui::failure(code, Callback::new(move |()| lobby_state.retry())),
    };
    let own =
        ui::button_look("primary", Icon::Race, t!("race.make")).turns_to(address::RACES.into());
    ui::notice(Icon::Alert, title, detail, own)
}

/// Those who have taken a lane in the lobby's round.
pub fn lanes_of(lobby: &Lobby) -> Vec<Lane> {
    let lane = |racer: &Entrant| Lane {
        number: racer.player.id.0 as u32,
        player: Some(racer.player.clone()),
        progress: racer.outcome.map_or(0, |outcome| outcome.progress),
        outcome: racer.outcome,
        ghost: false,
        unplaced: racer.unplaced,
    };
    lobby.racers.iter().filter(|racer| racer.run.is_some()).map(lane).collect()
}

/// The game, the deal and what wins.
fn heading(game: Game, lobby: &Lobby) -> AnyView {
    let deal = match (lobby.is_daily, lobby.round) {
        (true, _) => t!("race.daily"),
        (false, 1) => t!("race.fresh"),
        (false, round) => t!("race.round", round = round),
    };
    let title = t!("game_and_mode", game = game.text("title"), mode = deal);
    let day = lobby.starts_at.map_or_else(today, site::day_at);
    let rule = game.race_rule(DAILY, Some(day));
    ui::div("intro race-intro", vec![emblem(game), ui::captioned(title, rule)])
}

/// The day whose rules the round follows.
fn today() -> Day {
    dailies::today(Connection::get())
}

/// The buttons at the foot of the screen, under a line that says what is awaited.
fn dock(lobby_state: LobbyState, line: String, buttons: Vec<AnyView>) -> AnyView {
    let (class, line) = match lobby_state.refusal.get() {
        Some(code) => ("bad", text::error(code)),
        None => ("caption", line),
    };
    view! { <div class="dock"><p class=class aria-live="polite">{line}</p> {ui::div("actions", buttons)}</div> }
        .into_any()
}

/// A view of the lobby, for as long as there is one.
fn part(lobby: Memo<Option<Lobby>>, show: impl Fn(&Lobby) -> AnyView + Send + 'static) -> AnyView {
    ui::live(move || ui::maybe(lobby.get().as_ref().map(&show)))
}

fn code(lobby: &Lobby) -> AnyView {
    ui::code_card(t!("race.code"), lobby.code.clone(), &address::lobby(&lobby.code))
}

//! Private races: making one, its lobby, and its results.

mod callout;
mod lobby;
pub mod new;
mod readiness;
mod results;
mod stakes;
mod state;
pub mod way_back;

use leptos::prelude::*;
use parlor_shared::{
    game::DAILY,
    protocol::{Entrant, ErrorCode, Lane, Lobby, RunId},
};

pub use self::{callout::callout, state::LobbyState};
use self::{readiness::Readiness, stakes::Stakes};
use crate::{
    address,
    features::{dailies, friends::Friends},
    games::{self, Game, emblem},
    net::Remote,
    text::{self, format, t},
    ui::{self, Icon},
};

pub fn screen() -> AnyView {
    let lobby_state = LobbyState::get();
    let friends = Friends::get();
    let lobby = Memo::new(move |_| Some(without_blocked_names(lobby_state.known()?, friends)));
    let dailies = Remote::new(dailies::api::dailies);
    let stakes = Memo::new(move |_| {
        lobby.read().as_ref().map_or(Stakes::None, |lobby| Stakes::of(lobby, dailies.value()))
    });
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
            Some(Ok((Some(game), false))) => lobby::view(game, lobby, stakes, readiness),
            Some(Ok((Some(game), true))) => results::view(game, lobby, stakes),
            Some(Ok((None, _))) => turned_away(lobby_state, ErrorCode::RulesChanged),
            Some(Err(code)) => turned_away(lobby_state, code),
        },
    );
    ui::page(t!("race"), address::HOME.into(), content)
}

fn without_blocked_names(mut lobby: Lobby, friends: Friends) -> Lobby {
    let blocked = friends.known().blocked;
    for Entrant { player, .. } in lobby.racers.iter_mut().chain(&mut lobby.last_round) {
        if blocked.iter().any(|other| other.id == player.id) {
            player.name = t!("person.unnamed", id = player.id);
        }
    }
    lobby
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

/// The game, the deal and what wins.
fn heading(game: Game, lobby: &Lobby) -> AnyView {
    let deal = match (lobby.is_daily, lobby.round) {
        (true, _) => t!("kind.daily", day = format::day(lobby.day)),
        (false, 1) => t!("race.fresh"),
        (false, round) => t!("race.round", round = round),
    };
    let title = t!("game_and_mode", game = game.text("title"), mode = deal);
    let rule = game.race_rule(DAILY, Some(lobby.day));
    ui::div("intro race-intro", vec![emblem(game), ui::captioned(title, rule)])
}

/// The buttons at the foot of the screen, under a line that says what is awaited. They take no tap
/// for a moment after `turn` has changed, since it was meant for the button before.
fn dock(lobby_state: LobbyState, turn: bool, line: String, buttons: Vec<AnyView>) -> AnyView {
    let (class, line) = match lobby_state.refusal.get() {
        Some(code) => ("bad", text::error(code)),
        None if lobby_state.has_unsent_press() => ("caption", t!("race.unsent")),
        None => ("caption", line),
    };
    view! {
        <div class="dock" class:odd=turn>
            <p class=class aria-live="polite">{line}</p>
            {ui::div("actions", buttons)}
        </div>
    }
    .into_any()
}

fn open_attempt_dock(lobby_state: LobbyState, run: RunId) -> AnyView {
    let back = ui::button_look("accent", Icon::Race, t!("daily.continue"));
    let back = back.leads_to(address::in_race(&address::run(run)));
    dock(lobby_state, false, t!("race.daily.open"), vec![back])
}

/// A view of the lobby, for as long as there is one.
fn part(lobby: Memo<Option<Lobby>>, show: impl Fn(&Lobby) -> AnyView + Send + 'static) -> AnyView {
    ui::live(move || ui::maybe(lobby.get().as_ref().map(&show)))
}

fn code(lobby: &Lobby) -> AnyView {
    ui::code_card(t!("race.code"), lobby.code.clone(), &address::lobby(&lobby.code))
}

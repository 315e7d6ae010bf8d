//! The screen of the race that the player is in, in whichever stage it is.

use leptos::prelude::*;
use parlor_shared::protocol::{ErrorCode, Lobby};

use super::{
    called, door, final_results, readiness::Readiness, stakes::Stakes, state::LobbyState, titles,
    waiting,
};
use crate::{
    address,
    features::{dailies, friends::Friends},
    games::{self, Game},
    net::Remote,
    text::{self, t},
    ui::{self, Icon},
};

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Joining,
    TurnedAway(ErrorCode),
    Waiting(Game),
    Called(Game),
    Over,
}

impl Stage {
    fn of(lobby_state: LobbyState) -> Self {
        match &*lobby_state.lobby.read() {
            None => Self::Joining,
            Some(Err(code)) => Self::TurnedAway(*code),
            Some(Ok(lobby)) if lobby.is_over => Self::Over,
            Some(Ok(lobby)) => match (games::find(&lobby.game), lobby.starts_at) {
                (None, _) => Self::TurnedAway(ErrorCode::RulesChanged),
                (Some(game), None) => Self::Waiting(game),
                (Some(game), Some(_)) => Self::Called(game),
            },
        }
    }

    /// The parts of a stage update themselves, and are made again only under another key.
    fn key(self) -> String {
        match self {
            Self::Joining => String::new(),
            Self::TurnedAway(code) => <&str>::from(code).to_owned(),
            Self::Waiting(game) => format!("waiting {}", game.name()),
            Self::Called(game) => format!("called {}", game.name()),
            Self::Over => "over".to_owned(),
        }
    }
}

pub fn lobby() -> AnyView {
    let lobby = follow();
    let is_daily = Memo::new(move |_| lobby.read().as_ref().is_some_and(|lobby| lobby.is_daily));
    let dailies = Remote::new(move || {
        let is_needed = is_daily.get();
        async move { if is_needed { dailies::api::dailies().await.map(Some) } else { Ok(None) } }
    });
    let stakes = Memo::new(move |_| {
        lobby
            .read()
            .as_ref()
            .map_or(Stakes::None, |lobby| Stakes::of(lobby, dailies.value().flatten()))
    });
    let readiness = Readiness::follow(lobby);
    page(address::HOME.into(), lobby, move |stage| match stage {
        Stage::Waiting(game) => waiting::view(game, lobby, stakes, readiness),
        Stage::Called(_) => called::view(lobby, stakes),
        _ => final_results::view(lobby),
    })
}

/// All results so far, also while the race goes on.
pub fn results() -> AnyView {
    let lobby = follow();
    page(address::in_race(address::HOME), lobby, move |_| final_results::view(lobby))
}

fn follow() -> Memo<Option<Lobby>> {
    let lobby_state = LobbyState::get();
    let friends = Friends::get();
    Memo::new(move |_| {
        let mut lobby = lobby_state.known()?;
        let racers = lobby.racers.iter_mut().chain(&mut lobby.last_round).map(|it| &mut it.player);
        friends.hide_blocked_names(racers.chain(lobby.table.iter_mut().map(|it| &mut it.player)));
        Some(lobby)
    })
}

fn page(
    parent: String,
    lobby: Memo<Option<Lobby>>,
    show: impl Fn(Stage) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let lobby_state = LobbyState::get();
    let stage = Memo::new(move |_| Stage::of(lobby_state));
    let content = ui::each(
        move || vec![stage.get().key()],
        move |_| match stage.get() {
            Stage::Joining => ui::loading(),
            Stage::TurnedAway(code) => turned_away(lobby_state, code),
            stage => show(stage),
        },
    );
    let title = Memo::new(move |_| match (stage.get(), &*lobby.read()) {
        (_, Some(lobby)) => titles::race(lobby),
        (Stage::TurnedAway(ErrorCode::BadName), _) => t!("tournament"),
        _ => t!("race"),
    });
    Effect::new(move || title.with(|title| untrack(|| ui::set_title(title))));
    view! {
        <main class="page race">
            <header class="page-bar">{ui::back_button(parent)} <h1 dir="auto">{title}</h1></header>
            {content}
        </main>
    }
    .into_any()
}

fn turned_away(lobby_state: LobbyState, code: ErrorCode) -> AnyView {
    let (title, detail) = match code {
        ErrorCode::BadName => return door::view(lobby_state),
        ErrorCode::Locked => {
            let retry = ui::button_look("", Icon::Restart, t!("retry"))
                .on_press(move || lobby_state.retry());
            return ui::notice(Icon::Lock, t!("race.locked"), t!("race.locked.detail"), retry);
        }
        ErrorCode::NotFound => (t!("race.unknown"), t!("race.unknown.detail")),
        ErrorCode::Full => (t!("race.full"), t!("race.full.detail")),
        ErrorCode::Forbidden => (t!("race.unknown"), text::error(code)),
        _ => return ui::failure(code, Callback::new(move |()| lobby_state.retry())),
    };
    let own =
        ui::button_look("primary", Icon::Race, t!("race.make")).turns_to(address::RACES.into());
    ui::notice(Icon::Alert, title, detail, own)
}

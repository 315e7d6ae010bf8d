//! A lobby before its round is called.

use leptos::prelude::*;
use parlor_shared::{
    game::DAILY,
    protocol::{Entrant, Friend, Lobby, PlayerId, Request},
};

use super::{
    code, dock, heading, open_attempt_dock, part, readiness::Readiness, results, stakes::Stakes,
    state::LobbyState,
};
use crate::{
    address,
    features::{
        friends::{self, Friends},
        play,
    },
    games::Game,
    text::t,
    ui::{self, Icon, popup},
};

pub fn view(
    game: Game,
    lobby: Memo<Option<Lobby>>,
    stakes: Memo<Stakes>,
    readiness: Readiness,
) -> AnyView {
    let lobby_state = LobbyState::get();
    let earlier = Memo::new(move |_| lobby.get().map(|it| it.last_round).unwrap_or_default());
    let has_earlier = Memo::new(move |_| !earlier.read().is_empty());
    let last_round = ui::live(move || {
        let places =
            || ui::section(t!("race.last_round"), ui::nothing(), results::places(game, earlier));
        ui::maybe(has_earlier.get().then(places))
    });
    vec![
        part(lobby, move |lobby| heading(game, lobby)),
        part(lobby, code),
        part(lobby, move |lobby| lesson(lobby_state, game, lobby)),
        part(lobby, move |lobby| racers(lobby_state, lobby)),
        last_round,
        part(lobby, move |lobby| controls(lobby_state, readiness, stakes.get(), lobby)),
    ]
    .into_any()
}

/// A newcomer can practise without leaving the race.
fn lesson(lobby_state: LobbyState, game: Game, lobby: &Lobby) -> AnyView {
    let is_new =
        !play::knows_race(game, lobby.day) && lobby_state.me(lobby).is_some_and(|me| !me.is_ready);
    let practise = is_new.then(|| {
        let practice = address::start(game.name(), &game.tutorial_mode(DAILY, lobby.day));
        ui::button_look("small", Icon::Hint, t!("lesson.practise"))
            .leads_to(address::in_race(&practice))
    });
    ui::div(
        "stacked",
        vec![ui::paragraph("note", game.lesson(DAILY, Some(lobby.day))), ui::maybe(practise)],
    )
}

fn racers(lobby_state: LobbyState, lobby: &Lobby) -> AnyView {
    let chip = |racer: &Entrant| {
        let is_host = lobby.host == Some(racer.player.id);
        let status = match (racer.is_ready, is_host) {
            (true, true) => t!("race.host_ready"),
            (true, false) => t!("race.ready"),
            (false, true) => t!("race.host"),
            (false, false) => t!("race.not_ready"),
        };
        let class = if racer.is_ready { "row entrant ready" } else { "row entrant" };
        ui::div(
            class,
            vec![friends::person_button(&racer.player, Some(ui::span("caption", status)), None)],
        )
    };
    // The player comes first, so that they find themselves among a hundred.
    let me = lobby_state.me(lobby);
    let others = lobby.racers.iter().filter(|&racer| racer.is_present && Some(racer) != me);
    let chips: Vec<_> = me.into_iter().chain(others).map(chip).collect();
    let race = lobby.code.clone();
    let invite = ui::button_look("small", Icon::Plus, t!("race.invite")).on_press(move || {
        let race = race.clone();
        popup::open(t!("race.invite"), move || invitations(race.clone()));
    });
    ui::section(t!("race.racers", count = chips.len()), invite, vec![ui::div("entrants", chips)])
}

fn controls(
    lobby_state: LobbyState,
    readiness: Readiness,
    stakes: Stakes,
    lobby: &Lobby,
) -> AnyView {
    if let Stakes::OpenAttempt(run) = stakes {
        return open_attempt_dock(lobby_state, run);
    }
    let Some(me) = lobby_state.me(lobby) else { return ui::nothing() };
    let present = || lobby.racers.iter().filter(|racer| racer.is_present);
    let total = present().count();
    let ready = present().filter(|racer| racer.is_ready).count();
    let is_ready = readiness.is_ready(lobby, me);
    let agree = |request: Request| {
        let code = lobby.code.clone();
        move || readiness.agree(&code, request.clone())
    };
    let toggle = if is_ready {
        ui::button_look("", Icon::Undo, t!("race.cancel_ready"))
            .on_press(move || readiness.withdraw())
    } else {
        ui::button_look("primary", Icon::Check, t!("race.im_ready"))
            .on_press(agree(Request::Ready { is_ready: true }))
    };
    let may_start = lobby.host == Some(me.player.id) || (lobby.is_overdue && is_ready);
    let start = may_start.then(|| {
        ui::button_look("accent", Icon::Race, t!("race.start")).on_press(agree(Request::StartRace))
    });
    let line = match present().find(|racer| !racer.is_ready) {
        _ if stakes == Stakes::RankedAttempt && !is_ready => t!("race.daily.stakes"),
        _ if stakes == Stakes::Practice && !is_ready => t!("race.daily.practice"),
        _ if total < 2 => t!("race.alone"),
        None if is_ready => t!("race.dropout"),
        _ if lobby.is_overdue && is_ready => t!("race.overdue"),
        Some(last) if is_ready && ready + 1 == total => t!("race.awaited", name = last.player.name),
        _ => t!("race.readiness", ready = ready, total = total),
    };
    dock(lobby_state, is_ready, line, vec![toggle, ui::maybe(start)])
}

fn invitations(race: String) -> AnyView {
    let friends = Friends::get();
    let lobby_state = LobbyState::get();
    let invited = RwSignal::new(Vec::<PlayerId>::new());
    let row = move |Friend { player, is_online, .. }: Friend| {
        let is_here = lobby_state.known().is_some_and(|lobby| {
            lobby.racers.iter().any(|racer| racer.is_present && racer.player.id == player.id)
        });
        let race = race.clone();
        let id = player.id;
        let action = if is_here {
            ui::span("tag", t!("race.here"))
        } else if invited.read().contains(&id) {
            ui::span("tag", t!("race.invited"))
        } else {
            ui::button_look("accent round", Icon::Plus, t!("friends.invite", name = player.name))
                .calls(&format!("invite {id}"), move || {
                    let race = race.clone();
                    async move {
                        friends::api::invite(&race, id).await?;
                        invited.try_update(|all| all.push(id));
                        Ok(())
                    }
                })
        };
        let status = if is_online {
            ui::span("caption live", t!("friends.online"))
        } else {
            ui::span("caption", t!("friends.offline"))
        };
        ui::div("row friend", vec![friends::person_button(&player, Some(status), None), action])
    };
    ui::live(move || match friends.in_order() {
        friends if friends.is_empty() => ui::paragraph("", t!("race.no_friends")),
        friends => ui::div("rows", friends.into_iter().map(&row).collect()),
    })
}

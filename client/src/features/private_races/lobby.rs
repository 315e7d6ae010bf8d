//! A lobby before its round is called.

use leptos::prelude::*;
use parlor_shared::{
    game::DAILY,
    protocol::{Entrant, Friend, Lobby, PlayerId, Request},
};

use super::{code, dock, heading, part, readiness::Readiness, results, state::LobbyState, today};
use crate::{
    features::friends::{self, Friends},
    games::Game,
    text::t,
    ui::{self, Icon, popup},
};

pub fn view(game: Game, lobby: Memo<Option<Lobby>>, readiness: Readiness) -> AnyView {
    let lobby_state = LobbyState::get();
    let earlier = Memo::new(move |_| lobby_state.earlier.get());
    let last_round = ui::live(move || {
        let places =
            || ui::section(t!("race.last_round"), ui::nothing(), results::places(game, earlier));
        ui::maybe(earlier.read().is_some().then(places))
    });
    vec![
        part(lobby, move |lobby| heading(game, lobby)),
        part(lobby, code),
        part(lobby, move |lobby| racers(lobby_state, lobby)),
        last_round,
        ui::paragraph("note", game.lesson(DAILY, Some(today()))),
        part(lobby, move |lobby| controls(lobby_state, readiness, lobby)),
    ]
    .into_any()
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

fn controls(lobby_state: LobbyState, readiness: Readiness, lobby: &Lobby) -> AnyView {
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
    let others_agree = !lobby.is_daily || present().all(|racer| racer.is_ready || racer == me);
    let start = (lobby.host == Some(me.player.id) && others_agree).then(|| {
        ui::button_look("accent", Icon::Race, t!("race.start")).on_press(agree(Request::StartRace))
    });
    let line = match present().find(|racer| !racer.is_ready) {
        _ if lobby.is_daily && !is_ready => t!("race.daily.stakes"),
        _ if total < 2 => t!("race.alone"),
        Some(last) if is_ready && ready + 1 == total => t!("race.awaited", name = last.player.name),
        _ => t!("race.readiness", ready = ready, total = total),
    };
    dock(lobby_state, line, vec![toggle, ui::maybe(start)])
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

//! A lobby before its round is called.

use std::sync::Arc;

use leptos::prelude::*;
use parlor_shared::protocol::{Entrant, Friend, Lobby, Pacing, PlayerId, Request};

use super::{
    api::Change,
    called, door, hosting,
    parts::{code, dock, heading, open_attempt_dock, part},
    readiness::Readiness,
    stakes::Stakes,
    state::LobbyState,
    table, titles,
};
use crate::{
    address,
    features::{
        friends::{self, Friends},
        play,
    },
    games::Game,
    text::{format, t},
    ui::{self, Icon, popup},
};

pub fn view(
    game: Game,
    lobby: Memo<Option<Lobby>>,
    stakes: Memo<Stakes>,
    readiness: Readiness,
) -> AnyView {
    let lobby_state = LobbyState::get();
    let has_table = |lobby: &Lobby| lobby.scored > u32::from(!lobby.is_tournament());
    let earlier = Memo::new(move |_| {
        lobby.get().filter(|it| !it.is_tournament()).map(|it| it.last_round).unwrap_or_default()
    });
    let has_earlier = Memo::new(move |_| !earlier.read().is_empty());
    let last_round = ui::live(move || {
        let places = || ui::section(t!("race.last_round"), ui::nothing(), called::places(earlier));
        ui::maybe(has_earlier.get().then(places))
    });
    // Between the rounds of a tournament, the news is the table.
    let is_break = |lobby: &Lobby| lobby.is_tournament() && lobby.scored > 0;
    let when = move |wanted: bool, show: fn(&Lobby) -> AnyView| {
        part(lobby, move |lobby| ui::maybe((is_break(lobby) == wanted).then(|| show(lobby))))
    };
    vec![
        when(true, table::standing),
        when(true, table::leaders),
        part(lobby, heading),
        when(false, code),
        part(lobby, hosting::tools),
        part(lobby, move |lobby| lesson(lobby_state, game, lobby)),
        part(lobby, move |lobby| racers(lobby_state, lobby)),
        last_round,
        part(lobby, move |it| {
            ui::maybe((has_table(it) && !is_break(it)).then(|| table::leaders(it)))
        }),
        when(true, code),
        part(lobby, move |lobby| controls(lobby_state, readiness, stakes.get(), lobby)),
    ]
    .into_any()
}

/// A newcomer can practise without leaving the race.
fn lesson(lobby_state: LobbyState, game: Game, lobby: &Lobby) -> AnyView {
    let is_new = !play::knows(game, &lobby.mode, lobby.day)
        && lobby_state.me(lobby).is_some_and(|me| me.plays && !me.is_ready)
        && (lobby.planned_at.is_none() || lobby.round == 1);
    let practise = is_new.then(|| {
        let practice = address::start(game.name(), &game.tutorial_mode(&lobby.mode, lobby.day));
        ui::button_look("small", Icon::Hint, t!("lesson.practise"))
            .leads_to(address::in_race(&practice))
    });
    ui::div(
        "stacked",
        vec![ui::paragraph("note", game.lesson(&lobby.mode, Some(lobby.day))), ui::maybe(practise)],
    )
}

fn racers(lobby_state: LobbyState, lobby: &Lobby) -> AnyView {
    let chip = |racer: &Entrant| {
        let is_host = lobby.host == Some(racer.player.id);
        let status = match (racer.is_ready, is_host) {
            _ if !racer.plays => t!("race.host_only"),
            (false, false) if lobby.pacing != Pacing::Ready => t!("race.here"),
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
    let rename = me.filter(|me| me.plays && lobby.is_tournament() && lobby.round == 1).map(|me| {
        let code = lobby.code.clone();
        let name = me.player.name.clone();
        ui::button_look("small", Icon::Pencil, t!("race.rename_own"))
            .on_press(move || door::rename(code.clone(), name.clone(), Change::OwnName))
    });
    let title = t!("race.racers", count = lobby.counts.present);
    ui::section(title, invite, vec![ui::div("entrants", chips), ui::maybe(rename)])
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
    let present = || lobby.racers.iter().filter(|racer| racer.is_present && racer.plays);
    let total = lobby.counts.present;
    let ready = lobby.counts.ready;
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
    // Where a round starts by the clock, a Ready matters only as consent to the daily.
    let toggle = (me.plays && (lobby.planned_at.is_none() || lobby.is_daily)).then_some(toggle);
    let is_host = lobby.host == Some(me.player.id) || hosting::is_host(lobby);
    let may_start = is_host || (lobby.is_overdue && is_ready);
    let start = may_start.then(|| {
        let start = Arc::new(agree(Request::StartRace));
        let doubt = doubt_about_starting(lobby);
        ui::button_look("accent", Icon::Race, t!("race.start")).on_press(move || match &doubt {
            Some(doubt) => {
                popup::confirm(
                    t!("race.start.question"),
                    doubt.clone(),
                    t!("race.start"),
                    start.clone(),
                );
            }
            None => start(),
        })
    });
    let when = lobby.planned_at.map(titles::starts_when);
    let stake = match stakes {
        _ if is_ready || !me.plays => None,
        Stakes::RankedAttempt => Some(t!("race.daily.stakes")),
        Stakes::Practice => Some(t!("race.daily.practice")),
        _ => None,
    };
    let line = match present().find(|racer| !racer.is_ready) {
        _ if when.is_some() || stake.is_some() => {
            Vec::from_iter(stake.into_iter().chain(when)).join(" ")
        }
        _ if lobby.is_overdue && is_ready && !is_host => t!("race.overdue"),
        _ if lobby.pacing != Pacing::Ready && is_host => {
            t!("race.your_call", ready = ready, total = total)
        }
        _ if lobby.pacing != Pacing::Ready && lobby.host.is_none() => t!("race.host_away"),
        _ if lobby.pacing != Pacing::Ready => t!("race.hosts_call"),
        _ if total < 2 => t!("race.alone"),
        None if is_ready && ready == total => t!("race.dropout"),
        Some(last) if is_ready && ready + 1 == total => t!("race.awaited", name = last.player.name),
        _ => t!("race.readiness", ready = ready, total = total),
    };
    dock(lobby_state, is_ready, line, vec![ui::maybe(toggle), ui::maybe(start)])
}

fn doubt_about_starting(lobby: &Lobby) -> Option<String> {
    match lobby.planned_at.filter(|_| lobby.round == 1) {
        _ if lobby.counts.present == 0 => Some(t!("race.start.empty")),
        Some(at) => Some(t!("race.start.early", time = format::moment(at))),
        None => None,
    }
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

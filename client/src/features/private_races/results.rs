//! A lobby once its round is called: who is racing, and the places of those who are done.

use leptos::prelude::*;
use parlor_shared::protocol::{Entrant, Lane, Lobby, Request};

use super::{code, dock, heading, lanes_of, part, state::LobbyState};
use crate::{
    address,
    features::{
        dailies::{Consent, TO_RACE},
        friends, heats,
    },
    games::Game,
    net::Connection,
    platform::navigation,
    text::{format, t},
    ui::{self, Icon},
};

pub fn view(game: Game, lobby: Memo<Option<Lobby>>) -> AnyView {
    let lobby_state = LobbyState::get();
    let mut parts = vec![part(lobby, move |lobby| heading(game, lobby))];
    parts.extend(places(game, lobby));
    parts.push(part(lobby, |lobby| {
        let racing =
            lobby.racers.iter().filter(|racer| racer.run.is_some() && racer.outcome.is_none());
        group(t!("race.racing"), racing.map(|racer| row(racer, None)).collect())
    }));
    parts.push(part(lobby, code));
    parts.push(part(lobby, move |lobby| controls(lobby_state, lobby)));
    parts.into_any()
}

/// The podium, everyone's place on request, and apart from them those who take none.
pub fn places(game: Game, lobby: Memo<Option<Lobby>>) -> Vec<AnyView> {
    let placed = Memo::new(move |_| {
        let mut lanes = lobby.read().as_ref().map(lanes_of).unwrap_or_default();
        lanes.retain(|lane| lane.outcome.is_some() && !lane.unplaced);
        lanes
    });
    let is_listed = RwSignal::new(false);
    let has_places = Memo::new(move |_| !placed.read().is_empty());
    let podium = ui::live(move || ui::maybe(has_places.get().then(|| heats::podium(placed, game))));
    let everyone = part(lobby, move |lobby| {
        let lanes = placed.read();
        if !is_listed.get() {
            let open = ui::button_look("small", Icon::Trophy, t!("race.all", count = lanes.len()));
            return ui::maybe(
                (lanes.len() > 1).then(|| open.on_press(move || is_listed.set(true))),
            );
        }
        let placed_row = |(ahead, lane): (usize, &Lane)| {
            let racer =
                lobby.racers.iter().find(|racer| Some(&racer.player) == lane.player.as_ref())?;
            Some(row(racer, Some(ahead + 1)))
        };
        ui::div(
            "rows",
            heats::ranked(&lanes).into_iter().enumerate().filter_map(placed_row).collect(),
        )
    });
    let unplaced = part(lobby, |lobby| {
        let apart = lobby.racers.iter().filter(|racer| racer.unplaced && racer.outcome.is_some());
        group(t!("race.unplaced"), apart.map(|racer| row(racer, None)).collect())
    });
    vec![podium, everyone, unplaced]
}

fn group(title: String, rows: Vec<AnyView>) -> AnyView {
    ui::maybe(
        (!rows.is_empty()).then(|| ui::section(title, ui::nothing(), vec![ui::div("rows", rows)])),
    )
}

fn row(racer: &Entrant, place: Option<usize>) -> AnyView {
    let figure = racer.outcome.map(|outcome| ui::span("figure", format::outcome(&outcome)));
    let person = friends::person_button(&racer.player, None, racer.outcome.and(racer.run));
    let rank = place.map(|place| ui::span("rank", place.to_string()));
    ui::div("row", vec![ui::maybe(rank), person, ui::maybe(figure)])
}

fn controls(lobby_state: LobbyState, lobby: &Lobby) -> AnyView {
    let Some(me) = lobby_state.me(lobby) else { return ui::nothing() };
    let racing = lobby.racers.iter().filter(|r| r.run.is_some() && r.outcome.is_none()).count();
    let is_over = racing == 0 && lobby.racers.iter().any(|racer| racer.outcome.is_some());
    let round = lobby.round;
    let rematch = |class| {
        ui::button_look(class, Icon::Restart, t!("race.rematch"))
            .on_press(move || lobby_state.send(Request::Rematch { round }))
    };
    let watch = |class, wall: &str| {
        ui::button_look(class, Icon::Eye, t!("watch")).leads_to(address::in_race(wall))
    };
    let (line, buttons) = match (me.run, me.outcome) {
        (None, _) => {
            let connection = Connection::get();
            let code = lobby.code.clone();
            let lane = address::enter(&lobby.game, &code);
            let join =
                ui::button_look("accent", Icon::Race, t!("race.join_late")).on_press(move || {
                    TO_RACE.put(&code, Consent::for_today(connection));
                    navigation::go(&lane);
                });
            let other = if is_over { rematch("") } else { watch("", address::WALL) };
            (
                if lobby.is_daily { t!("race.late.daily") } else { t!("race.late") },
                vec![other, join],
            )
        }
        (Some(run), None) => {
            let back = ui::button_look("accent", Icon::Race, t!("daily.continue"));
            (t!("daily.running"), vec![back.leads_to(address::in_race(&address::run(run)))])
        }
        (Some(_), Some(_)) if is_over => (t!("race.over"), vec![rematch("accent")]),
        (Some(run), Some(_)) => (
            t!("race.waiting", count = racing),
            vec![rematch(""), watch("primary", &address::heat(run))],
        ),
    };
    dock(lobby_state, line, buttons)
}

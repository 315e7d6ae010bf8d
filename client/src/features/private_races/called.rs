//! A lobby once its round is called: who is racing, and the places of those who are done.

use leptos::prelude::*;
use parlor_shared::protocol::{Counts, Entrant, Lane, Lobby, Request};

use super::{
    hosting,
    parts::{code, dock, heading, lanes_of, open_attempt_dock, part},
    stakes::Stakes,
    state::LobbyState,
    table, titles,
};
use crate::{
    address,
    features::{
        dailies::{Consent, TO_RACE},
        friends, heats,
    },
    games,
    net::Connection,
    platform::navigation,
    text::{format, t},
    ui::{self, Icon},
};

pub fn view(lobby: Memo<Option<Lobby>>, stakes: Memo<Stakes>) -> AnyView {
    let lobby_state = LobbyState::get();
    // A crowd's lobby lists too few to tell places by.
    let racers = Memo::new(move |_| {
        lobby.get().filter(is_listed_whole).map(|it| it.racers).unwrap_or_default()
    });
    let mut parts = vec![part(lobby, heading), part(lobby, hosting::tools), part(lobby, crowd)];
    parts.extend(places(racers));
    parts.push(part(lobby, code));
    parts.push(part(lobby, move |lobby| controls(lobby_state, stakes.get(), lobby)));
    parts.into_any()
}

fn is_listed_whole(lobby: &Lobby) -> bool {
    lobby.racers.iter().filter(|it| it.run.is_some()).count() as u32
        == lobby.counts.racing + lobby.counts.finished
}

fn crowd(lobby: &Lobby) -> AnyView {
    let Counts { racing, finished, .. } = lobby.counts;
    let own = LobbyState::get().me(lobby).filter(|me| me.outcome.is_some()).map(|me| row(me, None));
    let line = ui::paragraph(
        "note",
        t!("race.finished_of", finished = finished, total = racing + finished),
    );
    ui::maybe((!is_listed_whole(lobby)).then(|| ui::div("stacked", vec![line, ui::maybe(own)])))
}

fn is_racing(racer: &Entrant) -> bool {
    racer.run.is_some() && racer.outcome.is_none()
}

/// The places, and apart from them those who take none and those who still race. There is no podium
/// until all are in, since any of those may yet win.
pub fn places(racers: Memo<Vec<Entrant>>) -> Vec<AnyView> {
    let game = untrack(|| games::find(&LobbyState::get().known()?.game));
    let placed = Memo::new(move |_| {
        let mut lanes = lanes_of(&racers.read());
        lanes.retain(|lane| lane.outcome.is_some() && !lane.unplaced);
        lanes
    });
    let is_listed = RwSignal::new(false);
    let has_podium = Memo::new(move |_| {
        let is_decided = !racers.read().iter().any(|racer| is_racing(racer) && !racer.unplaced);
        is_decided && !is_listed.get() && !placed.read().is_empty()
    });
    let podium = ui::live(move || {
        ui::maybe(game.filter(|_| has_podium.get()).map(|game| heats::podium(placed, game)))
    });
    let list = ui::live(move || {
        let lanes = placed.read();
        if has_podium.get() {
            let open = ui::button_look("small", Icon::Play, t!("race.all", count = lanes.len()));
            return open.on_press(move || is_listed.set(true));
        }
        let racers = racers.read();
        let placed_row = |(ahead, lane): (usize, &Lane)| {
            let racer = racers.iter().find(|racer| Some(&racer.player) == lane.player.as_ref())?;
            Some(row(racer, Some(ahead + 1)))
        };
        let rows: Vec<_> =
            heats::ranked(&lanes).into_iter().enumerate().filter_map(placed_row).collect();
        ui::maybe((!rows.is_empty()).then(|| ui::div("rows", rows)))
    });
    let apart = move |key: &'static str, is_in: fn(&Entrant) -> bool| {
        ui::live(move || {
            group(
                t!(key),
                racers.read().iter().filter(|it| is_in(it)).map(|it| row(it, None)).collect(),
            )
        })
    };
    let unplaced = apart("race.unplaced", |racer| racer.unplaced && racer.outcome.is_some());
    vec![podium, list, apart("race.racing", is_racing), unplaced]
}

fn group(title: String, rows: Vec<AnyView>) -> AnyView {
    ui::maybe(
        (!rows.is_empty()).then(|| ui::section(title, ui::nothing(), vec![ui::div("rows", rows)])),
    )
}

fn row(racer: &Entrant, place: Option<usize>) -> AnyView {
    let figure = racer.outcome.map(|outcome| ui::span("figure", format::outcome(&outcome)));
    let person = friends::person_button(&racer.player, None, racer.outcome.and(racer.run));
    let rank = place.map(|place| table::rank(Some(place as u32)));
    let replay = racer.outcome.and(racer.run).map(|run| {
        let look =
            ui::button_look("round", Icon::Play, t!("replay.title", name = racer.player.name));
        look.leads_to(address::in_race(&address::replay(run)))
    });
    ui::div("row", vec![ui::maybe(rank), person, ui::maybe(figure), ui::maybe(replay)])
}

fn controls(lobby_state: LobbyState, stakes: Stakes, lobby: &Lobby) -> AnyView {
    let Some(me) = lobby_state.me(lobby) else { return ui::nothing() };
    if let (Stakes::OpenAttempt(run), None) = (stakes, me.run) {
        return open_attempt_dock(lobby_state, run);
    }
    let connection = Connection::get();
    let left_ms = lobby.ends_at.map(|end| connection.time_until(end).min(lobby.limit_ms));
    if left_ms == Some(0) {
        return dock(lobby_state, true, t!("race.scoring"), Vec::new());
    }
    let racing = lobby.counts.racing;
    let is_over = racing == 0 && lobby.counts.finished > 0;
    let round = lobby.round;
    // A tournament opens its own rounds, and there a host may end one.
    let rematch = |class| {
        if lobby.is_tournament() {
            return ui::maybe(hosting::is_host(lobby).then(|| hosting::end_round_button(lobby)));
        }
        ui::button_look(class, Icon::Restart, t!("race.rematch"))
            .on_press(move || lobby_state.send(Request::Rematch { round }))
    };
    let watch = |class, wall: &str| {
        ui::button_look(class, Icon::Eye, t!("watch")).leads_to(address::in_race(wall))
    };
    let (line, buttons) = match (me.run, me.outcome) {
        (None, _) if !me.plays => {
            let finished = lobby.counts.finished;
            let line = t!("race.finished_of", finished = finished, total = racing + finished);
            (line, vec![watch("", address::WALL), rematch("")])
        }
        (None, _) => {
            let code = lobby.code.clone();
            let lane = address::enter(&lobby.game, &code);
            let join =
                ui::button_look("accent", Icon::Race, t!("race.join_late")).on_press(move || {
                    TO_RACE.put(&code, Consent::for_today(connection));
                    navigation::go(&lane);
                });
            let other = if is_over { rematch("") } else { watch("", address::WALL) };
            let line = match stakes {
                Stakes::RankedAttempt => t!("race.late.daily"),
                Stakes::Practice => t!("race.daily.practice"),
                _ if lobby.is_tournament() => t!("race.late.shared"),
                _ => t!("race.late"),
            };
            (line, vec![other, join])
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
    if let Some(start) = lobby.starts_at.filter(|&at| !me.plays && connection.time_until(at) > 0) {
        return dock(lobby_state, is_over, titles::starts_when(start), buttons);
    }
    let left = left_ms.map(|ms| t!("race.time_left", time = format::time_left(ms)));
    dock(lobby_state, is_over, Vec::from_iter([line].into_iter().chain(left)).join(" "), buttons)
}

//! Many boards at once: those of the friends who are playing, or of a heat.

use leptos::prelude::*;
use parlor_shared::protocol::{
    ErrorCode, Event, Lane, MAX_WATCHED_PLAYERS, Player, Request, RunId, RunKind, ServerMessage,
};

use super::{feed::Feed, give_up_button, tile::tile};
use crate::{
    address,
    board::BoardModel,
    features::{
        friends::Friends,
        play,
        private_races::{self, LobbyState},
    },
    games::{self, Game},
    net::{Connection, SocketUpdate, Subject, Topic},
    platform::{
        browser,
        navigation::{self, parameter},
    },
    text::t,
    ui::{self, Icon, not_found},
};

const RETRY_MS: u32 = 5_000;

/// Who belongs on the wall. `None` until that is known.
type Seats = Memo<Option<Result<Vec<Lane>, ErrorCode>>>;

pub fn friends() -> AnyView {
    let friends = Friends::get();
    // A friend who has finished keeps their tile, which shows the result.
    let seen = StoredValue::new(Vec::new());
    let seats = Memo::new(move |_| {
        Some(friends.list.get()?.map(|list| {
            let mut seen = seen.write_value();
            let mut shown = list.friends;
            shown.retain(|it| {
                it.playing.is_some() || (it.can_watch && seen.contains(&it.player.id))
            });
            *seen = shown.iter().map(|friend| friend.player.id).collect();
            shown.into_iter().map(|friend| seat(friend.player)).collect()
        }))
    });
    let retry = Callback::new(move |()| friends.ask());
    wall(t!("wall.friends"), address::FRIENDS.into(), seats, Signal::stored(None), retry)
}

/// The round of a private race, for someone who has no lane in it.
pub fn lobby() -> AnyView {
    let lobby_state = LobbyState::get();
    let seats = Memo::new(move |_| {
        Some(lobby_state.lobby.get()?.map(|lobby| private_races::lanes_of(&lobby.racers)))
    });
    let game = Signal::derive(move || games::find(&lobby_state.known()?.game));
    let retry = Callback::new(move |()| lobby_state.retry());
    wall(t!("wall.heat"), address::in_race(address::HOME), seats, game, retry)
}

/// The heat of one of the player's own runs, which the server describes to whoever has that open.
pub fn heat() -> AnyView {
    let Ok(run) = parameter("run").get_untracked().parse().map(RunId) else { return not_found() };
    let connection = Connection::get();
    let lanes = RwSignal::new(None);
    let game = RwSignal::new(None);
    let open = move || connection.send(Request::Resume { run, epoch: None });
    connection.subscribe(Topic::Run, move |update| match update {
        SocketUpdate::Connected => open(),
        SocketUpdate::Message(ServerMessage::Event(event)) => match &**event {
            Event::Snapshot(snapshot) if snapshot.run.id == run => {
                game.set(games::find(&snapshot.run.game));
                if !play::is_race(&snapshot.run) && lanes.read().is_none() {
                    lanes.set(Some(Ok(Vec::new())));
                }
            }
            Event::Lanes { lanes: now } => lanes.set(Some(Ok(now.clone()))),
            Event::Error { request, error } if request == "resume" => {
                lanes.set(Some(Err(error.code)))
            }
            _ => {}
        },
        SocketUpdate::Message(_) => {}
    });
    let seats = Memo::new(move |_| lanes.get());
    let parent = address::in_race(&address::run(run));
    wall(t!("wall.heat"), parent, seats, game.into(), Callback::new(move |()| open()))
}

fn seat(player: Player) -> Lane {
    let number = player.id.0 as u32;
    Lane { number, player: Some(player), progress: 0, outcome: None, ghost: false, unplaced: false }
}

fn wall(
    title: String,
    parent: String,
    seats: Seats,
    game: Signal<Option<Game>>,
    retry: Callback<()>,
) -> AnyView {
    let connection = Connection::get();
    let is_rival = move |lane: &Lane| {
        lane.ghost || !lane.player.as_ref().is_some_and(|player| connection.is_me(player.id))
    };
    let lanes = Memo::new(move |_| {
        let all = seats.get().and_then(Result::ok).unwrap_or_default();
        all.into_iter().filter(is_rival).collect::<Vec<_>>()
    });
    let leader = move || lanes.read().iter().map(|lane| lane.progress).max().unwrap_or(0);
    let heat = Memo::new(move |_| game.get().map(|game| (game, leader())));
    let watched = Memo::new(move |before: Option<&Vec<u32>>| {
        to_watch(before.map_or(&[], Vec::as_slice), &lanes.read())
    });
    // A tile's key says whether it is watched, so it is made again when that changes.
    let keys = move || {
        let watched = watched.read();
        let others = lanes.read().iter().map(|lane| lane.number).collect::<Vec<_>>();
        let others = others.iter().filter(|number| !watched.contains(number));
        watched
            .iter()
            .map(|number| format!("+{number}"))
            .chain(others.map(u32::to_string))
            .collect()
    };
    let feeds = RwSignal::new(Vec::<(u32, Feed)>::new());
    // Access that goes and returns at once can leave a refusal as the last word.
    browser::every(RETRY_MS, move || {
        feeds.get_untracked().into_iter().for_each(|(_, feed)| feed.ask_again_if_failed());
    });
    let tiles = ui::each(keys, move |key| {
        let number = key.parse().unwrap_or(0);
        let lane =
            Memo::new(move |_| lanes.read().iter().find(|lane| lane.number == number).cloned());
        let player = lane.get().and_then(|lane| lane.player).filter(|_| key.starts_with('+'));
        let feed = player.map(|player| Feed::open(Subject::Id(player.id), BoardModel::new()));
        feeds.write().extend(feed.map(|feed| (number, feed)));
        on_cleanup(move || {
            feeds.try_update(|feeds| feeds.retain(|other| feed.is_none() || other.0 != number));
        });
        tile(lane, feed, heat)
    });
    let race = untrack(|| address::race_code(&navigation::path()).map(address::lobby));
    let results = race.unwrap_or_else(|| parent.clone());
    let state = ui::live(move || match seats.get() {
        None => ui::loading(),
        Some(Err(code)) => ui::failure(code, retry),
        Some(Ok(_)) if lanes.read().is_empty() => {
            ui::notice(Icon::Eye, t!("wall.empty"), t!("wall.empty.detail"), ui::nothing())
        }
        Some(Ok(_)) if lanes.read().iter().all(|lane| lane.outcome.is_some()) => {
            let way_on = ui::button_look("primary", Icon::Trophy, t!("race.results"));
            let line = ui::paragraph("", t!("race.over"));
            ui::div("card stacked", vec![line, way_on.turns_to(results.clone())])
        }
        Some(Ok(_)) => ui::nothing(),
    });
    let content = view! { {state} {spoiler_note(feeds)} <ul class="wall">{tiles}</ul> };
    ui::page(title, parent, content.into_any())
}

/// Offers the boards of a daily that the watcher could still rank on.
fn spoiler_note(feeds: RwSignal<Vec<(u32, Feed)>>) -> AnyView {
    let hidden = move || {
        let is_daily =
            |feed: &Feed| feed.with(|w| Some(w.run.as_ref()?.kind)) != Some(RunKind::Race);
        let feeds = feeds.get().into_iter().map(|(_, feed)| feed);
        feeds.filter(|feed| feed.hidden_progress().is_some() && is_daily(feed)).collect::<Vec<_>>()
    };
    // One game at a time, as each has a rank of its own to lose.
    let game = Memo::new(move |_| hidden().first()?.game());
    ui::live(move || {
        let Some(game) = game.get() else { return ui::nothing() };
        let why = ui::paragraph("caption", t!("wall.spoiler", game = game.text("title")));
        ui::div("card stacked", vec![why, give_up_button(hidden)])
    })
}

/// The lanes whose boards are shown. One keeps its place unless a racer who is still going needs it.
fn to_watch(before: &[u32], lanes: &[Lane]) -> Vec<u32> {
    let people = || lanes.iter().filter(|lane| lane.player.is_some() && !lane.ghost);
    let is_done =
        |number: u32| people().any(|lane| lane.number == number && lane.outcome.is_some());
    let mut watched = before.to_vec();
    watched.retain(|&number| people().any(|lane| lane.number == number));
    for lane in people() {
        if watched.contains(&lane.number) {
            continue;
        } else if watched.len() < MAX_WATCHED_PLAYERS {
            watched.push(lane.number);
        } else if lane.outcome.is_none()
            && let Some(place) = watched.iter().position(|&number| is_done(number))
        {
            watched[place] = lane.number;
        }
    }
    watched
}

#[cfg(test)]
mod tests {
    use parlor_shared::{
        game::{Ending, Merit, Outcome},
        protocol::PlayerId,
    };

    use super::*;

    #[test]
    fn sixteen_people_are_watched_and_a_finisher_gives_way_to_a_racer() {
        let racer = |id| seat(Player { id: PlayerId(id), name: String::new() });
        let mut lanes: Vec<_> = (0..20).map(racer).collect();
        lanes[0].ghost = true;
        let first = to_watch(&[], &lanes);
        assert_eq!(first, Vec::from_iter(1..=16));

        let ending = Ending::Won;
        let merit = Merit::default();
        lanes[3].outcome = Some(Outcome { ending, moves: 1, clock_ms: 1, progress: 1, merit });
        let second = to_watch(&first, &lanes);
        assert_eq!(second[..4], [1, 2, 17, 4]);
        assert_eq!(to_watch(&second, &lanes), second);
    }
}

//! One place on a wall: a small live board, or else how far its player has come.

use leptos::prelude::*;
use parlor_shared::protocol::Lane;

use super::{feed::Feed, track};
use crate::{
    address,
    board::Stage,
    games::Game,
    text::{format, t},
    ui::{self, Icon},
};

/// `heat` is the game that the wall's heat plays, and the progress of its leader.
pub fn tile(
    lane: Memo<Option<Lane>>,
    feed: Option<Feed>,
    heat: Memo<Option<(Game, u64)>>,
) -> AnyView {
    let outcome = move || lane.read().as_ref()?.outcome;
    // A racer who has finished may have gone on to a run that is no part of the heat.
    let feed_now = move || {
        feed.filter(|feed| outcome().is_none_or(|end| feed.with(|w| w.outcome) == Some(end)))
    };
    let has_board = Memo::new(move |_| feed_now().is_some_and(Feed::has_board));
    let game = move || heat.get().map(|heat| heat.0).or_else(|| feed?.game());
    let progress = move || {
        let seen = feed_now().and_then(|feed| {
            let on_board = feed.model.with_run(|run| run.board().progress());
            on_board.or_else(|| Some(feed.hidden_progress()?.0))
        });
        seen.or_else(|| Some(lane.read().as_ref()?.progress)).unwrap_or(0)
    };
    let figure = move || match outcome().or_else(|| feed?.with(|watched| watched.outcome)) {
        Some(outcome) => format::outcome(&outcome),
        None => game().map(|game| game.measure().label(progress())).unwrap_or_default(),
    };
    let stand_in = ui::live(move || {
        let Some(game) = game().filter(|_| !has_board.get()) else { return ui::nothing() };
        let progress = progress();
        let leader = heat.get().map_or(0, |heat| heat.1);
        let icon = if outcome().is_some() { Icon::Flag } else { Icon::Race };
        ui::div(
            "stand-in",
            vec![icon.view(), track(game.measure().percent(progress, leader.max(progress)))],
        )
    });
    let stage = feed.map(|feed| {
        view! {
            <div class="small-stage" inert class:absent=move || !has_board.get()>
                <Stage model=feed.model is_live=false />
            </div>
        }
        .into_any()
    });
    let who = Memo::new(move |_| lane.get().map(|lane| (lane.player, lane.ghost)));
    let is_watched = Memo::new(move |_| feed.is_some_and(|feed| feed.with(|_| Some(())).is_some()));
    let name = ui::live(move || match who.get() {
        Some((Some(player), false)) => {
            let name = vec![ui::player_name(&player)];
            if is_watched.get() {
                ui::link("person-name", address::in_race(&address::watch_player(player.id)), name)
            } else {
                ui::div("person-name", name)
            }
        }
        Some((Some(player), true)) => {
            ui::span("name machine", t!("wall.ghost", name = player.name))
        }
        _ => ui::span("name machine", t!("lane.pace_setter")),
    });
    view! {
        <li class="card wall-tile">
            <div class="wall-board">{ui::maybe(stage)} {stand_in}</div>
            {name}
            <span class="figure">{figure}</span>
        </li>
    }
    .into_any()
}

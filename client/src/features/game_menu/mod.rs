//! A game's front screen, and the screens that it brings itself.

use leptos::prelude::*;
use parlor_shared::protocol::{RunInfo, RunKind, api::Record};

use crate::{
    address,
    features::dailies,
    games::{self, Game, emblem},
    net::Remote,
    platform::navigation::parameter,
    text::{format, t},
    ui::{self, Icon, not_found},
};

/// Of the open runs, so many show until the player asks for more.
const OPEN_RUNS_AT_FIRST: usize = 2;

pub fn screen(game: Game) -> AnyView {
    let record = games::api::record(game.name());
    // The open runs come first, and must not push a button from under a finger as they arrive.
    let has_reply = Memo::new(move |_| record.reply().is_some());
    let ways = ui::live(move || {
        if has_reply.get() { untrack(|| ways_to_play(game, record)) } else { ui::loading() }
    });
    let content = view! {
        <div class="intro">
            {emblem(game)} <p>{game.text("lesson")}</p>
        </div>
        {ways}
    };
    ui::page(game.text("title"), address::HOME.into(), content.into_any())
}

fn ways_to_play(game: Game, record: Remote<Record>) -> AnyView {
    let leaderboard = game.ranked_modes().first().map(|mode| {
        view! {
            <a class="button" href=address::leaderboard(game.name(), mode)>
                {Icon::Trophy.view()}
                {t!("leaderboard.of", board = game.mode_title(mode))}
            </a>
        }
    });
    view! {
        {open_runs(game, record)}
        <div class="modes">{game.front(Signal::derive(move || record.value()))} {leaderboard}</div>
        {dailies::section(dailies::api::as_last_known(), vec![game])}
    }
    .into_any()
}

/// The player's unfinished free runs, newest first.
fn open_runs(game: Game, record: Remote<Record>) -> AnyView {
    let runs = Memo::new(move |_| {
        let open = record.value().map(|record| record.open).unwrap_or_default();
        open.into_iter()
            .filter(|run| matches!(run.kind, RunKind::Free | RunKind::Offline))
            .collect::<Vec<_>>()
    });
    let shown = RwSignal::new(OPEN_RUNS_AT_FIRST);
    let tile = move |run: &RunInfo| {
        let title = t!("open_run", mode = game.run_title(run));
        let begun = t!("open_run.begun", day = format::moment(run.starts_at));
        let go = view! { <span class="tile-go">{Icon::Play.view()}</span> }.into_any();
        ui::link("button tile", address::run(run.id), vec![ui::captioned(title, begun), go])
    };
    ui::live(move || {
        let runs = runs.read();
        let more = (runs.len() > shown.get()).then(|| {
            ui::button_look("small", Icon::Plus, t!("more")).on_press(move || shown.set(usize::MAX))
        });
        let tiles = runs.iter().take(shown.get()).map(tile).chain(more).collect();
        let list = || ui::section(t!("open_runs"), ui::nothing(), vec![ui::div("modes", tiles)]);
        ui::maybe((!runs.is_empty()).then(list))
    })
}

pub fn own_page(game: Game) -> AnyView {
    let path = parameter("page");
    let page = move || {
        let path = path.get();
        untrack(|| game.page(path.trim_matches('/'))).unwrap_or_else(not_found)
    };
    page.into_any()
}

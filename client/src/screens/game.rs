//! A game's front screen, and the screens that it brings itself.

use leptos::prelude::*;

use super::{daily, emblem, not_found, parameter};
use crate::{
    address,
    games::Game,
    net::{Remote, api},
    text::t,
    ui::{self, Icon},
};

pub fn screen(game: Game) -> AnyView {
    let record = Remote::new(move || api::record(game.name()));
    let leaderboard = game.ranked_modes().first().map(|mode| {
        view! {
            <a class="button" href=address::leaderboard(game.name(), mode)>
                {Icon::Trophy.view()}
                {t!("leaderboard.of", board = game.mode_title(mode))}
            </a>
        }
    });
    let content = view! {
        <div class="intro">
            {emblem(game)} <p>{game.text("lesson")}</p>
        </div>
        <div class="modes">{game.front(Signal::derive(move || record.value()))} {leaderboard}</div>
        {daily::section(vec![game])}
    };
    ui::page(game.text("title"), address::HOME.into(), content.into_any())
}

pub fn own_page(game: Game) -> AnyView {
    let path = parameter("page");
    let page = move || {
        let path = path.get();
        untrack(|| game.page(path.trim_matches('/'))).unwrap_or_else(not_found)
    };
    page.into_any()
}

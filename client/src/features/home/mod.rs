//! The first screen.

mod clubs;
mod profile;
mod staff;
mod streak;
mod tower;

use leptos::prelude::*;

use crate::{
    address,
    features::{
        account, dailies, friends::Friends, play::recall_favourite, private_races::way_back, site,
    },
    games::{self, GAMES, Game, emblem},
    net::Remote,
    platform,
    text::t,
    ui::{self, Icon},
};

const STREAK_WORTH_KEEPING: u32 = 2;
const BESTS_WORTH_KEEPING: usize = 3;

pub fn screen() -> AnyView {
    Effect::new(|| document().set_title(&platform::site::get().name));
    let (game, mode) = recall_favourite().unwrap_or((GAMES[0], GAMES[0].first_mode().to_owned()));
    let record = Remote::new(move || games::api::record(game.name()));
    let mode = Memo::new(move |_| {
        record.value().map_or_else(|| mode.clone(), |record| game.mode_to_continue(&mode, &record))
    });
    let what = move || {
        t!("game_and_mode", game = game.text("title"), mode = game.mode_title(&mode.read()))
    };
    let today = Remote::new(dailies::api::dailies);
    let friends = Friends::get();
    let has_progress = Memo::new(move |_| {
        today.value().is_some_and(|today| today.streak >= STREAK_WORTH_KEEPING)
            || record.value().is_some_and(|record| record.bests.len() >= BESTS_WORTH_KEEPING)
            || !friends.known().friends.is_empty()
    });
    view! {
        <main class="page home">
            <header class="hero">
                {streak::badge(today)}
                {ui::settings_button()}
                {site::heading()}
                <p dir="auto">{tagline}</p>
                {staff::button()}
                {tower::view()}
                <a
                    class="button primary huge"
                    href=move || address::start(game.name(), &mode.read())
                >
                    {Icon::Play.view()}
                    <span class="tile-text">{t!("play")} " " <small>{what}</small></span>
                </a>
            </header>
            {way_back::tile()}
            {dailies::section(today, GAMES.to_vec())}
            {clubs::section()}
            {streak::week(today)}
            {account::reminder(has_progress)}
            <section class="section">
                <header><h2>{t!("kind.free")}</h2></header>
                <div class="cards">{GAMES.iter().copied().map(game_tile).collect_view()}</div>
            </section>
            {profile::section(today)}
            {site::footer()}
        </main>
    }
    .into_any()
}

fn tagline() -> String {
    Some(platform::site::get().welcome)
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| t!("home.tagline"))
}

fn game_tile(game: Game) -> AnyView {
    view! {
        <a class="button tile" href=address::game(game.name())>
            {emblem(game)}
            <span class="tile-text">
                <strong>{game.text("title")}</strong>
                <small>{game.text("tagline")}</small>
            </span>
            {Icon::Forward.view()}
        </a>
    }
    .into_any()
}

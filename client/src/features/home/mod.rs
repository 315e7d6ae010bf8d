//! The first screen.

mod clubs;
mod profile;
mod staff;
mod streak;
mod tower;

use leptos::prelude::*;
use parlor_shared::protocol::api::Dailies;

use crate::{
    address,
    features::{
        account, dailies,
        friends::Friends,
        play::{self, recall_favourite},
        private_races::way_back,
        site,
    },
    games::{self, GAMES, Game, emblem},
    net::Remote,
    offline, platform,
    text::t,
    ui::{self, Icon},
};

const STREAK_WORTH_KEEPING: u32 = 2;
const BESTS_WORTH_KEEPING: usize = 3;

pub fn screen() -> AnyView {
    Effect::new(|| document().set_title(&platform::site::get().name));
    let (game, mode) = recall_favourite().unwrap_or((GAMES[0], GAMES[0].first_mode().to_owned()));
    let record = games::api::record(game.name());
    let mode = Memo::new(move |_| {
        record.value().map_or_else(|| mode.clone(), |record| game.mode_to_continue(&mode, &record))
    });
    let what = move || {
        t!("game_and_mode", game = game.text("title"), mode = game.mode_title(&mode.read()))
    };
    let today = dailies::api::as_last_known();
    let friends = Friends::get();
    let has_progress = Memo::new(move |_| {
        today.value().is_some_and(|today| today.streak >= STREAK_WORTH_KEEPING)
            || record.value().is_some_and(|record| record.bests.len() >= BESTS_WORTH_KEEPING)
            || !friends.known().friends.is_empty()
    });
    // The screen keeps its shape while it is on show, so this is for the next visit.
    Effect::new(move || {
        let has_results = today.value().is_some_and(|today| !today.recent_days.is_empty())
            || record.value().is_some_and(|record| !record.bests.is_empty());
        if has_results {
            play::note_played();
        }
    });
    let is_returning = play::has_played();
    let (people_first, people_later) = match is_returning {
        true => (profile::friends(), ui::nothing()),
        false => (ui::nothing(), profile::friends()),
    };
    view! {
        <main class="page home" class:returning=is_returning>
            <header class="hero">
                {streak::badge(today)}
                {ui::settings_button()}
                {site::heading()}
                <p dir="auto">{move || tagline(is_returning)}</p>
                {staff::button()}
                {if is_returning { playing_now(today) } else { tower::view() }}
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
            {offline::notices()}
            {clubs::section()}
            {people_first}
            {streak::week(today)}
            {account::reminder(has_progress)}
            <section class="section">
                <header><h2>{t!("kind.free")}</h2></header>
                <div class="cards">{GAMES.iter().copied().map(game_tile).collect_view()}</div>
            </section>
            {people_later}
            {profile::you(today)}
            {site::footer()}
        </main>
    }
    .into_any()
}

fn playing_now(today: Remote<Dailies>) -> AnyView {
    ui::live(move || {
        let line = match today.value().map(|today| today.playing) {
            Some(count @ 1..) => ui::span("caption live", t!("home.playing", count = count)),
            _ => ui::span("caption", t!("home.tagline")),
        };
        ui::div("playing-now", vec![line])
    })
}

fn tagline(is_returning: bool) -> Option<String> {
    let welcome = Some(platform::site::get().welcome).filter(|it| !it.is_empty());
    welcome.or_else(|| (!is_returning).then(|| t!("home.tagline")))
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

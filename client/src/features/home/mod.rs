//! The first screen.

mod profile;
mod streak;
mod tower;

use leptos::prelude::*;
use parlor_shared::{
    games::is_custom,
    protocol::{RunInfo, RunKind},
};

use crate::{
    address,
    app::emblem,
    features::dailies,
    games::{self, GAMES, Game},
    net::{Remote, api},
    platform::browser::Memory,
    text::t,
    ui::{self, Icon},
};

/// `<game>/<mode>` of the last free play, which the big button starts.
const FAVOURITE: Memory = Memory::OfDevice("parlor.favourite");

pub fn remember(run: &RunInfo) {
    if run.kind == RunKind::Free && !is_custom(&run.mode) {
        FAVOURITE.set(&format!("{}/{}", run.game, run.mode));
    }
}

fn favourite() -> Option<(Game, String)> {
    let stored = FAVOURITE.get()?;
    let (game, mode) = stored.split_once('/')?;
    Some((games::find(game)?, mode.to_owned()))
}

pub fn screen() -> AnyView {
    document().set_title(&t!("page.title"));
    let (game, mode) = favourite().unwrap_or((GAMES[0], GAMES[0].first_mode().to_owned()));
    let record = Remote::new(move || api::record(game.name()));
    let mode = Memo::new(move |_| {
        record.value().map_or_else(|| mode.clone(), |record| game.mode_to_continue(&mode, &record))
    });
    let what = move || {
        t!("game_and_mode", game = game.text("title"), mode = game.mode_title(&mode.read()))
    };
    let me = streak::profile();
    view! {
        <main class="page home">
            <header class="hero">
                {streak::badge(me)}
                {ui::settings_button()}
                <h1>{t!("page.title")}</h1>
                <p>{t!("home.tagline")}</p>
                {tower::view()}
                <a
                    class="button primary huge"
                    href=move || address::start(game.name(), &mode.read())
                >
                    {Icon::Play.view()}
                    <span class="tile-text">{t!("play")} " " <small>{what}</small></span>
                </a>
            </header>
            {dailies::section(GAMES.to_vec())}
            {streak::week(me)}
            <section class="section">
                <header><h2>{t!("kind.free")}</h2></header>
                <div class="cards">{GAMES.iter().copied().map(game_tile).collect_view()}</div>
            </section>
            {profile::section(me)}
        </main>
    }
    .into_any()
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

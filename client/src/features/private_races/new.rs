//! Making a private race, or joining one by its code.

use leptos::prelude::*;

use super::{api, tile::tile};
use crate::{
    address,
    features::friends,
    games::{GAMES, Game, emblem},
    net::Remote,
    platform::navigation,
    text::t,
    ui::{self, Icon},
};

pub fn screen() -> AnyView {
    let game = RwSignal::new(GAMES[0]);
    let is_daily = RwSignal::new(false);
    let choice = move |option: Game| {
        view! {
            <button
                type="button"
                class="button"
                aria-pressed=move || (game.get() == option).to_string()
                on:click=move |_| game.set(option)
            >
                {emblem(option)} {option.text("title")}
            </button>
        }
        .into_any()
    };
    let deals = ui::live(move || {
        let deal = |title, daily| {
            ui::option(title, is_daily.get() == daily, Box::new(move || is_daily.set(daily)))
        };
        let detail = if is_daily.get() { t!("race.daily.detail") } else { t!("race.fresh.detail") };
        let tabs =
            ui::div("tabs", vec![deal(t!("race.fresh"), false), deal(t!("race.daily"), true)]);
        vec![tabs, ui::paragraph("caption", detail)].into_any()
    });
    let create = ui::button_look("accent large", Icon::Race, t!("race.create"));
    let create = create.calls("create race", move || {
        let race = friends::api::create_race(game.get_untracked().name(), is_daily.get_untracked());
        async move { race.await.map(|race| navigation::replace(&address::lobby(&race.code))) }
    });
    let join = |code: String| navigation::go(&address::lobby(&code));
    let games = ui::div("game-choice", GAMES.iter().copied().map(choice).collect());
    let words = ui::captioned(t!("race.plan"), t!("race.plan.detail"));
    let tournament =
        vec![ui::div("tile-icon", vec![Icon::Trophy.view()]), words, Icon::Forward.view()];
    let content = vec![
        ui::section(t!("race.make"), ui::nothing(), vec![games, deals, create]),
        ui::link("button tile", address::TOURNAMENT.into(), tournament),
        ui::code_form(t!("race.have_code"), t!("race.join"), String::new(), Box::new(join)),
        own_tournaments(),
    ];
    ui::page(t!("race"), address::HOME.into(), content.into_any())
}

fn own_tournaments() -> AnyView {
    let races = Remote::new(api::own_races);
    ui::live(move || {
        ui::maybe(races.value().filter(|races| !races.is_empty()).map(|races| {
            ui::section(t!("race.yours"), ui::nothing(), races.iter().map(tile).collect())
        }))
    })
}

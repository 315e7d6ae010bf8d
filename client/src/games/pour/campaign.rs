//! How far a player has come, and the screens that lead into the levels.

use leptos::prelude::*;
use parlor_shared::{
    game::{Game, Merit},
    games::pour::{Difficulty, LEVELS, Level, Pour},
    protocol::api::Record,
};
use strum::IntoEnumIterator;

use super::pages;
use crate::{
    address,
    games::api,
    text::{format, t},
    ui::{self, Icon},
};

pub fn difficulty_title(difficulty: Difficulty) -> String {
    t!(format!("pour.mode.{}", <&str>::from(difficulty)))
}

fn merit(record: &Record, level: Level) -> Option<Merit> {
    let mode = level.to_string();
    record.bests.iter().find(|best| best.mode == mode).map(|best| best.outcome.merit)
}

/// The first level that is still to be won.
pub fn next_level(record: &Record, difficulty: Difficulty) -> Option<Level> {
    Level::all(difficulty).find(|&level| merit(record, level).is_none())
}

fn start(level: Level) -> String {
    address::start(Pour::NAME, &level.to_string())
}

pub fn front(record: Signal<Option<Record>>) -> AnyView {
    let row = |difficulty| {
        let label = t!("pour.levels.of", difficulty = difficulty_title(difficulty));
        view! {
            <div class="difficulty">
                {move || way_in(record.read().as_ref(), difficulty)}
                <a class="button" href=pages::levels(difficulty) aria-label=label>
                    {Icon::Grid.view()} <small>{t!("pour.levels")}</small>
                </a>
            </div>
        }
    };
    let quick = |difficulty: Difficulty| {
        let title = difficulty_title(difficulty);
        let href = address::start(Pour::NAME, difficulty.into());
        let label = t!("pour.quick.of", difficulty = title);
        view! { <a class="button" href=href aria-label=label>{title}</a> }
    };
    view! {
        <section class="section">
            <header>
                <h2>{t!("pour.campaign")}</h2> {move || record.read().as_ref().map(balance)}
            </header>
            {Difficulty::iter().map(row).collect_view()}
        </section>
        <section class="section quick">
            <header><h3>{t!("pour.quick")}</h3> <small>{t!("pour.quick.detail")}</small></header>
            <div class="actions">{Difficulty::iter().map(quick).collect_view()}</div>
        </section>
        <a class="button tile" href=pages::editor()>
            {Icon::Pencil.view()}
            <span class="tile-text">
                <strong>{t!("pour.editor")}</strong> <small>{t!("pour.editor.detail")}</small>
            </span>
            {Icon::Forward.view()}
        </a>
    }
    .into_any()
}

fn balance(record: &Record) -> AnyView {
    view! {
        <span class="best" role="img" aria-label=t!("coins", count = record.coins)>
            {ui::coin()} {format::number(record.coins)}
        </span>
    }
    .into_any()
}

/// Continues a difficulty. Until the record is here, and once all is won, it leads to the levels.
fn way_in(record: Option<&Record>, difficulty: Difficulty) -> AnyView {
    let next = record.and_then(|record| next_level(record, difficulty));
    let is_begun =
        record.is_some_and(|record| record.open.iter().any(|run| run.mode.parse().ok() == next));
    let (fewest, most) = difficulty.colours().into_inner();
    let (won, detail) = match next.map(Level::number) {
        None if record.is_some() => (LEVELS, t!("pour.all_won", count = LEVELS)),
        Some(number) if number > 1 || is_begun => {
            (number - 1, t!("pour.continue", number = number))
        }
        _ => (0, t!("pour.colours", fewest = fewest, most = most)),
    };
    let width = format!("{}%", u32::from(won) * 100 / u32::from(LEVELS));
    view! {
        <a class="button tile" href=next.map_or_else(|| pages::levels(difficulty), start)>
            <span class="tile-text">
                <strong>{difficulty_title(difficulty)}</strong>
                <small>{detail}</small>
                <span class="track" hidden={won == 0}><i style:width=width /></span>
            </span>
            <span class="tile-go">
                {if won == LEVELS { Icon::Check } else { Icon::Play }.view()}
            </span>
        </a>
    }
    .into_any()
}

pub fn levels(difficulty: Difficulty) -> AnyView {
    let tab = |other| {
        let current = (other == difficulty).then_some("page");
        view! {
            <a href=pages::levels(other) aria-current=current prop:replace=true>
                {difficulty_title(other)}
            </a>
        }
    };
    let record = api::record(Pour::NAME);
    let content = view! {
        <nav class="tabs">{Difficulty::iter().map(tab).collect_view()}</nav>
        {ui::when_loaded(record, move |record| grid(&record, difficulty))}
    };
    ui::page(t!("pour.levels"), address::game(Pour::NAME), content.into_any())
}

fn grid(record: &Record, difficulty: Difficulty) -> AnyView {
    let next = next_level(record, difficulty);
    let merits = Level::all(difficulty).filter_map(|level| merit(record, level));
    let stars: u32 = merits.map(|merit| u32::from(merit.stars)).sum();
    let cell = |level: Level| cell(level, merit(record, level), next == Some(level));
    view! {
        {way_in(Some(record), difficulty)}
        <section class="section">
            <header>
                <span class="best">
                    {Icon::Star.view()}
                    {t!("pour.stars", count = stars, total = 3 * u32::from(LEVELS))}
                </span>
                {balance(record)}
            </header>
            <div class="levels">{Level::all(difficulty).map(cell).collect_view()}</div>
        </section>
    }
    .into_any()
}

fn cell(level: Level, merit: Option<Merit>, is_next: bool) -> AnyView {
    let number = level.number().to_string();
    if merit.is_none() && !is_next {
        let label = t!("pour.level.locked", number = number);
        return view! {
            <span class="level locked" role="img" aria-label=label>
                {number} {Icon::Lock.view()}
            </span>
        }
        .into_any();
    }
    let Merit { stars, perfect, .. } = merit.unwrap_or_default();
    let label = if perfect {
        t!("pour.level.perfect", number = number)
    } else {
        t!("pour.level.open", number = number, stars = t!("stars", count = stars))
    };
    view! {
        <a class="button level" class:primary=is_next href=start(level) aria-label=label>
            {number}
            {if is_next { Icon::Play.view() } else { ui::stars(stars) }}
            {perfect.then(|| view! { <span class="count">{Icon::Crown.view()}</span> })}
        </a>
    }
    .into_any()
}

//! The dailies of past days, to practise.

use std::sync::Arc;

use leptos::prelude::*;
use parlor_shared::{
    day::Day,
    protocol::{
        RunKind,
        api::{Archive, ArchiveDay, FinishedRun},
    },
};

use super::api;
use crate::{
    address,
    games::{GAMES, Game, emblem},
    net::Remote,
    text::{self, format, t},
    ui::{self, Icon, home_button},
};

pub fn screen() -> AnyView {
    ui::page(t!("archive"), address::HOME.into(), days_before(None))
}

fn days_before(before: Option<Day>) -> AnyView {
    ui::when_loaded(Remote::new(move || api::archive(before)), move |Archive { days, next }| {
        if days.is_empty() && before.is_none() {
            return ui::notice(
                Icon::Calendar,
                t!("archive.empty"),
                t!("archive.empty.detail"),
                home_button(),
            );
        }
        let rest = next.map(|_| ui::more(Arc::new(move || days_before(next))));
        days.iter().map(day).chain(rest).collect::<Vec<_>>().into_any()
    })
}

fn day(ArchiveDay { day, played }: &ArchiveDay) -> AnyView {
    let tile = |&game: &Game| {
        let (class, caption) = match played.iter().find(|past| past.run.game == game.name()) {
            Some(past) => ("button played", result(past)),
            None => ("button", t!("daily.practice")),
        };
        let parts = vec![emblem(game), ui::captioned(game.text("title"), caption)];
        ui::link(class, address::practice(game.name(), *day), parts)
    };
    let raced = played.iter().find(|past| past.run.kind == RunKind::Daily).or(played.first());
    let game = raced.map_or(GAMES[0].name(), |past| &past.run.game);
    let board = address::leaderboard(game, &day.to_string());
    let board =
        ui::link("aside", board, vec![ui::span("", t!("leaderboard")), Icon::Forward.view()]);
    ui::section(
        format::day(*day),
        board,
        vec![ui::div("game-choice", GAMES.iter().map(tile).collect())],
    )
}

/// One that was not ranked says so.
fn result(FinishedRun { run, result }: &FinishedRun) -> String {
    let figure = format::outcome(&result.outcome);
    let why = match result.review {
        Some(review) => text::review(review),
        None if run.kind == RunKind::Daily => return figure,
        None => t!("archive.practised"),
    };
    t!("daily.reviewed", result = figure, review = why)
}

//! A run: its replay, its pace, and whether it counts.

use gloo_net::http::Method;
use leptos::prelude::*;
use parlor_shared::protocol::{ErrorCode, Review, RunId, api::RunDetails};
use parlor_shared::replay::RunCase;

use super::{
    api::{self, Change},
    details, pace,
    parts::{self, address_of, after_asking},
};
use crate::{
    address,
    features::replays::{self, Frame},
    games,
    net::Remote,
    text::{format, t},
    ui::{self, Icon},
};

pub fn screen(run: RunId) -> AnyView {
    let case = api::remote::<RunCase>(&format!("runs/{run}"));
    // A memo, so that a decision does not rewind the replay.
    let has_replay = Memo::new(move |_| Some(case.reply()?.map(|case| case.replay.is_some())));
    ui::live(move || match has_replay.get() {
        None => page(vec![ui::loading()]),
        Some(Ok(_)) => untrack(|| show(case)).unwrap_or_else(ui::not_found),
        Some(Err(ErrorCode::NotFound)) => untrack(|| without_a_replay(run)),
        Some(Err(code)) => page(vec![ui::failure(code, Callback::new(move |()| case.refetch()))]),
    })
}

/// One that is open, or was not for a leaderboard.
fn without_a_replay(run: RunId) -> AnyView {
    let remote = api::remote::<RunDetails>(&format!("runs/{run}/details"));
    page(vec![ui::live(move || match remote.reply() {
        None => ui::loading(),
        Some(Ok(found)) => {
            let player = vec![ui::avatar(&found.player), parts::whole_name(&found.player)];
            let player =
                ui::link("row", address_of(&format!("players/{}", found.player.id)), player);
            ui::div("rows", vec![player, details::row(&found)])
        }
        Some(Err(ErrorCode::NotFound)) => ui::paragraph("note", t!("admin.run.gone")),
        Some(Err(code)) => ui::failure(code, Callback::new(move |()| remote.refetch())),
    })])
}

fn page(content: Vec<AnyView>) -> AnyView {
    ui::page(t!("admin.run"), address_of("queue"), content.into_any())
}

fn show(remote: Remote<RunCase>) -> Option<AnyView> {
    let RunCase { player, run, times_ms, replay, .. } = remote.value()?;
    let game = games::find(&run.game)?;
    let verdict = ui::live(move || ui::maybe(remote.value().as_ref().map(verdict)));
    let person = ui::button_look("round", Icon::Person, t!("admin.player"))
        .leads_to(address_of(&format!("players/{}", player.id)));
    let Some(replay) = replay else {
        let words = vec![parts::whole_name(&player), ui::span("caption", game.full_title(&run))];
        let heading = ui::div("nameplate", vec![ui::div("tile-text", words), person]);
        let evidence = ui::div("card stacked", vec![pace::view(&times_ms, None), verdict]);
        let why = ui::paragraph("note", t!("admin.run.spoiler"));
        let race = ui::button_look("accent", Icon::Race, t!("admin.run.race"))
            .leads_to(address::game(game.name()));
        return Some(page(vec![heading, evidence, ui::div("stacked", vec![why, race])]));
    };
    let footer =
        move |shown| ui::div("admin-case", vec![pace::view(&times_ms, Some(shown)), verdict]);
    let frame = Frame { parent: address_of("queue"), corner: person, footer: Box::new(footer) };
    Some(replays::player(game, replay, frame))
}

fn verdict(RunCase { player, run, result, reports, .. }: &RunCase) -> AnyView {
    let review = format!("runs/{}/review", run.id);
    let counts = |path| {
        let change = Change::new(Method::DELETE, path, t!("admin.run.counts"));
        after_asking("small", Icon::Check, "admin.run.clear", &player.name, change)
    };
    let strike = || {
        let change = Change::new(Method::PUT, review.clone(), t!("admin.run.struck"));
        after_asking("small danger", Icon::Close, "admin.run.strike", &player.name, change)
    };
    let (state, buttons) = match (result.review, *reports) {
        (Some(state @ Review::Held), _) => {
            (parts::review_state(state), vec![counts(review.clone()), strike()])
        }
        (Some(state @ Review::Struck), _) => {
            (parts::review_state(state), vec![counts(review.clone())])
        }
        (None, 0) => (t!("admin.run.ranked"), vec![strike()]),
        (None, count) => {
            let keep = counts(format!("reported-runs/{}", run.id));
            (t!("admin.reports", count = count), vec![keep, strike()])
        }
    };
    let result = ui::captioned(format::outcome(&result.outcome), state);
    ui::div("admin-verdict", vec![result, ui::div("actions", buttons)])
}

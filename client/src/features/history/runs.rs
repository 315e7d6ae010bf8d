//! A player's finished runs, newest first. Each leads to its replay.

use std::sync::Arc;

use leptos::prelude::*;
use parlor_shared::protocol::{
    PlayerId, RunId, RunKind,
    api::{FinishedRun, RunPage},
};

use super::{api, failure_view, for_player};
use crate::platform::site;
use crate::{
    address,
    games::{self, emblem},
    net::Remote,
    platform::navigation::parameter,
    text::{self, format, t},
    ui::{self, Icon, home_button},
};

pub fn screen() -> AnyView {
    let is_own = parameter("player").get_untracked().is_empty();
    let title = if is_own { t!("history.title") } else { t!("history.theirs") };
    let content = ui::div("rows", vec![for_player(|player| runs_before(player, None))]);
    ui::page(title, address::HOME.into(), content)
}

fn runs_before(player: PlayerId, before: Option<RunId>) -> AnyView {
    let page = Remote::new(move || api::finished_runs(player, before));
    ui::live(move || match page.reply() {
        None => ui::loading(),
        Some(Err(code)) => failure_view(code, Callback::new(move |()| page.refetch())),
        Some(Ok(RunPage { runs, next: None })) if runs.is_empty() && before.is_none() => {
            ui::notice(Icon::Clock, t!("history.empty"), t!("history.purpose"), home_button())
        }
        Some(Ok(RunPage { runs, next })) => {
            let rest = next.map(|_| ui::more(Arc::new(move || runs_before(player, next))));
            runs.iter().filter_map(row).chain(rest).collect::<Vec<_>>().into_any()
        }
    })
}

fn row(FinishedRun { run, result }: &FinishedRun) -> Option<AnyView> {
    let game = games::find(&run.game)?;
    let stars = result.outcome.merit.stars;
    let title = game.run_title(run);
    let detail = match run.day {
        Some(_) => title,
        None => {
            t!("history.dated", run = title, day = format::day(site::day_at(result.ended_at)))
        }
    };
    let detail = match run.kind {
        RunKind::Offline => format!("{detail} · {}", t!("kind.offline")),
        _ => detail,
    };
    let mark = match result.review {
        Some(review) => ui::span("tag", text::review(review)),
        None => ui::maybe((stars > 0).then(|| ui::stars(stars))),
    };
    let figure = ui::div("figure", vec![ui::span("", format::outcome(&result.outcome)), mark]);
    let parts =
        vec![emblem(game), ui::captioned(game.text("title"), detail), figure, Icon::Play.view()];
    Some(ui::link("row past", address::replay(run.id), parts))
}

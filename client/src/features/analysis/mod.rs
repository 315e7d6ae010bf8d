//! A finished run, gone through with the solver: what each move cost, and what would have been better.

pub mod api;
mod board;
mod day;
pub mod graph;
mod moments;
mod study;
mod time;

use leptos::prelude::*;
use parlor_shared::protocol::{ErrorCode, RunId};

use self::study::Study;
use crate::{
    address, games,
    net::Remote,
    platform::navigation::parameter,
    text::{self, format, t},
    ui::{self, Icon},
};

pub fn with_files(screen: impl FnOnce() -> AnyView + 'static) -> AnyView {
    ui::with_feature_files("analysis", screen)
}

pub fn screen() -> AnyView {
    with_files(|| {
        let run = parameter("run");
        ui::each(
            move || vec![run.get()],
            |id| id.parse().map_or_else(|_| ui::not_found(), |id| load(RunId(id))),
        )
    })
}

fn load(run: RunId) -> AnyView {
    let remote = Remote::new(move || api::with_replay(run, address::query("code")));
    // A memo, so that a reconnect does not lose the place.
    let failure = Memo::new(move |_| remote.reply().map(Result::err));
    let content = ui::live(move || match failure.get() {
        None => ui::loading(),
        Some(None) => untrack(|| {
            let (replay, analysis) = remote.value()?;
            Some(show(Study::new(games::find(&replay.run.game)?, replay, analysis)))
        })
        .unwrap_or_else(ui::nothing),
        Some(Some(ErrorCode::NotFound | ErrorCode::Forbidden)) => ui::notice(
            Icon::Lock,
            t!("replay.private"),
            t!("replay.private.detail"),
            ui::home_button(),
        ),
        Some(Some(code @ ErrorCode::Spoiler)) => {
            ui::notice(Icon::Race, t!("watch.spoiler"), text::error(code), ui::home_button())
        }
        Some(Some(code)) => ui::failure(code, Callback::new(move |()| remote.refetch())),
    });
    ui::page(t!("analysis"), address::HISTORY.into(), content)
}

fn show(study: Study) -> AnyView {
    let replay = study.replay.read_value();
    let subject = [study.game.full_title(&replay.run), format::outcome(&replay.result.outcome)];
    let verdict = ui::captioned(moments::verdict(study), subject.join(" · "));
    let parts = vec![
        ui::div("nameplate", vec![games::emblem(study.game), verdict]),
        board::view(study),
        ui::div(
            "analysis-findings",
            vec![moments::view(study), time::view(study), day::view(study)],
        ),
    ];
    ui::div("analysis", parts)
}

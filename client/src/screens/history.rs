//! The player's finished runs, newest first.

use leptos::prelude::*;
use parlor_shared::{
    day::Day,
    protocol::{
        RunId,
        api::{FinishedRun, RunPage},
    },
};

use super::{emblem, home_button};
use crate::{
    address, games,
    net::{Remote, api},
    text::{format, t},
    ui::{self, Icon},
};

pub fn screen() -> AnyView {
    let content = view! { <div class="rows">{runs_before(None)}</div> };
    ui::page(t!("history.title"), address::HOME.into(), content.into_any())
}

/// One page, ending in a button that turns into the next.
fn runs_before(before: Option<RunId>) -> AnyView {
    ui::when_loaded(
        Remote::new(move || api::finished_runs(before)),
        move |RunPage { runs, next }| {
            if runs.is_empty() && before.is_none() {
                return ui::notice(
                    Icon::Clock,
                    t!("history.empty"),
                    t!("history.purpose"),
                    home_button(),
                );
            }
            let is_opened = RwSignal::new(false);
            let rest = move || match next {
                Some(_) if is_opened.get() => runs_before(next),
                Some(_) => view! {
                    <button class="button" on:click=move |_| is_opened.set(true)>
                        {t!("more")}
                    </button>
                }
                .into_any(),
                None => ().into_any(),
            };
            (runs.iter().filter_map(row).collect_view(), rest).into_any()
        },
    )
}

fn row(FinishedRun { run, result }: &FinishedRun) -> Option<AnyView> {
    let (game, stars) = (games::find(&run.game)?, result.outcome.merit.stars);
    let title = game.run_title(run);
    let detail = match run.day {
        Some(_) => title,
        None => {
            t!("history.dated", run = title, day = format::day(Day::containing(result.ended_at)))
        }
    };
    let row = view! {
        <a class="row" href=address::run(run.id)>
            {emblem(game)}
            <span class="tile-text">
                <strong>{game.text("title")}</strong> <small>{detail}</small>
            </span>
            <span class="figure">
                {format::outcome(&result.outcome)} {(stars > 0).then(|| ui::stars(stars))}
            </span>
        </a>
    };
    Some(row.into_any())
}

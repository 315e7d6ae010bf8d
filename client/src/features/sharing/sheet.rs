//! Shows the lines before they are sent. The device's own share sheet opens only right after a press.

use leptos::prelude::*;
use parlor_shared::{
    game::Outcome,
    protocol::{
        RunId,
        api::{Attempt, Code, Dailies, Daily},
    },
};

use super::{SharedRun, picture::picture};
use crate::{
    address,
    features::{analysis, dailies},
    games::{self, GAMES, Game},
    net::{
        Remote,
        api::{self, Reply},
    },
    platform::site,
    text::{format, t},
    ui::{self, Icon, popup},
};

pub fn of_run(run: SharedRun) -> AnyView {
    let Some(game) = games::find(&run.info.game) else { return ui::nothing() };
    view(Remote::or_kept(move || run_lines(game, run.clone())))
}

pub fn of_day(day: Dailies) -> AnyView {
    view(Remote::or_kept(move || day_lines(day.clone())))
}

fn view(lines: Remote<Vec<String>>) -> AnyView {
    ui::when_loaded(lines, |lines| {
        let text = lines.join("\n");
        let preview = ui::paragraph("share-preview", text.clone());
        let send = ui::button_look("accent", Icon::Share, t!("sharing.send")).on_press(move || {
            popup::close_after_press();
            ui::share(text.clone());
        });
        ui::div("stacked", vec![preview, send])
    })
}

/// What the server cannot give now is left out.
async fn run_lines(game: Game, run: SharedRun) -> Reply<Vec<String>> {
    let mut lines = vec![t!("title", screen = game.full_title(&run.info), site = site::name())];
    let mut figures = figures(&run.outcome);
    let mut link = run.own_link.unwrap_or_else(|| address::game(game.name()));
    let mut dare = None;
    let mut days_in_a_row = None;
    if let Some(id) = run.stored_as {
        lines.extend(picture_of(game, id).await);
        if let Ok(Code { code }) =
            api::get(&format!("runs/{id}/challenge")).await.and_then(api::read)
        {
            link = address::challenge(&code);
            dare = run.outcome.merit.rank_key.map(|_| t!("sharing.dare"));
        }
        if run.info.day.is_some()
            && let Ok(today) = dailies::api::dailies().await
        {
            let is_this =
                |it: &&Daily| matches!(it.attempt, Attempt::Finished { run, .. } if run == id);
            figures.extend(today.games.iter().find(is_this).and_then(rank));
            days_in_a_row = streak(&today);
        }
    }
    lines.push(figures.join(" · "));
    lines.extend(days_in_a_row);
    lines.extend(dare);
    lines.push(address::in_full(&link));
    Ok(lines)
}

async fn day_lines(today: Dailies) -> Reply<Vec<String>> {
    let mut lines = vec![t!("title", screen = format::day(today.day), site = site::name())];
    for &game in GAMES {
        let daily = today.games.iter().find(|daily| daily.game == game.name());
        if let Some(daily @ Daily { attempt: Attempt::Finished { run, outcome, .. }, .. }) = daily {
            let figures =
                [game.text("title"), format::outcome(outcome)].into_iter().chain(rank(daily));
            lines.push(Vec::from_iter(figures).join(" · "));
            lines.extend(picture_of(game, *run).await);
        }
    }
    lines.extend(streak(&today));
    lines.push(address::in_full(address::HOME));
    Ok(lines)
}

async fn picture_of(game: Game, run: RunId) -> Option<String> {
    let analysis = analysis::api::analysis(run, None).await.ok()?;
    Some(picture(game.measure(), &analysis.moves)).filter(|it| !it.is_empty())
}

fn figures(outcome: &Outcome) -> Vec<String> {
    let mut figures = vec![format::outcome(outcome), t!("moves", count = outcome.moves)];
    figures.dedup();
    figures.extend((outcome.merit.stars > 0).then(|| "⭐".repeat(outcome.merit.stars.into())));
    figures
}

fn rank(daily: &Daily) -> Option<String> {
    Some(t!("sharing.rank", rank = daily.rank?, total = daily.finishers?))
}

fn streak(today: &Dailies) -> Option<String> {
    (today.streak > 0).then(|| format!("🔥 {}", t!("streak.days", count = today.streak)))
}

//! Whether a player knows a game yet. One who does not is taught before a race's clock starts.

use leptos::prelude::*;
use parlor_shared::{day::Day, game::DAILY, protocol::RunInfo};

use super::{focused, overlay::way_out};
use crate::{
    address,
    games::{self, Game},
    net::Link,
    play::Play,
    screens::{emblem, not_found},
    settings,
    text::t,
    ui::{self, Icon},
};

fn name(game: Game, mode: &str, day: Day) -> String {
    format!("{}.{}", game.name(), game.primer(mode, day))
}

/// Whether the player has yet to make a move under this run's rules. Their first is noted.
pub fn is_new(play: Play, game: Game, run: &RunInfo) -> bool {
    let lesson = name(game, &run.mode, games::day_of(run));
    let is_new = !untrack(|| settings::has_seen(&lesson));
    Effect::new(move || {
        if is_new && play.table.with_run(|run| run.tally().moves > 0) == Some(true) {
            settings::mark_seen(&lesson);
        }
    });
    is_new
}

/// Shows `race`, which asks the server for a lane, once the player is ready for it.
pub fn before_race(game: &str, race: Callback<(), AnyView>) -> AnyView {
    let Some(game) = games::find(game) else { return not_found() };
    let link = Link::get();
    // The day decides the rule, and is only known from the server.
    let today = move || Day::containing(untrack(|| link.time()));
    let is_ready = Memo::new(move |before| match before {
        Some(Some(true)) => Some(true),
        _ => (link.welcomes() > 0).then(|| settings::has_seen(&name(game, DAILY, today()))),
    });
    (move || {
        let content = match is_ready.get() {
            Some(true) => return untrack(|| race.run(())),
            Some(false) => untrack(|| card(game, today())),
            None => ui::loading(),
        };
        view! { <main class="overlay">{way_out()} {content}</main> }.into_any()
    })
    .into_any()
}

fn card(game: Game, day: Day) -> AnyView {
    let title = t!("lesson.title", game = game.text("title"));
    ui::set_title(&title);
    view! {
        <div class="lesson" tabindex="-1" node_ref=focused()>
            <h1>{title}</h1>
            {game.demo(day).unwrap_or_else(|| emblem(game))}
            <ul class="card">
                <li>{Icon::Hint.view()} {game.lesson(DAILY, day)}</li>
                <li>{Icon::Trophy.view()} {game.race_rule(day)}</li>
                <li>{Icon::Clock.view()} {t!("lesson.stakes")}</li>
            </ul>
            <div class="actions">
                <a class="button" href=address::start(game.name(), &game.primer(DAILY, day))>
                    {t!("lesson.practise")}
                </a>
                <button class="button accent" on:click=move |_| settings::mark_seen(&name(game, DAILY, day))>
                    {Icon::Race.view()} {t!("lesson.ready")}
                </button>
            </div>
        </div>
    }
    .into_any()
}

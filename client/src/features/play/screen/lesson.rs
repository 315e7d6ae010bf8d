//! Whether a player knows a game yet. One who does not is taught before a race's clock starts.

use leptos::prelude::*;
use parlor_shared::{day::Day, game::DAILY, protocol::RunInfo};
use web_sys::MouseEvent;

use super::focused;
use crate::{
    address,
    features::{heats, play::Play},
    games::{self, Game, emblem},
    settings,
    text::t,
    ui::{self, Icon},
};

fn name(game: Game, mode: &str, day: Day) -> String {
    format!("{}.{}", game.name(), game.tutorial_mode(mode, day))
}

/// Whether the player has yet to make a move under this run's rules. Their first is noted.
pub fn is_new(play: Play, game: Game, run: &RunInfo) -> bool {
    let lesson = name(game, &run.mode, games::day_of(run));
    let is_new = !untrack(|| settings::has_seen(&lesson));
    Effect::new(move || {
        if is_new && play.model.with_run(|run| run.tally().moves > 0) == Some(true) {
            settings::mark_seen(&lesson);
        }
    });
    is_new
}

pub fn knows_race(game: Game, day: Day) -> bool {
    knows(game, DAILY, day)
}

pub fn knows(game: Game, mode: &str, day: Day) -> bool {
    untrack(|| settings::has_seen(&name(game, mode, day)))
}

/// How the day's race is played and what is at stake, over the button that agrees to it.
pub fn card(game: Game, day: Day, agree: impl Fn() + 'static) -> AnyView {
    let title = if knows_race(game, day) {
        t!("daily.title", game = game.text("title"))
    } else {
        t!("lesson.title", game = game.text("title"))
    };
    let ready = move |press: MouseEvent| {
        // The second half of a double tap was meant for the screen before.
        if press.detail() < 2 {
            settings::mark_seen(&name(game, DAILY, day));
            agree();
        }
    };
    let mut rule = vec![game.race_rule(DAILY, Some(day))];
    rule.extend(heats::penalty(game, DAILY));
    ui::set_title(&title);
    view! {
        <div class="lesson" tabindex="-1" node_ref=focused()>
            <h1>{title}</h1>
            {game.demo(day).unwrap_or_else(|| emblem(game))}
            <ul class="card">
                <li>{Icon::Hint.view()} {game.lesson(DAILY, Some(day))}</li>
                <li>{Icon::Trophy.view()} {rule.join(" · ")}</li>
                <li>{Icon::Clock.view()} {t!("lesson.stakes")}</li>
            </ul>
            <div class="actions">
                <a class="button" href=address::start(game.name(), &game.tutorial_mode(DAILY, day))>
                    {t!("lesson.practise")}
                </a>
                <button class="button accent" on:click=ready>
                    {Icon::Race.view()} {t!("lesson.ready")}
                </button>
            </div>
        </div>
    }
    .into_any()
}

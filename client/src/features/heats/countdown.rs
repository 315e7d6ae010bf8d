//! The seconds before a race.

use leptos::{html, prelude::*};
use parlor_shared::{
    game::dealt_mode,
    protocol::{Lane, RunInfo},
};

use super::contest::Contest;
use crate::{
    games::{Game, Measure, day_of, emblem},
    net::Connection,
    platform::browser,
    sound::{self, Sound},
    text::t,
};

/// The last seconds are counted aloud.
const ALOUD_FROM: u64 = 3;

/// A race to sort something is timed with a penalty, which the racer must know beforehand.
pub fn penalty(game: Game, mode: &str) -> Option<String> {
    (dealt_mode(mode).is_some() && game.measure() == Measure::Thousandths)
        .then(|| t!("countdown.penalty"))
}

pub fn countdown(game: Game, run: &RunInfo, lanes: Memo<Vec<Lane>>) -> AnyView {
    let starts_at = run.starts_at;
    let connection = Connection::get();
    let numeral = NodeRef::<html::Div>::new();
    let seconds = Memo::new(move |_| connection.time_until(starts_at).div_ceil(1_000));
    Effect::new(move || {
        if let Some(numeral) = &numeral.get() {
            browser::replay(numeral);
        }
        if (1..=ALOUD_FROM).contains(&seconds.get()) {
            sound::play(Sound::Count);
        }
        // The board may arrive before this runs again.
        if seconds.get() == 1 {
            let wait = untrack(|| connection.time_until(starts_at));
            sound::play_at(Sound::Go, browser::now() + wait as f64);
        }
    });
    let figure = move || match seconds.get() {
        0 => t!("countdown.go"),
        seconds => seconds.to_string(),
    };
    let run = run.clone();
    let rules = move || {
        // Which day's rule the replay of a fresh deal follows shows only with its board.
        let is_of_today =
            !lanes.read().is_empty() && Contest::of(&run, &lanes.read()) == Contest::Heat;
        let day = run.day.or(is_of_today.then(|| day_of(&run)));
        view! { <strong>{game.race_rule(&run.mode, day)}</strong> {game.lesson(&run.mode, day)} " " {penalty(game, &run.mode)} }
    };
    view! {
        <div class="countdown">
            <h2>{t!("countdown.title")}</h2>
            <div class="numeral" role="timer" node_ref=numeral class:last=move || seconds.get() <= ALOUD_FROM>
                <span>{figure}</span>
            </div>
            <p class="note" role="status" hidden=move || !(seconds.get() == 0 && connection.is_lost())>
                {t!("countdown.cut_off")}
            </p>
            <div class="intro">
                {emblem(game)}
                <p>{rules}</p>
            </div>
            {super::lanes::lanes(lanes, game)}
            <small hidden=move || !lanes.read().iter().any(|lane| lane.ghost)>
                {t!("lane.ghost.detail")}
            </small>
        </div>
    }
    .into_any()
}

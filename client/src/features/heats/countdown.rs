//! The seconds before a race.

use leptos::{html, prelude::*};
use parlor_shared::{
    day::{Day, Timestamp},
    protocol::Lane,
};

use crate::{
    games::{Game, emblem},
    net::Connection,
    platform::browser,
    sound::{self, Sound},
    text::t,
};

/// The last seconds are counted aloud.
const ALOUD_FROM: u64 = 3;

pub fn countdown(
    game: Game,
    mode: &str,
    day: Day,
    starts_at: Timestamp,
    lanes: Memo<Vec<Lane>>,
) -> AnyView {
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
    view! {
        <div class="countdown">
            <h2>{t!("countdown.title")}</h2>
            <div class="numeral" role="timer" node_ref=numeral class:last=move || seconds.get() <= ALOUD_FROM>
                <span>{figure}</span>
            </div>
            <div class="intro">
                {emblem(game)}
                <p><strong>{game.race_rule(day)}</strong> {game.lesson(mode, day)}</p>
            </div>
            {super::lanes::lanes(lanes, game)}
            <small hidden=move || !lanes.read().iter().any(|lane| lane.ghost)>
                {t!("lane.ghost.detail")}
            </small>
        </div>
    }
    .into_any()
}

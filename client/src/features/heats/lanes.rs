//! Lanes that glide forward, and past each other.

use leptos::{html, prelude::*};
use parlor_shared::protocol::Lane;

use super::{face, is_mine, order, racer};
use crate::{
    games::Game,
    net::Connection,
    platform::browser,
    sound::{self, Sound},
    text::{format, t},
};

/// The most lanes that are shown, and how many of them a phone has room for.
pub const ROWS: usize = 8;
const PHONE_ROWS: usize = 4;

pub fn lanes(lanes: Memo<Vec<Lane>>, game: Game) -> AnyView {
    let connection = Connection::get();
    let measure = game.measure();
    let seats = StoredValue::new(Vec::new());
    let rows = move || {
        let lanes = lanes.read();
        let ranked = order::ranked(&lanes);
        let mine = ranked.iter().position(|lane| is_mine(connection, lane));
        let [many, few] = [ROWS, PHONE_ROWS].map(|rows| order::shown(ranked.len(), mine, rows));
        let numbers: Vec<_> = many.iter().map(|&place| ranked[place].number).collect();
        seats.update_value(|seats| *seats = order::seated(seats, &numbers));
        let row = |number: &u32| {
            let row = numbers.iter().position(|shown| shown == number)?;
            let place = many[row];
            let lane = ranked[many[row]];
            let phone_row = few.iter().position(|&shown| shown == place);
            let percent = measure.percent(lane.progress, ranked[0].progress);
            let figure =
                lane.outcome.as_ref().map_or_else(|| measure.label(lane.progress), format::outcome);
            let rank = (place + 1).to_string();
            Some(view! {
                <li
                    class="lane"
                    class:mine=is_mine(connection, lane)
                    class:finished=lane.outcome.is_some()
                    class:spare=phone_row.is_none()
                    style=("--row", row.to_string())
                    style=("--phone-row", phone_row.unwrap_or(PHONE_ROWS - 1).to_string())
                >
                    <span class="rank" data-rank=rank.clone()>{rank.clone()}</span>
                    {racer(connection, lane)}
                    <span class="track"><i style:width=format!("{percent}%")>{face(lane)}</i></span>
                    <span class="figure">{figure}</span>
                </li>
            })
        };
        seats.read_value().iter().filter_map(row).collect_view()
    };
    let racers = move || lanes.read().len().clamp(1, ROWS).to_string();
    view! { <ul class="lanes" aria-label=t!("lanes") style=("--racers", racers)>{rows}</ul> }
        .into_any()
}

/// Marks each overtake by the player with a flourish, a sound and a word for screen readers.
pub fn with_overtakes(all: Memo<Vec<Lane>>, game: Game) -> AnyView {
    let connection = Connection::get();
    let holder = NodeRef::<html::Div>::new();
    let words = RwSignal::new(String::new());
    Effect::new(move |before: Option<Option<usize>>| {
        let lanes = all.read();
        let mine = lanes.iter().find(|lane| is_mine(connection, lane))?;
        let ahead = lanes.iter().filter(|lane| lane.progress > mine.progress).count();
        if before.flatten().is_some_and(|before| ahead < before) {
            sound::play(Sound::Overtake);
            if let Some(holder) = &holder.get_untracked() {
                browser::replay(holder);
            }
            words.set(t!("lane.overtake", place = ahead + 1, total = lanes.len()));
        }
        Some(ahead)
    });
    view! {
        <div class="race" node_ref=holder>
            {lanes(all, game)} <p class="unseen" aria-live="polite">{words}</p>
        </div>
    }
    .into_any()
}

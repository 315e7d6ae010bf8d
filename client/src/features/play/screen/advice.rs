//! The one line under the board: whatever the player most needs to know.

use leptos::prelude::*;
use parlor_shared::{
    game::Refusal,
    run::{Hint, Run},
};

use crate::{
    features::play::{Play, lateness::is_timed},
    games::Game,
    net::Connection,
    offline::storage,
    text::{self, t},
};

/// How many moves a newcomer's lesson stays for. Anyone else's goes with the first.
const LESSON_MOVES: u32 = 3;

pub fn line(play: Play, game: Game, is_newcomer: bool, has_leaderboard: bool) -> AnyView {
    let connection = Connection::get();
    let lesson_moves = if is_newcomer { LESSON_MOVES } else { 1 };
    let advice = move |run: &Run| match run.tally().hint {
        Some(Hint::Undo { times }) => Some(t!("hint.undo", count = times)),
        _ if run.tally().moves < lesson_moves => {
            game.position_note(run).or_else(|| Some(game.lesson_of(run)))
        }
        _ => game.position_note(run),
    };
    let is_losing_time = move || {
        let is_cut_off = !play.is_on_device.get() && (play.is_saving.get() || connection.is_lost());
        is_cut_off && play.result.read().is_none() && play.model.with_phase(is_timed) == Some(true)
    };
    let line = Memo::new(move |_| match play.refusal() {
        Some(Refusal::NotEnoughCoins) => {
            let price = play.model.with_run(|run| run.terms().tool_price)?;
            price.map(|price| t!("buy.short", price = price))
        }
        Some(refusal) => Some(text::refusal(game.name(), &refusal)),
        None if play.is_on_device.get() && storage::is_full() => {
            Some(format!("{}. {}", t!("offline.full"), t!("offline.full.detail")))
        }
        None if is_losing_time() => Some(t!("saving.clock_runs")),
        None if play.is_hint_awaited.get() => Some(t!("refusal.hint_awaited")),
        None if play.is_saving.get() => Some(t!("saving")),
        None => play.model.with_run(advice).flatten().or_else(|| {
            let is_unranked = play.is_on_device.get() && !play.is_trial && has_leaderboard;
            is_unranked.then(|| t!("offline.unranked"))
        }),
    });
    view! {
        <p class="coach" class:bad=move || play.refusal().is_some() aria-live="polite" data-keys=t!("board.keys")>
            <span hidden=move || line.read().is_none()>{move || line.get()}</span>
        </p>
    }
    .into_any()
}

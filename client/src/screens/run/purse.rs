//! The player's coins, during a run in which they can be earned and spent.

use gloo_events::EventListener;
use leptos::{html, prelude::*};
use parlor_shared::{
    protocol::api::Record,
    run::{Refusal, Run},
};
use wasm_bindgen::JsCast;
use web_sys::MouseEvent;

use crate::{
    games::Game,
    net::Remote,
    play::Play,
    text::{format, t},
    ui,
};

const FLYING_COINS: usize = 5;

/// The stored balance, less what this run has spent since it was fetched.
pub fn balance(play: Play, record: Remote<Record>) -> Memo<Option<u64>> {
    let spent = Memo::new(move |_| {
        let spent = |run: &Run| {
            let bought = run.tally().hints_bought + run.tally().restarts_bought;
            Some(u64::from(bought * run.terms().tool_price?))
        };
        play.table.with_run(spent).flatten().unwrap_or(0)
    });
    Effect::new(move || {
        let was_paid = play.result.get().is_some_and(|result| result.coins_paid > 0);
        // Another tab has spent them.
        if was_paid || play.refusal() == Some(Refusal::NotEnoughCoins) {
            record.refetch();
        }
    });
    let before_spending = Memo::new(move |_| Some(record.value()?.coins + spent.get_untracked()));
    Memo::new(move |_| Some(before_spending.get()?.saturating_sub(spent.get())))
}

/// `pays` is whether a win would still earn anything.
pub fn view(play: Play, game: Game, balance: Memo<Option<u64>>, pays: Signal<bool>) -> AnyView {
    let earned = Memo::new(move |_| {
        play.table.with_run(|run| game.coins_earned(run)).filter(|_| pays.get()).unwrap_or(0)
    });
    let purse = NodeRef::<html::Div>::new();
    let last_tap = StoredValue::new(None);
    StoredValue::new_local(EventListener::new(&window(), "pointerdown", move |event| {
        last_tap
            .set_value(event.dyn_ref().map(|tap: &MouseEvent| (tap.client_x(), tap.client_y())));
    }));
    // Coins fly in from the tap that earned them. A new element starts the animation again.
    let flight = Memo::new(move |last: Option<&(u32, bool)>| {
        (earned.get(), last.is_some_and(|last| earned.get() > last.0))
    });
    let coins = move |(_, has_risen): (u32, bool)| {
        let (x, y) = last_tap.get_value().filter(|_| has_risen)?;
        let home = purse.get_untracked()?.get_bounding_client_rect();
        let offset = |from: i32, to: f64| format!("{}px", from - to as i32);
        Some(view! {
            <span
                class="flight"
                style=("--x", offset(x, home.x()))
                style=("--y", offset(y, home.y()))
            >
                {(0..FLYING_COINS).map(|_| ui::coin()).collect_view()}
            </span>
        })
    };
    let label = move || {
        let coins = t!("coins", count = balance.get()?);
        Some(if earned.get() > 0 {
            t!("purse", coins = coins, earned = earned.get())
        } else {
            coins
        })
    };
    view! {
        <div class="purse" node_ref=purse role="img" aria-label=label>
            {ui::coin()}
            <strong>{move || balance.get().map(format::number)}</strong>
            <span class="tag" hidden=move || earned.get() == 0>
                {move || t!("purse.earned", count = earned.get())}
            </span>
            <For each=move || [flight.get()] key=|flight| flight.0 children=coins />
        </div>
    }
    .into_any()
}

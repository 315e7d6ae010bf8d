//! The player's coins, during a run in which they can be earned and spent.

use leptos::{html, prelude::*};
use parlor_shared::{game::Refusal, protocol::api::Record, run::Run};

use crate::{
    board::Prize,
    features::play::Play,
    games::Game,
    net::Remote,
    platform::browser,
    sound::{self, Sound},
    text::{format, t},
    ui,
};

const FLYING_COINS: usize = 5;
/// As `coins.css` has it.
const FLIGHT_TIME: browser::Millis = 600.0;

/// The stored balance, less what this run has spent since it was fetched.
pub fn balance(play: Play, record: Remote<Record>) -> Memo<Option<u64>> {
    let spent = Memo::new(move |_| {
        let spent = |run: &Run| {
            let bought = run.tally().hints_bought + run.tally().restarts_bought;
            Some(u64::from(bought * run.terms().tool_price?))
        };
        play.model.with_run(spent).flatten().unwrap_or(0)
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
        play.model.with_run(|run| game.coins_earned(run)).filter(|_| pays.get()).unwrap_or(0)
    });
    let counter = NodeRef::<html::Div>::new();
    Effect::new(move || {
        let Some(Prize { place, time }) = play.model.prize() else { return };
        let Some(counter) = counter.get_untracked().filter(|_| pays.get_untracked()) else {
            return;
        };
        browser::after_next_frame(Box::new(move || {
            let home = counter.get_bounding_client_rect();
            browser::set_style(&counter, "--x", place.x - home.x() - home.width() / 2.0, "px");
            browser::set_style(&counter, "--y", place.y - home.y(), "px");
            browser::set_style(&counter, "--wait", (time - browser::now()).max(0.0), "ms");
            browser::replay(&counter);
        }));
        sound::play_at(Sound::Coins, time + FLIGHT_TIME);
    });
    let label = move || {
        let coins = t!("coins", count = balance.get()?);
        Some(if earned.get() > 0 {
            t!("balance", coins = coins, earned = earned.get())
        } else {
            coins
        })
    };
    view! {
        <div class="balance" node_ref=counter role="img" aria-label=label>
            {ui::coin()}
            <strong>{move || balance.get().map(format::number)}</strong>
            <span class="tag" hidden=move || earned.get() == 0>
                {move || t!("balance.earned", count = earned.get())}
            </span>
            <span class="flight">{(0..FLYING_COINS).map(|_| ui::coin()).collect_view()}</span>
        </div>
    }
    .into_any()
}

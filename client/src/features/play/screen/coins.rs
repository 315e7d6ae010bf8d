//! The player's coins, during a run in which they can be earned and spent.

use leptos::{html, prelude::*};
use parlor_shared::{game::Refusal, protocol::api::Record, run::Run};

use crate::{
    board::Prize,
    features::play::Play,
    games::Game,
    net::Remote,
    offline,
    platform::browser,
    sound::{self, Sound},
    text::{format, t},
    ui,
};

const FLYING_COINS: usize = 5;
/// As `coins.css` has it.
const FLIGHT_TIME: browser::Millis = 600.0;

/// The player's record, and how many of the run's purchases its coins had paid for.
#[derive(Clone, PartialEq)]
pub struct PaidRecord {
    pub record: Record,
    purchases: u32,
}

/// It is fetched again after each purchase.
pub fn record(play: Play, game: Game, mode: String) -> Remote<PaidRecord> {
    Remote::or_kept(move || {
        let purchases = play.paid_purchases.get();
        let record = offline::record(play.connection, game.name(), Some(mode.clone()));
        async move { Ok(PaidRecord { record: record.await?, purchases }) }
    })
}

/// The stored balance, less what this run has bought since it was fetched.
pub fn balance(play: Play, record: Remote<PaidRecord>) -> Memo<Option<u64>> {
    Effect::new(move || {
        // This also brings the device's copy up to date.
        let is_free = play.info.get().is_some_and(|info| info.day.is_none());
        let has_gained =
            play.result.get().is_some_and(|it| it.coins_paid > 0 || it.is_best && is_free);
        // Another tab has spent them.
        if has_gained || play.refusal() == Some(Refusal::NotEnoughCoins) {
            record.refetch();
        }
    });
    let paid = Memo::new(move |_| record.value().map(|paid| (paid.record.coins, paid.purchases)));
    Memo::new(move |_| {
        let (coins, purchases) = paid.get()?;
        let owed = |run: &Run| {
            run.tally().purchases().saturating_sub(purchases) * run.terms().tool_price.unwrap_or(0)
        };
        Some(coins.saturating_sub(play.model.with_run(owed).unwrap_or(0).into()))
    })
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

//! Levels, tools and coins, as the server enforces them.

use futures_util::future::join_all;
use parlor_shared::{
    game::{Advice, Refusal},
    protocol::{ClientMessage, ErrorCode, Event, Request, api::Record},
    run::{Action, Diff, Hint, Tool},
};

use crate::harness::{Player, Site, await_event};

on_both_back_ends!(
    levels_unlock_in_order_and_pay_once,
    tools_refill_only_when_the_level_is_won,
    coins_buy_tools_and_cannot_be_spent_twice,
    a_hint_on_a_lost_position_counts_the_way_back,
);

async fn coins(site: &Site, player: &Player) -> u64 {
    let balance = site.get::<Record>(player, "/me/games/pour").await.coins;
    let ledger: Vec<i64> = site.database.column("SELECT coins FROM ledger").await;
    assert_eq!(balance as i64, ledger.iter().sum::<i64>());
    balance
}

async fn levels_unlock_in_order_and_pay_once(site: Site) {
    let mut player = site.guest().await;
    player.ask_to_start("pour", "easy-2", None).await;
    assert_eq!(player.error().await, ErrorCode::Locked);

    // Three colours at five coins, and Easy's bonus of ten.
    for paid in [25, 0] {
        player.start("pour", "easy-1").await;
        let result = player.win().await;
        assert_eq!(
            (result.coins_paid, result.outcome.merit.stars, result.outcome.merit.perfect),
            (paid, 3, true)
        );
        assert_eq!(coins(&site, &player).await, 25);
    }
    player.start("pour", "easy-2").await;
    for locked in ["easy-3", "medium-2"] {
        player.ask_to_start("pour", locked, None).await;
        assert_eq!(player.error().await, ErrorCode::Locked);
    }
}

async fn tools_refill_only_when_the_level_is_won(site: Site) {
    let mut player = site.guest().await;
    player.start("pour", "medium-1").await;
    let first_move = player.line()[0].clone();
    let Diff::Hint(Some(Hint::Play { mv, shortest: true })) = player.act(&Action::Hint).await.diff
    else {
        panic!("the hint is a shortest solution's first pour");
    };
    assert_eq!(Action::Move(mv), first_move);
    for action in [Action::Hint, first_move, Action::Extra, Action::Restart] {
        player.act(&action).await;
    }
    assert_eq!(player.be_refused(&Action::Resign).await, Refusal::NotAllowed);

    let mut other_tab = site.socket_for(player.guest.clone()).await;
    other_tab.start("pour", "medium-1").await;
    for tool in [Action::Hint, Action::Restart, Action::Extra] {
        assert_eq!(other_tab.be_refused(&tool).await, Refusal::NoneLeft);
    }
    let merit = other_tab.win().await.outcome.merit;
    assert_eq!((merit.stars, merit.perfect), (2, false), "the extra cup caps the stars");
    other_tab.start("pour", "medium-1").await;
    assert_eq!(
        (
            other_tab.run().hints_left(),
            other_tab.run().restarts_left(),
            other_tab.run().extras_left()
        ),
        (2, 1, 1)
    );
}

async fn coins_buy_tools_and_cannot_be_spent_twice(site: Site) {
    let mut player = site.guest().await;
    player.start("pour", "easy-1").await;
    assert_eq!(player.be_refused(&Action::Buy(Tool::Hint)).await, Refusal::NotEnoughCoins);
    player.win().await;

    // Four tabs on four levels all reach for the same 25 coins.
    let mut tabs = join_all(["easy-1", "medium-1", "hard-1", "expert-1"].map(async |level| {
        let mut tab = site.socket_for(player.guest.clone()).await;
        tab.start("pour", level).await;
        tab
    }))
    .await;
    let bought = join_all(tabs.iter_mut().map(async |tab| {
        // The second is a resend.
        for _ in 0..2 {
            tab.send(ClientMessage::act(1, &Action::Buy(Tool::Hint))).await;
        }
        await_event!(tab, Event::Refused { .. });
        let run = tab.info().id;
        tab.send(Request::Resume { run, epoch: None }).await;
        tab.snapshot().await;
        tab.run().hints_left() - 2
    }))
    .await;
    assert_eq!((bought.iter().sum::<u32>(), coins(&site, &player).await), (1, 0));
}

async fn a_hint_on_a_lost_position_counts_the_way_back(site: Site) {
    let mut player = site.guest().await;
    player.start("pour", "expert-1").await;
    let is_lost = |player: &Player| player.run().board().advise() == Advice::Lost;
    while !is_lost(&player) {
        let moves = player.run().board().legal_moves();
        let careless = moves[player.run().seq() as usize % moves.len()].clone();
        player.act(&Action::Move(careless)).await;
    }
    let mut since_lost = 1;
    if let Some(another) = player.run().board().legal_moves().pop() {
        player.act(&Action::Move(another)).await;
        since_lost += 1;
    }
    assert_eq!(
        player.act(&Action::Hint).await.diff,
        Diff::Hint(Some(Hint::Undo { times: since_lost }))
    );
    for _ in 0..since_lost {
        player.act(&Action::Undo).await;
    }
    player.win().await;
}

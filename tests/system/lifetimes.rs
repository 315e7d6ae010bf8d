//! How long guests and runs last.

use std::time::Duration;

use parlor_shared::{
    games::blocks::{PieceSet, Setup, settings::Settings},
    protocol::{ErrorCode, Me},
    run::{Action, Ending, MAX_ACTIONS},
};
use serde_json::Value;

use crate::harness::{BackEnd, Site, eventually};

on_both_back_ends!(after_thirty_days_only_guests_with_no_move_and_no_friend_are_erased);

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

async fn after_thirty_days_only_guests_with_no_move_and_no_friend_are_erased(mut site: Site) {
    let [mut mover, friend, other_friend, careful, mut returner] = site.guests().await;
    mover.start("blocks", "classic").await;
    mover.play(1).await;
    friend.befriend(&other_friend).await;
    careful.api.order("POST /me/recovery-code").await;
    site.clock.advance(2 * DAY);
    let recent = site.guest().await;
    returner.start("pour", "easy").await;
    // Last, so that the sweep has passed all the others once it has erased these.
    let [mut looker, idler] = site.guests().await;
    looker.start("pour", "easy").await;
    let age = format!(
        "UPDATE players SET created_at = 0 WHERE id >= {0};
        UPDATE runs SET starts_at = 0 WHERE player_id = {0}",
        looker.id()
    );
    site.database.execute(&age).await;

    site.clock.advance(29 * DAY);
    site.restart().await;
    eventually("the sweep", async || site.database.count("players").await <= 6).await;
    for erased in [looker, idler] {
        assert_eq!(erased.api.refusal("GET /me", Value::Null).await, ErrorCode::Unauthorized);
    }
    for kept in [friend, other_friend, careful, returner, recent] {
        assert_eq!(kept.api.get::<Me>("/me").await.id, kept.id());
    }
    mover.reconnect(site.address()).await;
    mover.play(1).await;
    assert_eq!(mover.run().seq(), 2);
}

#[tokio::test]
async fn a_run_that_reaches_the_length_limit_ends_with_its_score_counted() {
    let site = Site::start(BackEnd::Sqlite).await;
    let mut player = site.guest().await;
    // Single cells always fit, so this could go on for ever.
    let pieces = PieceSet { weights: vec![1], upright: false };
    let setup = Setup { pieces, ..Settings::default().setup() };
    player.ask_to_start("blocks", "custom", Some(setup.to_document())).await;
    player.snapshot().await;
    while !player.run().is_over() {
        let mv = player.run().board().legal_moves().swap_remove(0);
        player.act(&Action::Move(mv)).await;
    }
    let result = player.result().await;
    assert_eq!((result.outcome.ending, result.outcome.moves), (Ending::TooLong, MAX_ACTIONS));
    assert!(result.is_best && result.outcome.merit.score > Some(0), "{result:?}");
}

//! How long guests and runs last.

use std::time::Duration;

use parlor_shared::{
    game::{Ending, MAX_ACTIONS},
    games::blocks::{PieceSet, Setup, settings::Settings},
    protocol::{ErrorCode, Me},
    run::Action,
};
use serde_json::Value;

use crate::{
    harness::{BackEnd, Site, eventually},
    people::{browser::Browser, devices::visit},
};

on_both_back_ends!(
    after_thirty_days_only_guests_with_no_move_and_no_friend_are_erased,
    the_thirty_days_count_from_the_last_visit,
    a_visit_is_written_once_a_day,
    a_guest_from_before_visits_were_noted_gets_thirty_days_more,
    the_sweep_goes_on_after_an_error_and_past_a_guest_who_cannot_be_erased,
);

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
        UPDATE tokens SET created_at = 0, seen_at = 1 WHERE player_id >= {0};
        UPDATE runs SET starts_at = 0 WHERE player_id = {0}",
        looker.id()
    );
    site.database.execute(&age).await;

    site.clock.advance(30 * DAY);
    site.restart_with_jobs_due().await;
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

/// Restarts, which begins a sweep, and waits until that has passed all who are there now.
async fn sweep(site: &mut Site) {
    let last = site.new_guest().await.me.id;
    let age = format!(
        "UPDATE players SET created_at = 0 WHERE id = {last};
         UPDATE tokens SET created_at = 0, seen_at = 1 WHERE player_id = {last}"
    );
    site.database.execute(&age).await;
    site.restart_with_jobs_due().await;
    let row = format!("players WHERE id = {last}");
    eventually("the sweep", async || site.database.count(&row).await == 0).await;
}

async fn players(site: &Site) -> Vec<i64> {
    site.database.column("SELECT id FROM players ORDER BY id").await
}

async fn the_thirty_days_count_from_the_last_visit(mut site: Site) {
    let [visitor, _absent, pupil] = site.guests().await;
    let (mut browser, set_aside) = Browser::with_guest(&site).await;
    browser.sign_in_as(&site, &pupil).await;
    site.clock.advance(40 * DAY);
    visit(&site, &visitor.api).await;
    browser.visit(&site).await;
    let noted = format!("tokens WHERE seen_at > {}", site.clock.now() - 3_600_000);
    eventually("the visits", async || site.database.count(&noted).await == 3).await;

    site.clock.advance(30 * DAY);
    sweep(&mut site).await;
    assert_eq!(players(&site).await, [visitor.id().0, pupil.id().0, set_aside.id().0]);
    site.clock.advance(2 * DAY);
    sweep(&mut site).await;
    assert_eq!(players(&site).await, [0; 0]);
}

async fn a_visit_is_written_once_a_day(site: Site) {
    let [early, late] = site.guests().await;
    let noted = format!("SELECT seen_at FROM tokens WHERE player_id = {}", early.id());
    let before: Vec<i64> = site.database.column(&noted).await;
    site.clock.advance(DAY * 23 / 24);
    early.api.get::<Me>("/me").await;
    site.clock.advance(DAY / 12);
    visit(&site, &late.api).await;
    assert_eq!(site.database.column::<i64>(&noted).await, before);
}

async fn a_guest_from_before_visits_were_noted_gets_thirty_days_more(mut site: Site) {
    let guest = site.new_guest().await;
    site.database.execute("UPDATE tokens SET seen_at = NULL").await;
    for days in [400, 30] {
        site.clock.advance(days * DAY);
        sweep(&mut site).await;
        assert_eq!(players(&site).await, [guest.me.id.0]);
    }
    site.clock.advance(2 * DAY);
    sweep(&mut site).await;
    assert_eq!(players(&site).await, [0; 0]);
}

async fn the_sweep_goes_on_after_an_error_and_past_a_guest_who_cannot_be_erased(mut site: Site) {
    let [stuck, _idle] = site.guests().await;
    let obstruct = format!(
        "CREATE TABLE obstacle (id BIGINT REFERENCES players); INSERT INTO obstacle VALUES ({});
         ALTER TABLE unconfirmed_keys RENAME TO unreadable",
        stuck.id()
    );
    site.database.execute(&obstruct).await;
    site.clock.advance(40 * DAY);
    site.restart_with_jobs_due().await;
    assert_eq!(players(&site).await.len(), 2);

    site.database.execute("ALTER TABLE unreadable RENAME TO unconfirmed_keys").await;
    eventually("the other guest's end", async || players(&site).await == [stuck.id().0]).await;
    site.database.execute("DELETE FROM obstacle").await;
    eventually("another try", async || players(&site).await.is_empty()).await;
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

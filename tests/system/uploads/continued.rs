//! Runs that the server dealt, and that went on without it.

use parlor_shared::{
    games::blocks::Blocks,
    protocol::{ErrorCode, Event, Request, RunKind, api::Leaderboard},
    replay::Replay,
    run::{Action, Run},
    upload::{Continuation, Upload},
};

use super::{
    BUY_A_HINT,
    device::{OfflineRun, hand_in, refusal},
    history, level, record,
};
use crate::harness::{Site, await_event};

on_both_back_ends!(
    a_run_that_went_on_offline_ends_as_that_run_and_unranked,
    a_run_that_another_device_played_on_stays_open_beside_its_copy,
    a_win_that_also_arrived_by_the_socket_is_one_result,
    a_purchase_that_the_server_has_charged_for_is_not_charged_again,
    a_race_or_a_strangers_run_cannot_be_continued,
);

fn next_tray(run: &Run) -> String {
    format!("{:?}", run.board().of::<Blocks>().unwrap().next_tray())
}

async fn a_run_that_went_on_offline_ends_as_that_run_and_unranked(site: Site) {
    let mut player = site.guest().await;
    let id = player.start("blocks", "wide").await.run.id;
    player.play(2).await;
    // The third piece reaches the server, and its answer does not come back.
    let offline = OfflineRun::continue_from(&player, 1).play(1);
    player.play(1).await;
    player.until_saved().await;
    assert_ne!(next_tray(offline.run()), next_tray(player.run()), "the pieces to come stay hidden");

    let upload = offline.play(20).resign();
    let stored = hand_in(&player, &upload).await;
    assert_eq!((stored.run.id, stored.run.kind), (id, RunKind::Offline));
    assert_eq!(hand_in(&player, &upload).await, stored);
    assert_eq!(player.api.get::<Replay>(&format!("/runs/{id}")).await.steps[2..], upload.steps);
    assert_eq!(player.api.get::<Leaderboard>("/leaderboards/blocks/wide").await.total, 0);
    assert_eq!(record(&player, "blocks").await.open, []);

    player.act_without_waiting(&player.line()[0]).await;
    await_event!(player, Event::Superseded { .. });
}

async fn a_run_that_another_device_played_on_stays_open_beside_its_copy(site: Site) {
    let mut player = site.guest().await;
    let id = player.start("pour", "easy-1").await.run.id;
    player.play(1).await;
    let upload = OfflineRun::continue_from(&player, 1).win();
    player.act(&Action::Undo).await;
    player.until_saved().await;

    let copy = hand_in(&player, &upload).await;
    assert_eq!((copy.run.id == id, copy.result.coins_paid), (false, 25));
    assert_eq!(player.win().await.coins_paid, 0);
    assert_eq!(history(&player).await.runs.len(), 2);
}

async fn a_win_that_also_arrived_by_the_socket_is_one_result(site: Site) {
    let mut player = site.guest().await;
    player.start("stack", "slide-6").await;
    let upload = OfflineRun::continue_from(&player, 1).win();
    let result = player.win().await;
    let stored = hand_in(&player, &upload).await;
    assert_eq!((stored.run.kind, stored.result), (RunKind::Free, result));
    assert_eq!(history(&player).await.runs.len(), 1);
}

async fn a_purchase_that_the_server_has_charged_for_is_not_charged_again(site: Site) {
    let mut player = site.guest().await;
    for number in 1..=3 {
        hand_in(&player, &level(number, number.into()).win()).await;
    }
    player.start("pour", "easy-1").await;
    let upload = OfflineRun::continue_from(&player, 9).act(&BUY_A_HINT).act(&BUY_A_HINT).win();
    player.act(&BUY_A_HINT[0]).await;
    player.send(Request::Leave).await;
    hand_in(&player, &upload).await;
    assert_eq!(record(&player, "pour").await.coins, 75 - 2 * 25);
}

async fn a_race_or_a_strangers_run_cannot_be_continued(site: Site) {
    let [mut player, stranger] = site.guests().await;
    let run = player.start("pour", "easy").await.run.id;
    let upload = OfflineRun::continue_from(&player, 1).win();
    assert_eq!(refusal(&stranger, &upload).await, ErrorCode::NotFound);
    let beyond = Upload { continues: Some(Continuation { run, seq: 1 }), ..upload.clone() };
    for altered in [beyond, Upload { mode: "easy-1".into(), ..upload }] {
        assert_eq!(refusal(&player, &altered).await, ErrorCode::BadRequest);
    }
    player.race(&site, "stack").await;
    let race = OfflineRun::continue_from(&player, 2).win();
    assert_eq!(refusal(&player, &race).await, ErrorCode::BadRequest);
}

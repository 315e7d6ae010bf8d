//! Nothing that was called saved is lost, and a client that comes back loses no move.

use parlor_server::MAX_UNSAVED_ACTIONS;
use parlor_shared::{
    game::Ending,
    protocol::{
        CloseCode, Event,
        api::{Leaderboard, RunPage},
    },
    run::Action,
};

use crate::harness::{DAY, Site, await_event, eventually};

on_both_back_ends!(
    a_clean_restart_keeps_every_move_and_result,
    after_a_kill_the_client_sends_what_was_not_saved,
    a_result_is_answered_only_once_it_is_stored,
    with_the_database_down_play_goes_on_to_a_bound_and_then_waits,
    an_owner_whose_epoch_has_passed_cannot_write,
    one_run_that_cannot_be_saved_holds_up_no_other,
);

async fn a_clean_restart_keeps_every_move_and_result(mut site: Site) {
    let mut winner = site.guest().await;
    let mut player = site.guest().await;
    winner.race(&site, "pour").await;
    let result = winner.win().await;
    player.start("blocks", "classic").await;
    player.play(10).await;

    let ((), (code, _), _) = tokio::join!(site.restart(), player.closed(), winner.closed());
    assert_eq!(code, CloseCode::Restarting);

    // A new device has no tail to resend, so all of this comes from the database.
    let mut elsewhere = site.socket_for(player.guest.clone()).await;
    elsewhere.start("blocks", "classic").await;
    assert_eq!(elsewhere.run(), player.run());
    assert_eq!(site.get::<RunPage>(&winner, "/me/runs").await.runs[0].result, result);
    let leaderboard: Leaderboard = site.get(&player, &format!("/leaderboards/pour/{DAY}")).await;
    assert_eq!((leaderboard.rows[0].player.id, leaderboard.total), (winner.guest.me.id, 1));
}

async fn after_a_kill_the_client_sends_what_was_not_saved(mut site: Site) {
    let mut player = site.guest().await;
    player.start("blocks", "classic").await;
    player.play(4).await;
    player.until_saved().await;
    let stall = site.database.stall().await;
    // More than the two trays that the saved board knows, so not all of it can be predicted.
    player.play(11).await;
    let board = player.run().board().boxed();

    site.kill().await;
    stall.end().await;
    site.revive().await;
    assert_eq!(player.reconnect(site.address()).await.state.tally.seq, 4);
    assert_eq!((player.run().seq(), player.run().board()), (15, &*board));
    player.until_saved().await;
    assert_eq!(site.database.count("actions").await, 15);
}

async fn a_result_is_answered_only_once_it_is_stored(site: Site) {
    let mut player = site.guest().await;
    player.race(&site, "pour").await;
    let stall = site.database.stall().await;
    let line = player.line();
    for action in &line {
        player.act_without_waiting(action).await;
    }
    await_event!(player, Event::Saving);
    let finished = |frame: &Vec<u8>| frame.windows(8).any(|bytes| bytes == b"finished");
    assert!(!player.received.iter().any(finished));

    // The tab closes; the node finishes the job alone.
    let guest = player.guest.clone();
    drop(player);
    stall.end().await;
    eventually("the result", async || {
        site.database.count("bests WHERE board = '2030-03-01'").await == 1
    })
    .await;
    let runs: RunPage = site.get(&site.socket_for(guest).await, "/me/runs").await;
    assert_eq!(runs.runs[0].result.outcome.ending, Ending::Won);
    assert_eq!(site.database.count("actions").await, line.len() as i64);
}

async fn with_the_database_down_play_goes_on_to_a_bound_and_then_waits(site: Site) {
    let mut player = site.guest().await;
    player.start("pour", "hard").await;
    let there_and_back = [player.line()[0].clone(), Action::Undo];
    let stall = site.database.stall().await;
    for action in there_and_back.iter().cycle().take(MAX_UNSAVED_ACTIONS) {
        assert_eq!(player.act(action).await.saved, 0);
    }
    for action in &there_and_back {
        player.act_without_waiting(action).await;
    }
    await_event!(player, Event::Saving);
    assert_eq!(site.metric("parlor_actions_total").await, MAX_UNSAVED_ACTIONS as u64);

    stall.end().await;
    player.await_answers().await;
    player.until_saved().await;
    assert_eq!(site.database.count("actions").await, MAX_UNSAVED_ACTIONS as i64 + 2);
}

async fn an_owner_whose_epoch_has_passed_cannot_write(site: Site) {
    let mut player = site.guest().await;
    player.start("pour", "hard").await;
    player.play(2).await;
    player.until_saved().await;

    // What a node does when the owner does not answer.
    site.database.execute("UPDATE runs SET epoch = epoch + 1").await;
    for action in player.line() {
        player.act_without_waiting(&action).await;
    }
    await_event!(player, Event::Superseded { .. });
    assert_eq!(site.database.count("actions").await, 2);
    assert_eq!(site.database.count("runs WHERE result IS NOT NULL").await, 0);
}

async fn one_run_that_cannot_be_saved_holds_up_no_other(site: Site) {
    let mut unlucky = site.guest().await;
    let mut other = site.guest().await;
    let id = unlucky.start("pour", "easy").await.run.id;
    other.start("pour", "easy").await;
    site.database.execute(&format!("UPDATE runs SET result = 'damaged' WHERE id = {id}")).await;
    unlucky.act_without_waiting(&Action::Resign).await;
    eventually("a failed batch", async || site.metric("parlor_journal_failures_total").await > 0)
        .await;

    assert_eq!(other.win().await.outcome.ending, Ending::Won);
    site.database.execute(&format!("UPDATE runs SET result = NULL WHERE id = {id}")).await;
    unlucky.answer().await;
}

//! One player's run: moves, refusals, reconnects and second tabs.

mod delivery;

use futures_util::future::join_all;
use parlor_shared::{
    game::{Ending, Refusal},
    games::pour,
    protocol::{ClientMessage, ErrorCode, Event, Format, Request, ServerMessage, api::RunPage},
    run::Action,
};

use crate::harness::{Client, Site, await_event, eventually};

on_both_back_ends!(
    a_returning_player_finds_the_same_board,
    an_illegal_move_is_refused_by_type_and_changes_nothing,
    a_repeated_number_is_harmless_and_a_gap_gets_a_snapshot,
    a_script_plays_in_json,
    a_new_socket_takes_over_from_a_stalled_one,
    a_second_tab_gets_the_first_ones_unsaved_moves,
    a_reconnect_gives_way_to_a_tab_that_has_played_since,
    tabs_that_start_at_once_share_one_run,
    only_its_player_can_open_a_run,
    a_run_under_other_rules_is_closed_with_its_score,
    finished_runs_are_listed_newest_first,
    a_run_is_let_go_once_it_is_saved_and_left,
);

async fn a_returning_player_finds_the_same_board(site: Site) {
    for (game, mode) in [("pour", "hard"), ("blocks", "classic")] {
        let mut player = site.guest().await;
        player.start(game, mode).await;
        player.play(7).await;
        player.act(&Action::Undo).await;
        let id = player.info().id;
        let before = player.run().clone();

        player.reconnect(site.address()).await;
        assert_eq!(player.run(), &before);
        player.send(Request::Leave).await;
        assert_eq!(
            player.start(game, mode).await.run.id,
            id,
            "starting the mode continues its run"
        );
        assert_eq!(player.run(), &before);
        player.play(1).await;
    }
}

async fn an_illegal_move_is_refused_by_type_and_changes_nothing(site: Site) {
    let mut player = site.guest().await;
    player.start("pour", "hard").await;
    let before = player.run().clone();
    let pour = |from, to| Action::play(&pour::Move { from, to });
    let cases = [
        (pour(0, 1), Refusal::by_rule(pour::Refusal::TargetFull)),
        (pour(0, 0), Refusal::by_rule(pour::Refusal::SameCup)),
        (pour(0, 200), Refusal::by_rule(pour::Refusal::NoSuchCup)),
        (Action::Move([70_000].into_iter().collect()), Refusal::Malformed),
        (Action::Undo, Refusal::NothingToUndo),
        (Action::Pause, Refusal::NotAllowed),
        (Action::Expire, Refusal::NotAllowed),
    ];
    for (action, refusal) in cases {
        assert_eq!(player.be_refused(&action).await, refusal);
    }
    player.reconnect(site.address()).await;
    assert_eq!(player.run(), &before);
    assert_eq!(player.win().await.outcome.ending, Ending::Won);
    assert_eq!(player.be_refused(&Action::Undo).await, Refusal::RunOver);
}

async fn a_repeated_number_is_harmless_and_a_gap_gets_a_snapshot(site: Site) {
    let mut player = site.guest().await;
    player.start("pour", "hard").await;
    player.play(2).await;
    let before = player.run().clone();

    player.send(ClientMessage::act(2, &Action::Undo)).await;
    await_event!(player, Event::Refused { seq: 2, reason: Refusal::Repeated });
    for seq in [4, u32::MAX] {
        player.send(ClientMessage::act(seq, &Action::Undo)).await;
        player.snapshot().await;
        assert_eq!(player.run(), &before);
    }
}

async fn a_script_plays_in_json(site: Site) {
    let mut script =
        Client::greeted(site.address(), Format::Json, &site.new_guest().await.token).await;
    for text in [
        r#"{"type": "start", "game": "blocks", "mode": "classic", "new": 1}"#,
        "[0, 1, 0, 0, 2, 3, 1]",
    ] {
        script.send_bytes(text.into()).await;
    }
    script.drain().await;
    let answer = script.received.iter().find(|frame| frame.starts_with(b"[")).unwrap();
    let answer: Vec<u64> = serde_json::from_slice(answer).unwrap();
    assert_eq!((&answer[..2], &answer[4..9]), (&[1, 1][..], &[0, 0, 2, 3, 1][..]));
}

async fn a_new_socket_takes_over_from_a_stalled_one(site: Site) {
    let mut player = site.guest().await;
    player.start("pour", "hard").await;
    player.play(3).await;
    let mut stalled = player.reconnect_without_waiting(site.address()).await;
    assert_eq!(player.snapshot().await.state.tally.seq, 3);

    stalled.send(ClientMessage::act(4, &Action::Undo)).await;
    await_event!(stalled, Event::Superseded { .. });
    assert!(
        !stalled.drain().await.iter().any(|message| matches!(message, ServerMessage::Answer(_)))
    );
    player.play(1).await;
    assert_eq!(player.run().tally().used.undos, 0);
}

async fn a_second_tab_gets_the_first_ones_unsaved_moves(site: Site) {
    let mut first = site.guest().await;
    let mut second = site.socket_for(first.guest.clone()).await;
    let id = first.start("blocks", "classic").await.run.id;
    let stall = site.database.stall().await;
    first.play(5).await;
    assert_eq!(first.replica().tail().saved(), 0);

    second.send(Request::Resume { run: id, epoch: None }).await;
    await_event!(first, Event::Superseded { run } if run == id);
    stall.end().await;
    second.snapshot().await;
    assert_eq!(second.run(), first.run());
    second.play(1).await;
    second.until_saved().await;
    assert_eq!(
        site.database.column::<i64>("SELECT seq FROM actions ORDER BY seq").await,
        [1, 2, 3, 4, 5, 6]
    );
}

async fn a_reconnect_gives_way_to_a_tab_that_has_played_since(site: Site) {
    let mut first = site.guest().await;
    first.start("pour", "hard").await;
    first.play(2).await;
    let mut second = site.socket_for(first.guest.clone()).await;
    second.start("pour", "hard").await;
    second.play(1).await;

    first.reconnect_without_waiting(site.address()).await;
    await_event!(first, Event::Superseded { .. });
    second.play(1).await;

    // The same holds once the other tab has gone, and only the database knows of it.
    drop(second);
    eventually("the run to be let go", async || site.metric("parlor_open_runs").await == 0).await;
    first.reconnect_without_waiting(site.address()).await;
    await_event!(first, Event::Superseded { .. });
    assert_eq!(first.start("pour", "hard").await.state.tally.seq, 4);
}

async fn tabs_that_start_at_once_share_one_run(site: Site) {
    let guest = site.new_guest().await;
    let mut tabs = join_all((0..6).map(|_| site.socket_for(guest.clone()))).await;
    join_all(tabs.iter_mut().map(async |tab| {
        tab.ask_to_start("pour", "easy", None).await;
        await_event!(tab, Event::Snapshot(_) | Event::Superseded { .. });
    }))
    .await;
    let mut moved = 0;
    for tab in &mut tabs {
        tab.send(ClientMessage::act(1, &Action::Extra)).await;
        moved += tab
            .drain()
            .await
            .iter()
            .filter(|message| matches!(message, ServerMessage::Answer(_)))
            .count();
    }
    assert_eq!((moved, site.database.count("runs").await), (1, 1));
}

async fn only_its_player_can_open_a_run(site: Site) {
    let mut owner = site.guest().await;
    let mut stranger = site.guest().await;
    let run = owner.start("pour", "hard").await.run.id;
    stranger.send(Request::Resume { run, epoch: None }).await;
    assert_eq!(stranger.error().await, ErrorCode::NotFound);
    owner.play(1).await;
}

async fn a_run_under_other_rules_is_closed_with_its_score(site: Site) {
    let mut player = site.guest().await;
    player.send(Request::Race { game: "blocks".into(), rules_version: Some(0) }).await;
    assert_eq!(player.error().await, ErrorCode::RulesChanged);

    player.start("blocks", "classic").await;
    player.play(12).await;
    let score = player.run().board().progress();
    site.database.execute("UPDATE runs SET rules_version = 0").await;
    let outcome = player.reconnect(site.address()).await.result.unwrap().outcome;
    assert_eq!((outcome.ending, outcome.merit.score), (Ending::Resigned, Some(score)));
}

async fn finished_runs_are_listed_newest_first(site: Site) {
    let mut player = site.guest().await;
    let mut other = site.guest().await;
    let mut played = Vec::new();
    for _ in 0..3 {
        played.insert(0, (player.start("pour", "easy").await.run, player.win().await));
        other.start("pour", "easy").await;
        other.resign().await;
    }
    player.start("pour", "easy").await;

    let first: RunPage = site.get(&player, "/me/runs?limit=2").await;
    let last: RunPage =
        site.get(&player, &format!("/me/runs?limit=2&before={}", first.next.unwrap())).await;
    let listed: Vec<_> =
        first.runs.into_iter().chain(last.runs).map(|run| (run.run, run.result)).collect();
    assert_eq!((listed, last.next), (played, None));
}

async fn a_run_is_let_go_once_it_is_saved_and_left(site: Site) {
    let mut player = site.guest().await;
    player.start("pour", "hard").await;
    let stall = site.database.stall().await;
    player.play(4).await;
    drop(player);
    eventually("the socket to close", async || site.metric("parlor_sockets").await == 0).await;
    assert_eq!(site.metric("parlor_open_runs").await, 1);

    stall.end().await;
    eventually("the run to be let go", async || site.metric("parlor_open_runs").await == 0).await;
    assert_eq!(site.database.count("actions").await, 4);
}

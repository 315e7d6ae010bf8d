//! What a player goes through when something breaks in the middle of a game.

use std::time::Duration;

use futures_util::future::join_all;
use parlor_faults::{Cluster, Flow, Proxy};
use parlor_server::Limits;
use parlor_shared::{
    game::Ending,
    games::CATALOG,
    protocol::{CloseCode, Event},
    run::Action,
};

use super::{RANKED, count, player_on, racer_on};
use crate::{
    harness::{BackEnd, Player, Site, await_event, eventually, in_time},
    limits::site_with,
    watching::follow_to,
};

#[tokio::test]
async fn five_seconds_of_held_moves_are_all_taken_in_one_burst() {
    let site = site_with(Limits::default()).await;
    let tunnel = Proxy::to(site.address()).unwrap();
    let mut player = Player::connect(tunnel.address, site.new_guest().await, CATALOG).await;
    player.race(&site, "pour").await;
    let line = player.line();
    for (number, action) in line.iter().enumerate() {
        // Three moves a second, the last fifteen of them in a tunnel.
        site.clock.advance(Duration::from_millis(333));
        if number + 15 < line.len() {
            player.act(action).await;
        } else {
            tunnel.set_flow(Flow::Held);
            player.act_without_waiting(action).await;
        }
    }
    tunnel.set_flow(Flow::Free);
    player.await_answers().await;
    let result = player.result().await;
    assert!(result.review.is_none() && result.leaderboard.is_some(), "{result:?}");
}

#[tokio::test]
async fn a_race_survives_sigterm_and_then_sigkill_on_both_back_ends() {
    let story = async |cluster: Cluster| {
        let mut racer = racer_on(&cluster, 0).await;
        for (signal, moves) in [("TERM", 5), ("KILL", 10)] {
            racer.play(5).await;
            let board = racer.run().board().boxed();
            assert_eq!(cluster.end(0, signal).await.unwrap(), signal == "TERM");
            cluster.revive(0, 0).await.unwrap();
            let stored = racer.reconnect(cluster.front.address).await.saved;
            assert!(stored >= 5, "SIGTERM saves every move by itself");
            assert_eq!((racer.run().seq(), racer.run().board()), (moves, &*board));
        }
        assert!(racer.win().await.is_best);
        assert_eq!(count(&cluster, "actions").await, i64::from(racer.run().seq()));
    };
    let (sqlite, postgres) =
        tokio::try_join!(Cluster::on_sqlite(), Cluster::on_postgres(1)).unwrap();
    tokio::join!(story(sqlite), story(postgres));
}

#[tokio::test]
async fn a_node_that_wakes_from_a_freeze_spoils_nothing_for_the_players_who_left_it() {
    let cluster = Cluster::on_postgres(2).await.unwrap();
    let (mut finisher, mut slow) = tokio::join!(racer_on(&cluster, 0), racer_on(&cluster, 0));
    slow.play(3).await;
    // The worst moment: a result's transaction is open, and holds its locks.
    let commit = cluster.nodes[0].to_postgres.catch_commit();
    for action in finisher.line() {
        finisher.act_without_waiting(&action).await;
    }
    let commit = in_time("the commit", commit).await.unwrap();
    cluster.signal(0, "STOP").await.unwrap();
    let freeze = tokio::time::sleep(Duration::from_secs(7));
    slow.ask_to_race("pour").await;

    let other_node = cluster.address_of(1).await.unwrap();
    finisher.reconnect(other_node).await;
    assert_eq!(finisher.result().await.outcome.ending, Ending::Won);
    let mut old_socket = slow.reconnect_without_waiting(other_node).await;
    slow.reconnect(other_node).await;
    slow.play(1).await;

    freeze.await;
    drop(commit);
    cluster.signal(0, "CONT").await.unwrap();
    assert_eq!(old_socket.closed().await.0, CloseCode::TryAgain);
    slow.win().await;
    assert!(cluster.end(0, "TERM").await.unwrap());
    let moves = i64::from(finisher.run().seq() + slow.run().seq());
    let counts = join_all(["runs", RANKED, "actions"].map(|rows| count(&cluster, rows))).await;
    assert_eq!(counts, [2, 2, moves]);
}

#[tokio::test]
async fn a_hundred_watchers_who_stop_reading_are_dropped_and_find_the_board_on_return() {
    let site = Site::start(BackEnd::Sqlite).await;
    let mut racer = site.guest().await;
    let tunnel = Proxy::to(site.address()).unwrap();
    racer.race(&site, "pour").await;
    let watch = async |address, guest, racer: &Player| {
        let mut watcher = Player::connect(address, guest, CATALOG).await;
        watcher.watch(racer, true).await;
        let seen = follow_to(&mut watcher, racer.run().seq()).await;
        assert_eq!(&seen, racer.run());
        watcher
    };
    let guests: Vec<_> = site.crowd(100).await.into_iter().map(|it| it.guest).collect();
    let _stalled =
        join_all(guests.iter().map(|it| watch(tunnel.address, it.clone(), &racer))).await;

    tunnel.set_flow(Flow::Held);
    for action in [racer.line()[0].clone(), Action::Undo].iter().cycle().take(4_001) {
        racer.act(action).await;
    }
    eventually("the watchers' end", async || site.metric("parlor_sockets").await == 1).await;
    assert_eq!(site.metric("parlor_slow_readers_total").await, 100);
    join_all(guests.into_iter().map(|guest| watch(site.address(), guest, &racer))).await;
}

#[tokio::test]
async fn a_socket_that_is_half_open_does_not_keep_its_run_from_the_next() {
    let site = Site::start(BackEnd::Sqlite).await;
    let tunnel = Proxy::to(site.address()).unwrap();
    let mut player = Player::connect(tunnel.address, site.new_guest().await, CATALOG).await;
    player.start("pour", "hard").await;
    player.play(3).await;
    tunnel.leave_half_open(1);
    player.act_without_waiting(&player.line()[0]).await;

    assert_eq!(player.reconnect(tunnel.address).await.saved, 3);
    assert_eq!((player.run().seq(), site.metric("parlor_sockets").await), (4, 2));
}

#[tokio::test]
async fn a_request_that_was_held_up_does_not_take_the_run_from_a_later_one() {
    let cluster = Cluster::on_postgres(2).await.unwrap();
    let mut given_up = player_on(&cluster, 0).await;
    let other_node = cluster.address_of(1).await.unwrap();
    let mut player = Player::connect(other_node, given_up.guest.clone(), CATALOG).await;
    cluster.nodes[0].to_postgres.set_flow(Flow::Held);
    given_up.ask_to_start("pour", "hard", None).await;
    await_event!(given_up, Event::Saving);
    player.start("pour", "hard").await;
    player.play(2).await;

    cluster.nodes[0].to_postgres.set_flow(Flow::Free);
    await_event!(given_up, Event::Superseded { .. } | Event::Error { .. } | Event::Snapshot(_));
    player.play(1).await;
    assert_eq!(count(&cluster, "runs WHERE epoch = 1").await, 1);
}

#[tokio::test]
async fn sigterm_turns_readiness_off_and_hands_unsaved_moves_to_the_next_node() {
    let cluster = Cluster::on_postgres(2).await.unwrap();
    let mut player = player_on(&cluster, 0).await;
    player.start("blocks", "classic").await;
    let readiness = format!("http://{}/readyz", cluster.address_of(0).await.unwrap());
    let http = crate::harness::contract::http_client();
    let is_ready = async || http.get(&readiness).send().await.is_ok_and(|it| it.status() == 200);
    assert!(is_ready().await);
    player.play(5).await;

    cluster.signal(0, "TERM").await.unwrap();
    assert_eq!(player.closed().await.0, CloseCode::Restarting);
    assert!(!is_ready().await);
    // A node that stalled for half a second would be fenced before it had saved.
    assert!(cluster.end(0, "TERM").await.unwrap());
    assert_eq!(player.reconnect(cluster.address_of(1).await.unwrap()).await.saved, 5);
    player.play(1).await;
}

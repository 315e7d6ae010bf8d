//! Postgres and Redis go away, and come back.

use std::time::Duration;

use futures_util::future::join_all;
use parlor_faults::{Cluster, Flow};
use parlor_shared::{
    game::Ending,
    protocol::{Event, Request, Watched, api::Leaderboard},
};

use super::{RANKED, count, player_on, racer_on};
use crate::{
    harness::{await_event, eventually},
    watching::board_of,
};

#[tokio::test]
async fn a_daily_that_is_finished_while_postgres_is_stopped_counts_once_when_it_returns() {
    let cluster = Cluster::on_postgres(1).await.unwrap();
    let mut racer = racer_on(&cluster, 0).await;
    cluster.stop_postgres(false).await.unwrap();
    let line = racer.line();
    for action in &line {
        racer.act_without_waiting(action).await;
    }
    await_event!(racer, Event::Saving);
    drop(racer);

    cluster.start_postgres().await.unwrap();
    eventually("the result", async || count(&cluster, RANKED).await == 1).await;
    assert_eq!([count(&cluster, "runs").await, count(&cluster, "streak_days").await], [1, 1]);
    assert_eq!(count(&cluster, "actions").await, line.len() as i64);
}

#[tokio::test]
async fn a_node_whose_connections_to_postgres_all_go_silent_makes_new_ones() {
    let cluster = Cluster::on_postgres(1).await.unwrap();
    let mut player = player_on(&cluster, 0).await;
    player.start("pour", "hard").await;
    // With a slow Postgres, these take up every connection that the pool may have.
    let to_postgres = &cluster.nodes[0].to_postgres;
    to_postgres.set_flow(Flow::Slow(Duration::from_millis(20)));
    join_all((0..30).map(|_| cluster.new_bot())).await;
    to_postgres.set_flow(Flow::Free);
    to_postgres.leave_half_open(1);
    join_all((0..30).map(|_| cluster.new_bot())).await;

    assert_eq!(player.win().await.outcome.ending, Ending::Won);
}

#[tokio::test]
async fn standings_say_that_they_are_stale_without_redis_and_outgrow_its_old_snapshot() {
    let cluster = Cluster::on_postgres(1).await.unwrap();
    let mut viewer = player_on(&cluster, 0).await;
    viewer
        .send(Request::Follow { game: "stack".into(), board: "slide-5".into(), friends: false })
        .await;
    let win = async || {
        let mut player = player_on(&cluster, 0).await;
        player.start("stack", "slide-5").await;
        player.win().await;
    };
    win().await;
    await_event!(viewer, Event::Standings { total: 1, stale: false, .. });
    cluster.tell_redis("SAVE").await.unwrap();
    win().await;
    await_event!(viewer, Event::Standings { total: 2, stale: false, .. });
    eventually("an empty outbox", async || count(&cluster, "outbox").await == 0).await;

    cluster.kill_redis().await.unwrap();
    win().await;
    await_event!(viewer, Event::Standings { stale: true, .. });
    let page: Leaderboard = viewer.api.get("/leaderboards/stack/slide-5").await;
    assert_eq!((page.total, page.stale), (3, true));

    cluster.start_redis().await.unwrap();
    await_event!(viewer, Event::Standings { total: 3, stale: false, .. });
}

#[tokio::test]
async fn a_watcher_who_hears_nothing_still_follows_the_player_into_their_next_run() {
    let cluster = Cluster::on_postgres(2).await.unwrap();
    let mut player = player_on(&cluster, 0).await;
    let mut watcher = player_on(&cluster, 1).await;
    player.start("pour", "hard").await;
    watcher.watch(&player, false).await;
    await_event!(watcher, Event::Watching(Watched { is_live: true, .. }));
    cluster.kill_redis().await.unwrap();
    await_event!(watcher, Event::Watching(Watched { is_live: false, .. }));

    player.start("blocks", "classic").await;
    // First a new run, and then more of the same one.
    for _ in 0..2 {
        player.play(3).await;
        await_event!(watcher, Event::Watching(seen) if board_of(&seen).as_ref() == Some(player.run()));
    }
}

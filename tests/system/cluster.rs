//! Two nodes on one Postgres and one Redis.

use parlor_shared::{
    games::CATALOG,
    protocol::{Event, Request, Watched},
};

use crate::{
    harness::{BackEnd, DAY, Node, Player, Site, await_event},
    watching::follow_to,
};

async fn two_nodes() -> (Site, Node) {
    let site = Site::start(BackEnd::PostgresAndRedis).await;
    let second = site.another_node().await;
    (site, second)
}

async fn guest_on(site: &Site, node: &Node) -> Player {
    Player::connect(node.address, site.new_guest().await, CATALOG).await
}

#[tokio::test]
async fn a_heat_and_its_standings_cross_nodes() {
    let (site, second) = two_nodes().await;
    let mut here = site.guest().await;
    let mut there = guest_on(&site, &second).await;
    there.send(Request::Follow { game: "pour".into(), board: DAY.into(), friends: false }).await;
    there.enter_race("pour").await;
    assert_eq!(here.race(&site, "pour").await.state, there.snapshot().await.state);

    here.play(10).await;
    let progress = here.run().board().progress();
    await_event!(there, Event::Lanes { lanes } if lanes[1].player.is_some() && lanes[1].progress == progress);
    let outcome = here.win().await.outcome;
    await_event!(there, Event::Lanes { lanes } if lanes[1].outcome == Some(outcome));
    await_event!(there, Event::Standings { total: 1, top, .. } if top[0].outcome == outcome);
}

#[tokio::test]
async fn a_watcher_on_another_node_sees_every_move_and_notices_when_the_node_dies() {
    let (mut site, second) = two_nodes().await;
    let mut player = site.guest().await;
    let mut watcher = guest_on(&site, &second).await;
    player.start("blocks", "classic").await;
    player.play(2).await;
    watcher.watch(&player, false).await;
    watcher.round_trip().await;
    player.play(9).await;
    assert_eq!(&follow_to(&mut watcher, 11).await, player.run());

    site.kill().await;
    await_event!(watcher, Event::Watching(Watched { is_live: false, .. }));
    player.reconnect(second.address).await;
    player.play(1).await;
    assert_eq!(follow_to(&mut watcher, 12).await.board(), player.run().board());
}

#[tokio::test]
async fn a_run_moves_to_another_node_with_its_unsaved_moves() {
    let (site, second) = two_nodes().await;
    let mut first = site.guest().await;
    let mut other_tab = Player::connect(second.address, first.guest.clone(), CATALOG).await;
    first.start("pour", "expert").await;
    first.play(6).await;
    other_tab.start("pour", "expert").await;
    assert_eq!(other_tab.run(), first.run());
    await_event!(first, Event::Superseded { .. });

    other_tab.play(1).await;
    first.reconnect_without_waiting(site.address()).await;
    await_event!(first, Event::Superseded { .. });
    other_tab.win().await;
}

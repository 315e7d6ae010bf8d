//! A backlog meets a Postgres that is far away, or one that is no longer the primary.

use std::time::Duration;

use futures_util::future::join_all;
use parlor_faults::{Cluster, Flow, OPERATOR_TOKEN};
use parlor_server::Health;
use parlor_shared::{
    games::CATALOG,
    protocol::{
        Event,
        api::{BotRequest, Guest, Leaderboard},
    },
};
use reqwest::Method;

use super::{RANKED, count, player_on};
use crate::harness::{Api, Player, await_event, eventually};

const PLAYERS: u32 = 150;
/// Each way. At this distance, a statement for each player would be past every time limit.
const FAR: Flow = Flow::Slow(Duration::from_millis(25));

/// Each is racing the daily, whose results also count for the week.
async fn crowd_on(cluster: &Cluster) -> Vec<Player> {
    let order = cluster.request(Method::POST, "/bots").bearer_auth(OPERATOR_TOKEN);
    let order = order.json(&BotRequest { count: PLAYERS }).send().await.unwrap();
    let mut players = Vec::new();
    for bot in order.json::<Vec<Guest>>().await.unwrap() {
        let mut player = Player::connect(cluster.front.address, bot, CATALOG).await;
        player.enter_race("stack").await;
        players.push(player);
    }
    join_all(players.iter_mut().map(Player::snapshot)).await;
    players
}

#[tokio::test]
async fn a_backlog_of_results_is_saved_from_afar_even_by_a_node_that_is_stopping() {
    let cluster = Cluster::on_postgres(1).await.unwrap();
    let mut players = crowd_on(&cluster).await;
    cluster.nodes[0].to_postgres.set_flow(Flow::Held);
    let finish = async |player: &mut Player| {
        let line = player.line();
        for action in &line {
            player.act_without_waiting(action).await;
        }
        await_event!(player, Event::Saving);
        line.len() as i64
    };
    let moves: i64 = join_all(players.iter_mut().map(finish)).await.into_iter().sum();

    cluster.nodes[0].to_postgres.set_flow(FAR);
    assert!(cluster.end(0, "TERM").await.unwrap(), "{}", cluster.log());
    assert_eq!(count(&cluster, RANKED).await, i64::from(PLAYERS));
    assert_eq!(count(&cluster, "actions").await, moves);
}

#[tokio::test]
async fn results_that_came_while_redis_was_down_reach_it_from_afar() {
    let cluster = Cluster::on_postgres(1).await.unwrap();
    let mut players = crowd_on(&cluster).await;
    cluster.kill_redis().await.unwrap();
    join_all(players.iter_mut().map(Player::win)).await;
    let operator = Api { address: cluster.front.address, token: OPERATOR_TOKEN.into() };
    let lag_ms = async || operator.get::<Health>("/admin/status").await.leaderboard_lag_ms;
    eventually("a report of the lag", async || lag_ms().await > 0).await;

    cluster.nodes[0].to_postgres.set_flow(FAR);
    cluster.start_redis().await.unwrap();
    let day = players[0].info().day;
    // All of them, unless midnight has come between.
    let racers = players.iter().filter(|player| player.info().day == day).count();
    let board = format!("/leaderboards/stack/{}", day.unwrap());
    eventually("a fresh leaderboard", async || {
        let page: Leaderboard = players[0].api.get(&board).await;
        assert_eq!(page.total, racers as u64);
        !page.stale
    })
    .await;
    eventually("an empty outbox", async || count(&cluster, "outbox").await == 0).await;
    eventually("no lag", async || lag_ms().await == 0).await;

    let order = cluster.request(Method::POST, "/bots").bearer_auth(OPERATOR_TOKEN);
    let made = order.json(&BotRequest { count: 500 }).send().await.unwrap();
    assert_eq!(made.json::<Vec<Guest>>().await.unwrap().len(), 500);
}

#[tokio::test]
async fn after_a_failover_a_node_leaves_the_server_that_is_read_only() {
    let cluster = Cluster::on_postgres(1).await.unwrap();
    let mut player = player_on(&cluster, 0).await;
    player.start("pour", "hard").await;
    let primary = cluster.fail_over().await.unwrap();
    player.play(2).await;
    // These fill the pool with connections to the old server.
    let refused = join_all((0..20).map(|_| cluster.new_bot())).await;
    assert!(refused.iter().all(Result::is_err));

    cluster.aim_at_postgres(Some(primary)).unwrap();
    player.until_saved().await;
    for _ in 0..20 {
        cluster.new_bot().await.unwrap();
    }
}

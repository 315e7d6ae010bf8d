//! Real processes that are killed, frozen, cut off and starved.

mod machine;
mod proof;
mod secrets;
mod services;
mod slow_database;
mod stories;

use parlor_faults::Cluster;
use parlor_shared::games::CATALOG;

use crate::harness::Player;

/// Without the rows that a daily adds to its week, and to its board by moves.
const RANKED: &str = "bests JOIN runs ON runs.id = run_id AND runs.board = bests.board";

async fn player_on(cluster: &Cluster, node: usize) -> Player {
    let (address, bot) = tokio::try_join!(cluster.address_of(node), cluster.new_bot()).unwrap();
    Player::connect(address, bot, CATALOG).await
}

/// Waits out the countdown, since a real process has the real time.
async fn racer_on(cluster: &Cluster, node: usize) -> Player {
    let mut racer = player_on(cluster, node).await;
    racer.enter_race("pour").await;
    racer.snapshot().await;
    racer
}

async fn count(cluster: &Cluster, rows: &str) -> i64 {
    let mut database = cluster.database().connect().await.unwrap();
    database.rows::<(i64,)>(&format!("SELECT count(*) FROM {rows}")).await.unwrap()[0].0
}

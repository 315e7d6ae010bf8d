//! Lets a node join its database only if it can hear the nodes that are there.

use std::{sync::Arc, time::Duration};

use anyhow::ensure;
use tokio::time::{Instant, sleep};

use crate::platform::{db::Sharing, node::Node, pubsub::Topic, tasks::Tasks};

/// After a restart of Redis, the other nodes take a moment to subscribe again.
const LONGEST_WAIT_FOR_OTHERS: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Every node listens and none speaks, so that they can be counted.
fn nodes_topic() -> Topic<()> {
    Topic::new("nodes")
}

pub async fn join(node: &Arc<Node>, sharing: Sharing, tasks: &Tasks) -> anyhow::Result<()> {
    let Node { db, pubsub, .. } = &**node;
    // Before the lock, so that whoever is counted in Postgres can be counted in Redis.
    let subscription = pubsub.subscribe(nodes_topic()).await;
    let Some(lock) = db.lock_node(sharing).await? else { return Ok(()) };
    let began = Instant::now();
    while db.count_nodes().await? > 1 && pubsub.listeners(&nodes_topic()).await? < 2 {
        ensure!(
            began.elapsed() < LONGEST_WAIT_FOR_OTHERS,
            "the other Parlor nodes on this database are not on this Redis; give each the same \
             --redis-url"
        );
        sleep(POLL_INTERVAL).await;
    }
    let node = node.clone();
    tasks.spawn_fallible(async move {
        let conflict = node.db.hold_node_lock(lock).await;
        drop(subscription);
        conflict
    });
    Ok(())
}

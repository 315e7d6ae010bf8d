//! What can go wrong. Each fault is inflicted, lasts a while, and is repaired.

use std::time::Duration;

use anyhow::ensure;
use futures_util::future::select_all;
use tokio::time::sleep;

use crate::{Cluster, Flow, in_time, proxy::CaughtCommit};

/// Longer than any timeout of the server's or the clients', so that all of them run out.
const LONG_OUTAGE: Duration = Duration::from_secs(9);
const SKEW_SECONDS: i32 = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Fault {
    NodeKilled,
    NodeTerminated,
    NodeFrozen,
    /// With a transaction open, so that it holds locks.
    NodeFrozenInCommit,
    /// From Postgres and Redis, but not from its players.
    NodeCutOff,
    NodeClockSkewed,
    SocketsHalfOpen,
    AllSocketsCut,
    PostgresCrashed,
    PostgresRestarted,
    PostgresSlow,
    PostgresCutInCommit,
    PostgresHalfOpen,
    /// The old primary stays up, read-only, with the nodes' connections.
    PostgresFailedOver,
    /// From an old snapshot.
    RedisRestarted,
    RedisEmptied,
    RedisUnreachable,
}

impl Fault {
    pub const OF_NODES_AND_SOCKETS: [Self; 8] = [
        Self::NodeKilled,
        Self::NodeTerminated,
        Self::NodeFrozen,
        Self::NodeFrozenInCommit,
        Self::NodeCutOff,
        Self::NodeClockSkewed,
        Self::SocketsHalfOpen,
        Self::AllSocketsCut,
    ];
    pub const OF_SERVICES: [Self; 8] = [
        Self::PostgresCrashed,
        Self::PostgresRestarted,
        Self::PostgresSlow,
        Self::PostgresCutInCommit,
        Self::PostgresHalfOpen,
        Self::RedisRestarted,
        Self::RedisEmptied,
        Self::RedisUnreachable,
    ];

    /// `severity` is from 0 to 1. A fault of one node strikes the one with the most players.
    pub async fn inflict(self, cluster: &Cluster, severity: f64) -> anyhow::Result<()> {
        let Cluster { front, nodes, .. } = cluster;
        let busiest = (0..nodes.len()).max_by_key(|&node| front.connections_to(node)).unwrap_or(0);
        let outage = LONG_OUTAGE.mul_f64(severity);
        let of_postgres = |flow| nodes.iter().for_each(|node| node.to_postgres.set_flow(flow));
        let of_redis = |flow| nodes.iter().for_each(|node| node.to_redis.set_flow(flow));
        match self {
            Self::NodeKilled => {
                cluster.end(busiest, "KILL").await?;
                cluster.revive(busiest, 0).await?;
            }
            Self::NodeTerminated | Self::NodeClockSkewed => {
                ensure!(cluster.end(busiest, "TERM").await?, "a node did not save and stop");
                let skew = if severity < 0.5 { -SKEW_SECONDS } else { SKEW_SECONDS };
                cluster
                    .revive(busiest, if self == Self::NodeClockSkewed { skew } else { 0 })
                    .await?;
            }
            Self::NodeFrozen => freeze(cluster, busiest, outage).await?,
            Self::NodeFrozenInCommit => {
                let (node, _held) = catch_commit(cluster).await?;
                freeze(cluster, node, LONG_OUTAGE).await?;
            }
            Self::NodeCutOff => {
                let links = [&nodes[busiest].to_postgres, &nodes[busiest].to_redis];
                during(outage, Flow::Held, |flow| links.iter().for_each(|it| it.set_flow(flow)))
                    .await;
            }
            Self::SocketsHalfOpen => front.leave_half_open(4),
            Self::AllSocketsCut => front.cut_all(),
            Self::PostgresCrashed | Self::PostgresRestarted => {
                cluster.stop_postgres(self == Self::PostgresCrashed).await?;
                sleep(outage / 2).await;
                cluster.start_postgres().await?;
            }
            Self::PostgresSlow => during(outage, Flow::Slow(outage / 10), of_postgres).await,
            Self::PostgresCutInCommit => catch_commit(cluster).await?.1.lose_the_answer(),
            Self::PostgresHalfOpen => nodes[busiest].to_postgres.leave_half_open(1),
            Self::PostgresFailedOver => {
                let primary = cluster.fail_over().await?;
                sleep(outage / 2).await;
                cluster.aim_at_postgres(Some(primary))?;
            }
            Self::RedisRestarted => {
                cluster.tell_redis("SAVE").await?;
                sleep(outage / 2).await;
                cluster.kill_redis().await?;
                sleep(outage / 4).await;
                cluster.start_redis().await?;
            }
            Self::RedisEmptied => cluster.tell_redis("FLUSHALL").await?,
            Self::RedisUnreachable => during(outage, Flow::Held, of_redis).await,
        }
        Ok(())
    }
}

async fn during(outage: Duration, flow: Flow, set: impl Fn(Flow)) {
    set(flow);
    sleep(outage).await;
    set(Flow::Free);
}

async fn freeze(cluster: &Cluster, node: usize, outage: Duration) -> anyhow::Result<()> {
    cluster.signal(node, "STOP").await?;
    sleep(outage).await;
    cluster.signal(node, "CONT").await
}

/// The next commit of any node.
async fn catch_commit(cluster: &Cluster) -> anyhow::Result<(usize, CaughtCommit)> {
    let traps = cluster.nodes.iter().map(|node| node.to_postgres.catch_commit());
    let (caught, node, _) = in_time("a commit", select_all(traps)).await?;
    Ok((node, caught?))
}

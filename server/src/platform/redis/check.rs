//! Tries all that Parlor asks of Redis, since one that answers a ping may still refuse the rest.

use parlor_shared::protocol::PlayerId;
use redis::{ErrorKind, ServerErrorKind};

use super::{RedisLink, patiently};
use crate::{
    features::leaderboards::{RankingChange, RankingWrite, Ranks, RebuildStep, RedisRankings},
    platform::{
        error::{Error, Result},
        population::{BoardKey, League},
    },
};

const NAME: &str = "check";

pub async fn check_commands(link: &RedisLink, rankings: &RedisRankings) -> Result<()> {
    let board = BoardKey { league: League::Bots, game: NAME.into(), board: NAME.into() };
    let write = RankingWrite { generation: NAME.into(), number: 0, follows: 0 };
    let rebuild = Some(RebuildStep { began_with: 0, is_last: true });
    let change = RankingChange { board: board.clone(), rows: Vec::new(), rebuild };
    rankings.write(&write, &[change]).await?;
    rankings.read(NAME, &board, Ranks::Around { player: PlayerId(0), reach: 0 }).await?;

    let channel = format!("{}{NAME}", link.prefix);
    let mut commands = redis::pipe();
    commands.publish(&channel, "").ignore();
    commands.cmd("PUBSUB").arg("NUMSUB").arg(&channel).ignore();
    link.run(&commands).await
}

/// It takes a connection of its own, so it is only for the start.
pub async fn check_subscribing(link: &RedisLink) -> Result<()> {
    patiently(async {
        let channel = format!("{}{NAME}", link.prefix);
        let (mut sink, _messages) = link.client.get_async_pubsub().await?.split();
        sink.ping::<()>().await?;
        sink.subscribe(&channel).await?;
        sink.unsubscribe(&channel).await
    })
    .await
}

/// Adds the cure to a refusal that has one.
pub fn explain(error: Error) -> anyhow::Error {
    let Error::Redis(cause) = &error else { return error.into() };
    let is_of_kind = |wanted| cause.kind() == ErrorKind::Server(wanted);
    let said = cause.to_string();
    let cure = if cause.is_cluster_error() || is_of_kind(ServerErrorKind::CrossSlot) {
        "it is in cluster mode, and Parlor needs one that is not"
    } else if is_of_kind(ServerErrorKind::NoPerm) || said.contains("can't run this command") {
        "its user needs the rules ~parlor:* &parlor:* +@all -@dangerous"
    } else {
        return error.into();
    };
    anyhow::Error::from(error).context(cure)
}

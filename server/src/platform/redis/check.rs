//! Tries what pub/sub asks of Redis, since one that answers a ping may still refuse the rest.

use redis::{ErrorKind, ServerErrorKind};

use super::{RedisConnection, with_timeout};
use crate::platform::error::{Error, Result};

const NAME: &str = "check";

pub async fn check_publishing(server: &RedisConnection) -> Result<()> {
    let channel = format!("{}{NAME}", server.prefix);
    let mut commands = redis::pipe();
    commands.publish(&channel, "").ignore();
    commands.cmd("PUBSUB").arg("NUMSUB").arg(&channel).ignore();
    server.run(&commands).await
}

/// It takes a connection of its own, so it is only for the start.
pub async fn check_subscribing(server: &RedisConnection) -> Result<()> {
    with_timeout(async {
        let channel = format!("{}{NAME}", server.prefix);
        let (mut sink, _messages) = server.client.get_async_pubsub().await?.split();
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

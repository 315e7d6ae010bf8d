//! Bans, which can be lifted.

use parlor_shared::{day::Timestamp, protocol::PlayerId};

use crate::{
    features::{
        erasure::store::{FENCE, ISOLATE},
        leaderboards,
        players::store::no_player,
    },
    platform::{
        db::{Connection, Database, Statement, sql},
        error::Result,
    },
};

/// Fails for a player who is being erased.
async fn mark_banned(
    connection: &mut Connection<'_>,
    player: PlayerId,
    since: Option<Timestamp>,
) -> Result<()> {
    let mark = sql("UPDATE players SET banned_at = $2 WHERE id = $1 AND name <> '' RETURNING id");
    connection.optional::<()>(mark.bind(player).bind(since)).await?.ok_or_else(no_player)
}

pub async fn ban(db: &Database, player: PlayerId, now: Timestamp, entry: Statement) -> Result<()> {
    const UNFRIEND: &str =
        "DELETE FROM ties WHERE (player_id = $1 OR other_id = $1) AND kind <> 'blocked'";
    db.transact(move |mut connection| {
        Box::pin(async move {
            connection.execute_for(player, &[FENCE]).await?;
            mark_banned(&mut connection, player, Some(now)).await?;
            connection.execute_for(player, &[UNFRIEND]).await?;
            connection.execute_for(player, ISOLATE).await?;
            connection.execute(entry).await?;
            leaderboards::store::withdraw(&mut connection, player).await
        })
    })
    .await
}

/// Results come back, if need be by a job, and friends do not.
pub async fn lift_ban(db: &Database, player: PlayerId, entry: Statement) -> Result<()> {
    db.transact(move |mut connection| {
        Box::pin(async move {
            mark_banned(&mut connection, player, None).await?;
            connection.execute(entry).await?;
            leaderboards::store::recount(&mut connection, player).await
        })
    })
    .await
}

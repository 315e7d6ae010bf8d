//! Taking a player out of everyone's sight: by a ban, which can be lifted, or for good.

use parlor_shared::{day::Timestamp, protocol::PlayerId};

use super::{Connection, Store, bests, players::no_player, sql};
use crate::error::Result;

/// It waits for a result that is being committed, and keeps later ones from being written.
const FENCE: &str = "UPDATE runs SET epoch = epoch + 1 WHERE player_id = $1 AND ended_at IS NULL";

async fn execute_each(
    db: &mut Connection<'_>,
    player: PlayerId,
    statements: &[&'static str],
) -> Result<()> {
    for text in statements {
        db.execute(sql(text).bind(player)).await?;
    }
    Ok(())
}

impl Store {
    /// With `None`, lifts the ban: results come back, and friends do not.
    pub async fn set_banned(&self, player: PlayerId, since: Option<Timestamp>) -> Result<()> {
        const ISOLATE: &[&str] = &[
            "DELETE FROM ties WHERE (player_id = $1 OR other_id = $1) AND kind <> 'blocked'",
            "DELETE FROM invitations WHERE player_id = $1 OR from_id = $1",
            "DELETE FROM entrants WHERE player_id = $1",
            "DELETE FROM reports WHERE player_id = $1",
            "DELETE FROM ghosts WHERE run_id IN (SELECT id FROM runs WHERE player_id = $1)",
        ];
        let mark = sql("UPDATE players SET banned_at = $2 WHERE id = $1 RETURNING id");
        self.transact(move |mut db| {
            Box::pin(async move {
                execute_each(&mut db, player, if since.is_some() { &[FENCE] } else { &[] }).await?;
                db.optional::<()>(mark.bind(player).bind(since)).await?.ok_or_else(no_player)?;
                execute_each(&mut db, player, if since.is_some() { ISOLATE } else { &[] }).await?;
                bests::recount(&mut db, player).await
            })
        })
        .await?;
        self.outbox_filled.notify_one();
        Ok(())
    }

    /// Deletes every row of the player's. Tables that are not named here cascade.
    pub async fn erase_player(&self, player: PlayerId) -> Result<()> {
        const ERASE: &[&str] = &[
            "DELETE FROM bests WHERE player_id = $1",
            "DELETE FROM attempts WHERE player_id = $1",
            "DELETE FROM ledger WHERE player_id = $1",
            "DELETE FROM actions WHERE run_id IN (SELECT id FROM runs WHERE player_id = $1)",
            "DELETE FROM runs WHERE player_id = $1",
            "DELETE FROM tokens WHERE player_id = $1",
            "DELETE FROM players WHERE id = $1",
        ];
        self.transact(move |mut db| {
            Box::pin(async move {
                execute_each(&mut db, player, &[FENCE]).await?;
                bests::withdraw(&mut db, player).await?;
                execute_each(&mut db, player, ERASE).await
            })
        })
        .await?;
        self.outbox_filled.notify_one();
        Ok(())
    }
}

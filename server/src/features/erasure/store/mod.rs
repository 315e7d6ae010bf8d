//! Taking a player out of everyone's sight: by a ban, which can be lifted, or for good.

mod idle;

use parlor_shared::{day::Timestamp, protocol::PlayerId};

use crate::{
    features::{leaderboards, players::store::no_player},
    platform::{
        db::{Connection, Store, sql, sql_with_ids},
        error::Result,
    },
};

/// It waits for a result that is being committed, and keeps later ones from being written.
const FENCE: &str = "UPDATE runs SET epoch = epoch + 1 WHERE player_id = $1 AND ended_at IS NULL";
const ISOLATE: &[&str] = &[
    "DELETE FROM invitations WHERE player_id = $1 OR from_id = $1",
    "DELETE FROM entrants WHERE player_id = $1",
    "DELETE FROM reports WHERE player_id = $1",
    "DELETE FROM ghosts WHERE run_id IN (SELECT id FROM runs WHERE player_id = $1)",
];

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

/// Fails for a player who is being erased.
async fn mark_banned(
    db: &mut Connection<'_>,
    player: PlayerId,
    since: Option<Timestamp>,
) -> Result<()> {
    let mark = sql("UPDATE players SET banned_at = $2 WHERE id = $1 AND name <> '' RETURNING id");
    db.optional::<()>(mark.bind(player).bind(since)).await?.ok_or_else(no_player)
}

impl Store {
    pub async fn ban(&self, player: PlayerId, now: Timestamp) -> Result<()> {
        const UNFRIEND: &str =
            "DELETE FROM ties WHERE (player_id = $1 OR other_id = $1) AND kind <> 'blocked'";
        let banned = self.transact(move |mut db| {
            Box::pin(async move {
                execute_each(&mut db, player, &[FENCE]).await?;
                mark_banned(&mut db, player, Some(now)).await?;
                execute_each(&mut db, player, &[UNFRIEND]).await?;
                execute_each(&mut db, player, ISOLATE).await?;
                leaderboards::store::withdraw(&mut db, player).await
            })
        });
        banned.await.inspect(|()| self.outbox_filled.notify_one())
    }

    /// Results come back, if need be by a job, and friends do not.
    pub async fn lift_ban(&self, player: PlayerId) -> Result<()> {
        let lifted = self.transact(move |mut db| {
            Box::pin(async move {
                mark_banned(&mut db, player, None).await?;
                leaderboards::store::recount(&mut db, player).await
            })
        });
        lifted.await.inspect(|()| self.outbox_filled.notify_one())
    }

    /// Removes the player's name, their ways in and all that others see of them, and leaves a job
    /// for their runs. Until that is done they are a banned player with no name.
    pub async fn begin_erasing(&self, player: PlayerId, now: Timestamp) -> Result<()> {
        const FORGET: &[&str] = &[
            "DELETE FROM tokens WHERE player_id = $1",
            "DELETE FROM keys WHERE player_id = $1",
            "DELETE FROM ties WHERE player_id = $1 OR other_id = $1",
            "INSERT INTO player_jobs (player_id, kind, after_run) VALUES ($1, 'erase', 0)
             ON CONFLICT (player_id) DO UPDATE SET kind = 'erase'",
        ];
        let blank = sql("UPDATE players SET name = '', settings = '{}', banned_at = $2
             WHERE id = $1 RETURNING id");
        let begun = self.transact(move |mut db| {
            Box::pin(async move {
                execute_each(&mut db, player, &[FENCE]).await?;
                if db.optional::<()>(blank.bind(player).bind(now)).await?.is_none() {
                    return Ok(());
                }
                execute_each(&mut db, player, FORGET).await?;
                execute_each(&mut db, player, ISOLATE).await?;
                leaderboards::store::withdraw(&mut db, player).await
            })
        });
        begun.await.inspect(|()| self.outbox_filled.notify_one())
    }
}

/// Erases some of the player's runs, and the player once none is left. Tables that are not named
/// here cascade.
pub async fn erase_next(db: &mut Connection<'_>, player: PlayerId, limit: u32) -> Result<()> {
    const ERASE_PLAYER: &[&str] = &[
        "DELETE FROM attempts WHERE player_id = $1",
        "DELETE FROM ledger WHERE player_id = $1",
        "DELETE FROM tokens WHERE player_id = $1",
        "DELETE FROM players WHERE id = $1",
    ];
    let query = sql("SELECT id FROM runs WHERE player_id = $1 ORDER BY id LIMIT $2");
    let runs = db.all(query.bind(player).bind(limit)).await?;
    let runs: Vec<i64> = runs.into_iter().map(|(id,)| id).collect();
    if !runs.is_empty() {
        for erase in [
            sql_with_ids!("DELETE FROM bests WHERE run_id", in "$1"),
            sql_with_ids!("DELETE FROM attempts WHERE run_id", in "$1"),
            // Before the actions, so that it waits for a commit that is adding to them.
            sql_with_ids!("DELETE FROM runs WHERE id", in "$1"),
            sql_with_ids!("DELETE FROM actions WHERE run_id", in "$1"),
        ] {
            db.execute(erase.bind(runs.clone())).await?;
        }
    }
    if runs.len() < limit as usize {
        execute_each(db, player, ERASE_PLAYER).await?;
    }
    Ok(())
}

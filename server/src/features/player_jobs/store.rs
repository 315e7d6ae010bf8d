//! Work on one player's rows that may be too long for one transaction. Each step commits its own
//! progress, so any node can go on from there.

use parlor_shared::protocol::{PlayerId, RunId};

use crate::{
    features::{erasure, leaderboards},
    platform::{
        db::{Backend, Connection, Store, sql},
        error::Result,
    },
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Job {
    /// Offers the player's runs that follow this one to the leaderboards.
    Recount(RunId),
    Erase,
}

/// Orders the steps of a job with bans, strikes and each other.
pub async fn lock_player(db: &mut Connection<'_>, player: PlayerId) -> Result<()> {
    db.execute(sql("UPDATE players SET coins = coins WHERE id = $1").bind(player)).await
}

async fn job_of(db: &mut Connection<'_>, player: PlayerId) -> Result<Option<Job>> {
    let query = sql("SELECT kind = 'erase', after_run FROM player_jobs WHERE player_id = $1");
    let row = db.optional(query.bind(player)).await?;
    Ok(row.map(|(erases, after)| if erases { Job::Erase } else { Job::Recount(RunId(after)) }))
}

impl Store {
    pub async fn players_with_jobs(&self) -> Result<Vec<PlayerId>> {
        self.player_ids(sql("SELECT player_id FROM player_jobs ORDER BY player_id")).await
    }

    /// Does a step of up to `limit` runs, and returns the job if there is more to do.
    pub async fn advance_job(&self, player: PlayerId, limit: u32) -> Result<Option<Job>> {
        let advanced = self.transact(move |mut db| {
            Box::pin(async move {
                lock_player(&mut db, player).await?;
                match job_of(&mut db, player).await? {
                    None => return Ok(None),
                    Some(Job::Erase) => erasure::store::erase_next(&mut db, player, limit).await?,
                    Some(Job::Recount(after)) => {
                        leaderboards::store::offer_next(&mut db, player, after, limit).await?;
                    }
                }
                job_of(&mut db, player).await
            })
        });
        advanced.await.inspect(|_| self.outbox_filled.notify_one())
    }

    /// SQLite's files keep what was deleted until they are wiped. Postgres vacuums by itself.
    pub async fn purge_deleted_rows(&self) {
        if let Backend::Sqlite(sqlite) = &self.backend {
            sqlite.wipe().await;
        }
    }
}

//! The steps of a player's job.

use parlor_shared::protocol::{PlayerId, RunId};

use crate::{
    features::leaderboards,
    platform::{
        db::{Connection, Database, sql, sql_with_ids},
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
pub async fn lock_for_job(connection: &mut Connection<'_>, player: PlayerId) -> Result<()> {
    connection.execute(sql("UPDATE players SET coins = coins WHERE id = $1").bind(player)).await
}

async fn job_of(connection: &mut Connection<'_>, player: PlayerId) -> Result<Option<Job>> {
    let query = sql("SELECT kind = 'erase', after_run FROM player_jobs WHERE player_id = $1");
    let row = connection.optional(query.bind(player)).await?;
    Ok(row.map(|(erases, after)| if erases { Job::Erase } else { Job::Recount(RunId(after)) }))
}

pub async fn players_with_jobs(db: &Database) -> Result<Vec<PlayerId>> {
    db.player_ids(sql("SELECT player_id FROM player_jobs ORDER BY player_id")).await
}

/// Does a step of up to `limit` runs, and returns the job if there is more to do.
pub async fn advance_job(db: &Database, player: PlayerId, limit: u32) -> Result<Option<Job>> {
    db.transact(move |mut connection| {
        Box::pin(async move {
            lock_for_job(&mut connection, player).await?;
            match job_of(&mut connection, player).await? {
                None => return Ok(None),
                Some(Job::Erase) => erase_next(&mut connection, player, limit).await?,
                Some(Job::Recount(after)) => {
                    leaderboards::store::recount_next_runs(&mut connection, player, after, limit)
                        .await?;
                }
            }
            job_of(&mut connection, player).await
        })
    })
    .await
}

/// Erases some of the player's runs, and the player once none is left. Tables that are not named
/// here cascade.
async fn erase_next(connection: &mut Connection<'_>, player: PlayerId, limit: u32) -> Result<()> {
    const ERASE_PLAYER: &[&str] = &[
        "DELETE FROM attempts WHERE player_id = $1",
        "DELETE FROM ledger WHERE player_id = $1",
        "DELETE FROM tokens WHERE player_id = $1",
        "DELETE FROM players WHERE id = $1",
    ];
    let query = sql("SELECT id FROM runs WHERE player_id = $1 ORDER BY id LIMIT $2");
    let runs = connection.all(query.bind(player).bind(limit)).await?;
    let runs: Vec<i64> = runs.into_iter().map(|(id,)| id).collect();
    if !runs.is_empty() {
        for erase in [
            sql_with_ids!("DELETE FROM bests WHERE run_id", in "$1"),
            sql_with_ids!("DELETE FROM attempts WHERE run_id", in "$1"),
            // Before the actions, so that it waits for a commit that is adding to them.
            sql_with_ids!("DELETE FROM runs WHERE id", in "$1"),
            sql_with_ids!("DELETE FROM actions WHERE run_id", in "$1"),
        ] {
            connection.execute(erase.bind(runs.clone())).await?;
        }
    }
    if runs.len() < limit as usize {
        connection.execute_for(player, ERASE_PLAYER).await?;
    }
    Ok(())
}

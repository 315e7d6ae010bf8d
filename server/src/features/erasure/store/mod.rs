//! Takes a player out of everyone's sight for good. One transaction does it for every feature, so
//! that the order of its locks can be read in one place.

mod idle;

use parlor_shared::{day::Timestamp, protocol::PlayerId};

pub use self::idle::{date_unknown_visits, idleness, latest_bots};
use crate::{
    features::leaderboards,
    platform::{
        db::{Database, sql},
        error::Result,
    },
};

/// The tables that hold names.
pub const PERSONAL_TABLES: &[&str] = &["club_members", "entrants", "players", "reports", "ties"];

/// It waits for a result that is being committed, and keeps later ones from being written.
pub const FENCE: &str =
    "UPDATE runs SET epoch = epoch + 1 WHERE player_id = $1 AND ended_at IS NULL";
pub const ISOLATE: &[&str] = &[
    "DELETE FROM invitations WHERE player_id = $1 OR from_id = $1",
    "UPDATE entrants SET present_until = 0, is_ready = FALSE WHERE player_id = $1",
    "DELETE FROM reports WHERE player_id = $1",
    "DELETE FROM ghosts WHERE run_id IN (SELECT id FROM runs WHERE player_id = $1)",
];

/// Removes the player's name, their ways in and all that others see of them, and leaves a job
/// for their runs. Until that is done they are a banned player with no name.
pub async fn begin_erasing(db: &Database, player: PlayerId, now: Timestamp) -> Result<()> {
    const FORGET: &[&str] = &[
        "DELETE FROM tokens WHERE player_id = $1",
        "DELETE FROM keys WHERE player_id = $1",
        "DELETE FROM read_keys WHERE maker_id = $1",
        "DELETE FROM ties WHERE player_id = $1 OR other_id = $1",
        // A club passes to its longest-standing host, or else member, and closes if it has none.
        "UPDATE club_members SET role = 'owner' WHERE (club_id, player_id) IN
         (SELECT club_id, (SELECT player_id FROM club_members heir
             WHERE heir.club_id = owned.club_id AND role IN ('host', 'member')
             ORDER BY role, joined_at, player_id LIMIT 1)
          FROM club_members owned WHERE player_id = $1 AND role = 'owner')",
        "DELETE FROM clubs WHERE id IN (SELECT club_id FROM club_members WHERE player_id = $1)
         AND NOT EXISTS (SELECT 1 FROM club_members
             WHERE club_id = clubs.id AND player_id <> $1 AND role = 'owner')",
        "DELETE FROM club_members WHERE player_id = $1",
        "DELETE FROM private_races WHERE code IN (SELECT code FROM entrants WHERE player_id = $1)
         AND NOT EXISTS (SELECT 1 FROM entrants WHERE code = private_races.code AND player_id <> $1)",
        "DELETE FROM entrants WHERE player_id = $1",
        "DELETE FROM race_results WHERE player_id = $1",
        "INSERT INTO player_jobs (player_id, kind, after_run) VALUES ($1, 'erase', 0)
         ON CONFLICT (player_id) DO UPDATE SET kind = 'erase'",
    ];
    let blank = sql("UPDATE players SET name = '', replaced_name = NULL, role = NULL,
             settings = '{}', banned_at = $2
         WHERE id = $1 RETURNING id");
    db.transact(move |mut connection| {
        Box::pin(async move {
            connection.execute_for(player, &[FENCE]).await?;
            if connection.optional::<()>(blank.bind(player).bind(now)).await?.is_none() {
                return Ok(());
            }
            connection.execute_for(player, FORGET).await?;
            connection.execute_for(player, ISOLATE).await?;
            leaderboards::store::withdraw(&mut connection, player).await
        })
    })
    .await
}

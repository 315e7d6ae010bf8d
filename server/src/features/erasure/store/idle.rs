//! Players who may be erased: guests who have left nothing behind, and bots.

use parlor_shared::{day::Timestamp, protocol::PlayerId};

use crate::platform::{
    db::{Database, sql},
    error::Result,
    population::Population,
};

/// Each with whether its erasure has begun.
pub async fn latest_bots(db: &Database, limit: u32) -> Result<Vec<(PlayerId, bool)>> {
    let query =
        sql("SELECT id, name = '' FROM players WHERE league = $1 ORDER BY id DESC LIMIT $2");
    let rows = db.all(query.bind(Population::Bots).bind(limit)).await?;
    Ok(rows.into_iter().map(|(id, has_begun)| (PlayerId(id), has_begun)).collect())
}

/// A token that was stored before visits were noted may have been used just now.
pub async fn date_unknown_visits(db: &Database, player: PlayerId, now: Timestamp) -> Result<()> {
    let date = sql("UPDATE tokens SET seen_at = $2 WHERE player_id = $1 AND seen_at IS NULL");
    db.execute(date.bind(player).bind(now)).await
}

/// The players that follow `after`, and whether each was made before `before` and has no
/// move, no role, no club, no friend, no recovery code, and no later run or visit.
pub async fn idleness(
    db: &Database,
    before: Timestamp,
    after: PlayerId,
    limit: u32,
) -> Result<Vec<(PlayerId, bool)>> {
    // A ban is kept, since erasing the player would lift it.
    let query =
        sql("SELECT id, CASE WHEN created_at >= $1 OR banned_at IS NOT NULL OR role IS NOT NULL
             THEN FALSE ELSE
             NOT EXISTS (SELECT 1 FROM runs WHERE player_id = players.id AND (starts_at >= $1
                 OR EXISTS (SELECT 1 FROM actions WHERE run_id = runs.id)
                 OR EXISTS (SELECT 1 FROM packed_logs WHERE run_id = runs.id)))
             AND NOT EXISTS (SELECT 1 FROM tokens WHERE player_id = players.id
                 AND (seen_at >= $1 OR tokens.created_at >= $1))
             AND NOT EXISTS (SELECT 1 FROM club_members WHERE player_id = players.id
                 AND role <> 'asking')
             AND NOT EXISTS (SELECT 1 FROM unconfirmed_keys WHERE player_id = players.id)
             AND NOT EXISTS (SELECT 1 FROM ties WHERE player_id = players.id AND kind = 'friend')
             AND NOT EXISTS (SELECT 1 FROM keys WHERE player_id = players.id AND expires_at IS NULL)
         END FROM players WHERE id > $2 ORDER BY id LIMIT $3");
    let rows = db.all(query.bind(before).bind(after).bind(limit)).await?;
    Ok(rows.into_iter().map(|(id, is_idle)| (PlayerId(id), is_idle)).collect())
}

//! Whether one player can have seen another's name. Any id can be guessed, and a request shows the name.

use parlor_shared::protocol::PlayerId;

use crate::{
    features::players::Account,
    platform::{
        db::{Database, sql},
        error::Result,
    },
};

/// On a leaderboard, in a club, in a private race or in one of the player's latest heats.
pub async fn can_have_met(db: &Database, player: &Account, other: PlayerId) -> Result<bool> {
    let query = sql("SELECT 1 FROM players WHERE id = $2 AND league = $3 AND (
         EXISTS (SELECT 1 FROM bests JOIN runs ON runs.id = run_id
             WHERE bests.player_id = $2 AND is_public)
         OR EXISTS (SELECT 1 FROM club_members ours JOIN club_members theirs USING (club_id)
             WHERE ours.player_id = $1 AND ours.role IN ('owner', 'host', 'member')
             AND theirs.player_id = $2 AND theirs.role IN ('owner', 'host', 'member'))
         OR EXISTS (SELECT 1 FROM entrants ours JOIN entrants theirs USING (code)
             WHERE ours.player_id = $1 AND theirs.player_id = $2)
         OR EXISTS (SELECT 1 FROM runs WHERE player_id = $2 AND heat IN
             (SELECT heat FROM runs WHERE player_id = $1 ORDER BY id DESC LIMIT 20)))");
    Ok(db
        .optional::<()>(query.bind(player.id).bind(other).bind(player.population))
        .await?
        .is_some())
}

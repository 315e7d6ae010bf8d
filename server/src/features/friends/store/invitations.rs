//! Friends' calls to private races. Each friend has one open call to a player.

use parlor_shared::{
    day::Timestamp,
    protocol::{Invitation, Player, PlayerId},
};

use crate::platform::{
    db::{Database, sql, sql_with_ids},
    error::Result,
};

/// Whether the two are friends, and so the invitation was made.
pub async fn add_invitation(
    db: &Database,
    from: PlayerId,
    player: PlayerId,
    code: &str,
) -> Result<bool> {
    let invite = sql("INSERT INTO invitations (from_id, player_id, code)
         SELECT player_id, other_id, $3 FROM ties
         WHERE player_id = $1 AND other_id = $2 AND kind = 'friend'
         ON CONFLICT (player_id, from_id) DO UPDATE SET code = $3 RETURNING code");
    Ok(db.write::<()>(invite.bind(from).bind(player).bind(code)).await?.is_some())
}

/// Whether there was one.
pub async fn drop_invitations(db: &Database, player: PlayerId, code: &str) -> Result<bool> {
    let delete = sql("DELETE FROM invitations WHERE player_id = $1 AND code = $2 RETURNING code");
    Ok(db.write::<()>(delete.bind(player).bind(code)).await?.is_some())
}

/// Each with the player who is invited.
pub async fn list_invitations(
    db: &Database,
    players: &[PlayerId],
    now: Timestamp,
) -> Result<Vec<(PlayerId, Invitation)>> {
    let query = sql_with_ids!(
        "SELECT player_id, code, game, from_id, (SELECT name FROM players WHERE id = from_id)
         FROM invitations JOIN private_races USING (code) JOIN race_rounds USING (code, round)
         WHERE expires_at > $2 AND NOT is_over AND player_id",
        in "$1";
        "ORDER BY expires_at DESC, from_id"
    );
    let read = |(player, code, game, id, name)| {
        (PlayerId(player), Invitation { code, game, from: Player { id: PlayerId(id), name } })
    };
    let rows = db.all(query.bind_ids(players.iter().copied()).bind(now)).await?;
    Ok(rows.into_iter().map(read).collect())
}

//! Friends' calls to private races. Each friend has one open call to a player.

use parlor_shared::{
    day::Timestamp,
    protocol::{Invitation, Player, PlayerId},
};

use crate::platform::{
    db::{Database, sql},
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

pub async fn list_invitations(
    db: &Database,
    player: PlayerId,
    now: Timestamp,
) -> Result<Vec<Invitation>> {
    let query = sql("SELECT code, game, from_id, name FROM invitations
         JOIN private_races USING (code) JOIN players ON players.id = from_id
         WHERE player_id = $1 AND expires_at > $2 ORDER BY expires_at DESC, from_id");
    let read =
        |(code, game, id, name)| Invitation { code, game, from: Player { id: PlayerId(id), name } };
    Ok(db.all(query.bind(player).bind(now)).await?.into_iter().map(read).collect())
}

//! Who shares a race with whom, and who has seen a deal.

use parlor_shared::{
    day::Timestamp,
    protocol::{PlayerId, RunId},
};

use crate::{
    features::runs::PRIVATE,
    platform::{
        codes,
        db::{Database, sql},
        error::Result,
    },
};

/// Whether the player of a row of `runs` had seen its deal: on a daily, if the run is not ranked.
macro_rules! unplaced {
    () => {
        "(runs.day IS NOT NULL AND runs.board IS NULL OR EXISTS
         (SELECT 1 FROM peeks WHERE peeks.player_id = runs.player_id AND peeks.heat = runs.heat))"
    };
}

pub(crate) use unplaced;

/// How a viewer stands to the heat of another player's run.
#[derive(Default)]
pub struct Rivalry {
    /// The viewer is in the lobby of the private race that the run is in, which is still open.
    pub shares_race: bool,
    /// The viewer is racing on the same fresh deal.
    pub is_racing: bool,
    /// The heat is private, and the viewer has no lane in it.
    pub could_join: bool,
}

/// Public heats that start together share a deal.
pub async fn rivalry(
    db: &Database,
    viewer: PlayerId,
    run: RunId,
    now: Timestamp,
) -> Result<Rivalry> {
    let query = sql("SELECT
         EXISTS (SELECT 1 FROM entrants JOIN private_races USING (code)
             WHERE player_id = $1 AND present_until > $4 AND expires_at > $4
             AND theirs.heat LIKE $3 || code || '/%'),
         EXISTS (SELECT 1 FROM runs WHERE player_id = $1 AND game = theirs.game
             AND ended_at IS NULL AND kind = 'race'
             AND (heat = theirs.heat OR starts_at = theirs.starts_at)),
         coalesce(heat, '') LIKE $3 || '%'
             AND NOT EXISTS (SELECT 1 FROM runs WHERE heat = theirs.heat AND player_id = $1)
         FROM runs theirs WHERE id = $2");
    let row = db.optional(query.bind(viewer).bind(run).bind(PRIVATE).bind(now)).await?;
    Ok(row.map_or_else(Rivalry::default, |(shares_race, is_racing, could_join)| Rivalry {
        shares_race,
        is_racing,
        could_join,
    }))
}

/// Remembers that the viewer saw a board of this run's heat.
pub async fn note_peek(db: &Database, viewer: PlayerId, run: RunId) -> Result<()> {
    let note = sql("INSERT INTO peeks (player_id, heat)
         SELECT $1, heat FROM runs WHERE id = $2 ON CONFLICT DO NOTHING");
    db.execute(note.bind(viewer).bind(run)).await
}

/// Those who are in the lobby of an open race, and its code, for each race in whose lobby
/// the player is or in which they are still racing.
pub async fn rivals(
    db: &Database,
    player: PlayerId,
    now: Timestamp,
) -> Result<Vec<(PlayerId, String)>> {
    let query = sql("SELECT theirs.player_id, ours.code FROM entrants ours
         JOIN private_races race ON race.code = ours.code AND race.expires_at > $2
         JOIN entrants theirs ON theirs.code = ours.code AND theirs.present_until > $2
         WHERE ours.player_id = $1 AND (ours.present_until > $2 OR EXISTS (
             SELECT 1 FROM runs WHERE player_id = $1 AND ended_at IS NULL
             AND heat LIKE $3 || ours.code || '/%'))");
    let rows = db.all(query.bind(player).bind(now).bind(PRIVATE)).await?;
    Ok(rows.into_iter().map(|(id, code)| (PlayerId(id), code)).collect())
}

/// Erases some peeks that cost no place and never will, since their race has closed, and returns
/// whether there were any.
pub async fn erase_spent_peeks(db: &Database, now: Timestamp, limit: u32) -> Result<bool> {
    let erase = sql("DELETE FROM peeks WHERE (player_id, heat) IN
         (SELECT player_id, heat FROM peeks old
          WHERE NOT EXISTS (SELECT 1 FROM runs WHERE heat = old.heat AND player_id = old.player_id)
          AND NOT EXISTS (SELECT 1 FROM private_races WHERE expires_at > $2
              AND code = substr(old.heat, length($1) + 1, CAST($3 AS INT))) LIMIT $4)
         RETURNING heat");
    let erase = erase.bind(PRIVATE).bind(now).bind(codes::SHORT as u32).bind(limit);
    Ok(db.write::<()>(erase).await?.is_some())
}

/// The members of the clubs that the player lets watch them, in order.
pub async fn clubmates(db: &Database, player: PlayerId) -> Result<Vec<PlayerId>> {
    let query = sql("SELECT DISTINCT theirs.player_id
         FROM club_members ours JOIN club_members theirs USING (club_id)
         WHERE ours.player_id = $1 AND ours.may_watch AND ours.role IN ('owner', 'host', 'member')
         AND theirs.role IN ('owner', 'host', 'member') ORDER BY 1");
    db.player_ids(query.bind(player)).await
}

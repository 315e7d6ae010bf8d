//! Who shares a race with whom, and who has seen a deal.

use parlor_shared::{
    day::Timestamp,
    protocol::{PlayerId, RunId},
};

use super::Viewer;
use crate::{
    features::runs::PRIVATE,
    platform::{
        codes,
        db::{Database, sql, sql_with_ids},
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
    /// The run is in a private race that is still open. The viewer is in its lobby, or has its
    /// code and the round is scored or on show.
    pub shares_race: bool,
    /// The viewer is racing on the same fresh deal.
    pub is_racing: bool,
    /// The heat is private, and the viewer has no lane in it.
    pub could_join: bool,
}

/// Public heats that start together share a deal.
pub async fn rivalry(
    db: &Database,
    (viewer, link): (PlayerId, Option<&str>),
    run: RunId,
    now: Timestamp,
) -> Result<Rivalry> {
    let query = sql("SELECT
         EXISTS (SELECT 1 FROM entrants JOIN private_races USING (code)
             WHERE player_id = $1 AND present_until > $4 AND expires_at > $4
             AND theirs.heat LIKE $3 || code || '/%')
         OR EXISTS (SELECT 1 FROM race_rounds JOIN private_races USING (code)
             WHERE code = $5 AND expires_at > $4 AND (is_scored OR shows_boards)
             AND theirs.heat = $3 || code || '/' || race_rounds.round),
         EXISTS (SELECT 1 FROM runs WHERE player_id = $1 AND game = theirs.game
             AND ended_at IS NULL AND kind = 'race'
             AND (heat = theirs.heat OR starts_at = theirs.starts_at)),
         coalesce(heat, '') LIKE $3 || '%'
             AND NOT EXISTS (SELECT 1 FROM runs WHERE heat = theirs.heat AND player_id = $1)
             AND NOT EXISTS (SELECT 1 FROM race_results WHERE run_id = theirs.id)
         FROM runs theirs WHERE id = $2");
    let query = query.bind(viewer).bind(run).bind(PRIVATE).bind(now);
    let row = db.optional(query.bind(link.and_then(codes::read))).await?;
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

/// A way in to a player through a private race.
pub struct RaceAccess {
    /// `None` is anyone with the code.
    rival: Option<PlayerId>,
    pub code: String,
}

impl RaceAccess {
    pub fn admits(&self, Viewer { account, link }: Viewer<'_>) -> bool {
        match self.rival {
            Some(rival) => account.is_some_and(|account| account.id == rival),
            None => link == Some(&self.code),
        }
    }
}

/// For each open race in whose lobby the player is, or in which they are still racing: those of
/// `viewers` who are in its lobby, and its big screens if it shows boards.
pub async fn race_access(
    db: &Database,
    player: PlayerId,
    viewers: Vec<PlayerId>,
    now: Timestamp,
) -> Result<Vec<RaceAccess>> {
    let query = sql_with_ids!(
        "WITH shared AS (SELECT code, shows_boards FROM entrants ours JOIN private_races USING (code)
             WHERE player_id = $1 AND expires_at > $2 AND (present_until > $2 OR EXISTS (
                 SELECT 1 FROM runs WHERE player_id = $1 AND ended_at IS NULL
                 AND heat LIKE $3 || ours.code || '/%')))
         SELECT player_id, code FROM entrants JOIN shared USING (code)
         WHERE present_until > $2 AND player_id",
        in "$4";
        "UNION ALL SELECT NULL, code FROM shared WHERE shows_boards"
    );
    let query = query.bind(player).bind(now).bind(PRIVATE).bind_ids(viewers);
    let rows: Vec<(Option<i64>, String)> = db.all(query).await?;
    Ok(rows.into_iter().map(|(id, code)| RaceAccess { rival: id.map(PlayerId), code }).collect())
}

/// Erases some peeks that cost no place and never will, since their race has closed, and returns
/// whether there were any.
pub async fn erase_spent_peeks(db: &Database, now: Timestamp, limit: u32) -> Result<bool> {
    let erase = sql("DELETE FROM peeks WHERE (player_id, heat) IN
         (SELECT player_id, heat FROM peeks old
          WHERE NOT EXISTS (SELECT 1 FROM runs WHERE heat = old.heat AND player_id = old.player_id)
          AND NOT EXISTS (SELECT 1 FROM private_races WHERE expires_at > $2 AND NOT is_over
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

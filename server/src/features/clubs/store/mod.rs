//! Clubs, and who is in them.

pub mod changes;
pub mod results;

use parlor_shared::{
    day::Day,
    protocol::{ClubId, ClubRole, Player, PlayerId, api::ClubSummary},
};

use crate::platform::{
    db::{AnyRow, Database, Row, Statement, sql},
    error::{Error, Result},
    population::Population,
};

pub struct Club {
    pub id: ClubId,
    pub name: String,
    pub code: String,
    pub needs_approval: bool,
    pub crowned_until: Day,
}

pub struct Entry {
    /// With the name that they have in the club.
    pub player: Player,
    pub role: ClubRole,
    pub may_watch: bool,
}

pub fn no_club() -> Error {
    Error::not_found("club")
}

pub fn read_role(name: &str) -> Result<ClubRole> {
    name.parse().map_err(|cause| Error::unreadable("role", cause))
}

fn read_day(text: &str) -> Result<Day> {
    text.parse().map_err(|cause| Error::unreadable("day", cause))
}

/// A condition on `club_members`: they are in the club, and not banned from the site.
macro_rules! is_in {
    () => {
        " club_members.role IN ('owner', 'host', 'member')
          AND (SELECT banned_at FROM players WHERE id = club_members.player_id) IS NULL "
    };
}
use is_in;

/// `$1` is the player who looks, and `$2` today.
macro_rules! select_summaries {
    ($rest:literal) => {
        sql(concat!(
            "SELECT id, name, needs_approval, is_invitation,
             (SELECT role FROM club_members WHERE club_id = clubs.id AND player_id = $1) AS role,
             (SELECT count(*) FROM club_members WHERE club_id = clubs.id AND role = 'asking'
                 AND (SELECT banned_at FROM players WHERE id = player_id) IS NULL) AS asking,
             (SELECT count(*) FROM club_members WHERE club_id = clubs.id AND",
            is_in!(),
            ") AS members, (SELECT count(*) FROM club_members WHERE club_id = clubs.id AND",
            is_in!(),
            "AND EXISTS (SELECT 1 FROM runs WHERE player_id = club_members.player_id AND day = $2
                 AND EXISTS (SELECT 1 FROM bests WHERE run_id = runs.id AND board = $2))) AS played
             FROM clubs WHERE ",
            $rest
        ))
    };
}

struct SummaryRow(ClubSummary);

impl Row for SummaryRow {
    fn read(row: &AnyRow) -> Result<Self> {
        let role = row.get::<Option<String>>("role")?.as_deref().map(read_role).transpose()?;
        let count = |column| row.get::<i64>(column).map(|count| count as u32);
        Ok(Self(ClubSummary {
            id: ClubId(row.get("id")?),
            name: row.get("name")?,
            needs_approval: row.get("needs_approval")?,
            is_invitation: row.get("is_invitation")?,
            members: count("members")?,
            played: count("played")?,
            asking: if role >= Some(ClubRole::Host) { count("asking")? } else { 0 },
            role,
        }))
    }
}

async fn summaries(db: &Database, query: Statement) -> Result<Vec<ClubSummary>> {
    Ok(db.all(query).await?.into_iter().map(|SummaryRow(summary)| summary).collect())
}

pub async fn clubs_of(db: &Database, player: PlayerId, today: Day) -> Result<Vec<ClubSummary>> {
    let query = select_summaries!(
        "id IN (SELECT club_id FROM club_members WHERE player_id = $1 AND role <> 'barred') ORDER BY id"
    );
    summaries(db, query.bind(player).bind(today)).await
}

pub async fn with_code(
    db: &Database,
    (player, population): (PlayerId, Population),
    code: String,
    today: Day,
) -> Result<ClubSummary> {
    let query = select_summaries!("code = $3 AND league = $4");
    summaries(db, query.bind(player).bind(today).bind(code).bind(population))
        .await?
        .pop()
        .ok_or_else(no_club)
}

/// People's clubs, newest first.
pub async fn all(db: &Database, before: i64, limit: u32, today: Day) -> Result<Vec<ClubSummary>> {
    let query = select_summaries!("id < $3 AND league = 'people' ORDER BY id DESC LIMIT $4");
    summaries(db, query.bind(0_i64).bind(today).bind(before).bind(limit)).await
}

pub async fn find(db: &Database, id: ClubId) -> Result<Club> {
    let query = sql("SELECT name, code, needs_approval, crowned_until FROM clubs WHERE id = $1");
    let row: Option<(_, _, _, String)> = db.optional(query.bind(id)).await?;
    let (name, code, needs_approval, crowned_until) = row.ok_or_else(no_club)?;
    Ok(Club { id, name, code, needs_approval, crowned_until: read_day(&crowned_until)? })
}

/// To anyone who is not in it, a club does not exist.
pub async fn role_in(db: &Database, club: ClubId, player: PlayerId) -> Result<ClubRole> {
    let query = sql(concat!(
        "SELECT role FROM club_members WHERE club_id = $1 AND player_id = $2 AND",
        is_in!()
    ));
    let (role,): (String,) =
        db.optional(query.bind(club).bind(player)).await?.ok_or_else(no_club)?;
    read_role(&role)
}

/// In order of joining, with those who are asking or barred.
pub async fn entries(db: &Database, club: ClubId) -> Result<Vec<Entry>> {
    let query = sql("SELECT id, coalesce(club_members.name, players.name), club_members.role,
             may_watch AND audience <> 'nobody'
         FROM club_members JOIN players ON id = player_id
         WHERE club_id = $1 AND banned_at IS NULL ORDER BY joined_at, id");
    let read = |(id, name, role, may_watch): (i64, String, String, bool)| {
        Ok(Entry { player: Player { id: PlayerId(id), name }, role: read_role(&role)?, may_watch })
    };
    db.all(query.bind(club)).await?.into_iter().map(read).collect()
}

/// Every row of the player's, for their export.
pub async fn memberships(db: &Database, player: PlayerId) -> Result<Vec<serde_json::Value>> {
    let query = sql("SELECT id, clubs.name, role, club_members.name, may_watch, joined_at
         FROM club_members JOIN clubs ON id = club_id WHERE player_id = $1 ORDER BY id");
    type Row = (i64, String, String, Option<String>, bool, i64);
    let read = |(id, club, role, name, may_watch, joined_at): Row| {
        serde_json::json!({
            "id": id, "club": club, "role": role, "name": name,
            "may_watch": may_watch, "joined_at": joined_at,
        })
    };
    Ok(db.all(query.bind(player)).await?.into_iter().map(read).collect())
}

/// Returns a row if the site's owner lets this code admit people to the site.
pub fn admits_to_site(code: String) -> Statement {
    sql("SELECT 1 FROM clubs WHERE code = $1 AND is_invitation").bind(code)
}

//! Who is in a private race, and whether they are present and ready.

use parlor_shared::{
    day::Timestamp,
    protocol::{ErrorCode, MAX_ENTRANTS, Player, PlayerId, RunId, api::EntrantChange},
};

use crate::{
    features::private_races::race::PrivateRace,
    platform::{
        db::{Database, Statement, sql, sql_with_ids},
        error::{Error, Result},
    },
};

/// Those on a node that dies count as present for up to this long.
pub const PRESENT_MS: i64 = 15_000;
/// On the daily, a Ready outlasts a reload, but no longer absence than this.
const READY_OUTLASTS_MS: i64 = 10_000;

pub struct Entry {
    pub player: Player,
    pub plays: bool,
    pub present_until: Timestamp,
    pub ready_since: Option<Timestamp>,
    pub is_removed: bool,
}

/// Who has a say in a race, and who is kept out of it.
#[derive(Default)]
pub struct Roles {
    /// Its maker first, and then its club's hosts.
    pub hosts: Vec<PlayerId>,
    /// Blocked by its maker, or barred from its club.
    pub shut_out: Vec<PlayerId>,
}

#[derive(Clone, Copy)]
pub struct Seating {
    pub lane: u32,
    pub plays: bool,
    pub is_removed: bool,
    pub run: Option<RunId>,
}

pub async fn roles(db: &Database, race: &PrivateRace) -> Result<Roles> {
    let query = sql("WITH makers AS (SELECT player_id FROM entrants WHERE code = $1 AND is_maker)
         SELECT 0, player_id FROM makers
         UNION ALL SELECT CASE role WHEN 'barred' THEN 2 ELSE 1 END, player_id FROM club_members
             WHERE club_id = $2 AND role IN ('owner', 'host', 'barred')
         UNION ALL SELECT 2, other_id FROM ties
             WHERE kind = 'blocked' AND player_id IN (SELECT player_id FROM makers)
         ORDER BY 1, 2");
    let rows: Vec<(i32, i64)> =
        db.all(query.bind(&*race.code).bind(race.club.map(|it| it.0))).await?;
    let mut roles = Roles::default();
    for (kind, id) in rows {
        let list = if kind == 2 { &mut roles.shut_out } else { &mut roles.hosts };
        if !list.contains(&PlayerId(id)) {
            list.push(PlayerId(id));
        }
    }
    roles.shut_out.retain(|player| !roles.hosts.contains(player));
    Ok(roles)
}

/// In order of arrival, with those who are absent or removed.
pub async fn entries(db: &Database, code: &str) -> Result<Vec<Entry>> {
    let query = sql("SELECT player_id, (SELECT coalesce(entrants.name, players.name) FROM players
                 WHERE id = player_id AND banned_at IS NULL),
             plays, present_until, CASE WHEN is_ready THEN ready_at END, is_removed
         FROM entrants WHERE code = $1 ORDER BY lane");
    type Row = (i64, Option<String>, bool, i64, Option<i64>, bool);
    let read = |(id, name, plays, present_until, ready_since, is_removed): Row| {
        let player = Player { id: PlayerId(id), name: name? };
        Some(Entry { player, plays, present_until, ready_since, is_removed })
    };
    Ok(db.all(query.bind(code)).await?.into_iter().filter_map(read).collect())
}

/// Of those who are entrants, with their runs in the race's round.
pub async fn seatings(
    db: &Database,
    race: &PrivateRace,
    players: Vec<PlayerId>,
) -> Result<Vec<(PlayerId, Seating)>> {
    let query = sql_with_ids!(
        "SELECT player_id, lane, plays, is_removed,
             runs.id
         FROM entrants LEFT JOIN (SELECT id, player_id FROM runs WHERE heat = $2 AND player_id",
        in "$3",
        ") runs USING (player_id) WHERE code = $1 AND player_id",
        in "$3"
    );
    let read = |(id, lane, plays, is_removed, run): (i64, i64, bool, bool, Option<i64>)| {
        (PlayerId(id), Seating { lane: lane as u32, plays, is_removed, run: run.map(RunId) })
    };
    let rows = db.all(query.bind(&*race.code).bind(race.heat()).bind_ids(players)).await?;
    Ok(rows.into_iter().map(read).collect())
}

/// A host of a club is known by their name in it.
pub fn add_maker(race: &PrivateRace, maker: PlayerId, plays: bool, now: Timestamp) -> Statement {
    let add = sql("INSERT INTO entrants (code, player_id, lane, is_ready, present_until, is_maker, plays, name)
         VALUES ($1, $2, 0, FALSE, $3, TRUE, $4,
             (SELECT name FROM club_members WHERE club_id = $5 AND player_id = $2))");
    let add = add.bind(&*race.code).bind(maker).bind(now + PRESENT_MS).bind(plays);
    add.bind(race.club.map(|club| club.0))
}

/// The name that a member of the race's club goes by, and whether it is locked.
pub async fn name_in_club(
    db: &Database,
    race: &PrivateRace,
    player: PlayerId,
) -> Result<Option<(Option<String>, bool)>> {
    let Some(club) = race.club else { return Ok(None) };
    let query = sql("SELECT name, is_name_locked FROM club_members
         WHERE club_id = $1 AND player_id = $2 AND role IN ('owner', 'host', 'member')");
    db.optional(query.bind(club).bind(player)).await
}

/// A full race first drops those who left without racing.
pub async fn add_entrant(
    db: &Database,
    race: &PrivateRace,
    player: PlayerId,
    (name, is_name_locked): (Option<String>, bool),
    now: Timestamp,
) -> Result<()> {
    let code = &*race.code;
    // The update also makes arrivals at one race take turns.
    let arrive = sql("UPDATE private_races SET arrivals = arrivals + 1
         WHERE code = $1 RETURNING arrivals - 1")
    .bind(code);
    let make_room = sql("DELETE FROM entrants WHERE code = $1 AND present_until < $2
         AND NOT is_maker AND NOT is_removed
         AND (SELECT count(*) FROM entrants WHERE code = $1 AND plays AND NOT is_removed) >= $3
         AND player_id NOT IN (SELECT player_id FROM runs WHERE heat = $4)
         AND player_id NOT IN (SELECT player_id FROM race_results WHERE code = $1)");
    let make_room = make_room.bind(code).bind(now).bind(MAX_ENTRANTS).bind(race.heat());
    let add = sql("INSERT INTO entrants
             (code, player_id, present_until, lane, is_ready, name, is_name_locked)
         SELECT $1, $2, $3, $7, FALSE, $5, $6
         WHERE CASE WHEN $7 < $4 THEN TRUE ELSE $4 > (SELECT count(*) FROM entrants
             WHERE code = $1 AND player_id <> $2 AND plays AND NOT is_removed) END
         ON CONFLICT (code, player_id) DO UPDATE SET lane = entrants.lane RETURNING lane");
    let add = add.bind(code).bind(player).bind(now + PRESENT_MS).bind(MAX_ENTRANTS);
    let add = add.bind(name).bind(is_name_locked);
    db.transact(move |mut connection| {
        Box::pin(async move {
            let lane = connection.optional::<(i64,)>(arrive).await?;
            let (lane,) = lane.ok_or_else(|| Error::not_found("race"))?;
            if lane >= MAX_ENTRANTS.into() {
                connection.execute(make_room).await?;
            }
            let full = format!("a race has at most {MAX_ENTRANTS} racers");
            let added = connection.optional::<()>(add.bind(lane)).await?;
            added.ok_or_else(|| Error::denied(ErrorCode::Full, full))
        })
    })
    .await
}

/// Fails if a host has corrected their name.
pub async fn set_own_name(db: &Database, code: &str, player: PlayerId, name: String) -> Result<()> {
    let update = sql("UPDATE entrants SET name = $3
         WHERE code = $1 AND player_id = $2 AND NOT is_name_locked RETURNING lane");
    let updated = db.write::<()>(update.bind(code).bind(player).bind(name)).await?;
    updated.ok_or_else(|| Error::denied(ErrorCode::LockedName, "a host has set this name"))
}

pub async fn change(
    db: &Database,
    code: &str,
    player: PlayerId,
    change: EntrantChange,
) -> Result<()> {
    let update = |text| sql(text).bind(code).bind(player);
    let rename = update(
        "UPDATE entrants SET name = $3, is_name_locked = TRUE
         WHERE code = $1 AND player_id = $2",
    );
    let remove = update(
        "UPDATE entrants SET is_removed = $3, is_ready = FALSE, present_until = 0
         WHERE code = $1 AND player_id = $2 AND is_removed <> $3",
    );
    let play = update(
        "UPDATE entrants SET plays = $3, is_ready = FALSE
         WHERE code = $1 AND player_id = $2",
    );
    let changes = [
        change.name.map(|it| rename.bind(it)),
        change.is_removed.map(|it| remove.bind(it)),
        change.plays.map(|it| play.bind(it)),
    ];
    db.execute_all(changes.into_iter().flatten().collect()).await
}

/// Returns whether the player is an entrant who may be present.
pub async fn arrive(
    db: &Database,
    race: &PrivateRace,
    player: PlayerId,
    now: Timestamp,
) -> Result<bool> {
    let update = sql("UPDATE entrants SET has_left = FALSE, present_until = $3,
             is_ready = is_ready AND present_until >= $4
         WHERE code = $1 AND player_id = $2 AND NOT is_removed RETURNING lane");
    let ready_since = if race.round.is_daily { now - READY_OUTLASTS_MS } else { 0 };
    let update = update.bind(&*race.code).bind(player).bind(now + PRESENT_MS).bind(ready_since);
    Ok(db.write::<()>(update).await?.is_some())
}

/// Whoever leaves is no longer ready.
pub async fn leave(db: &Database, code: &str, player: PlayerId) -> Result<()> {
    let update = sql("UPDATE entrants SET has_left = TRUE, is_ready = FALSE
         WHERE code = $1 AND player_id = $2");
    db.execute(update.bind(code).bind(player)).await
}

pub async fn keep_present(
    db: &Database,
    code: &str,
    players: Vec<PlayerId>,
    until: Timestamp,
) -> Result<()> {
    let update = sql_with_ids!(
        "UPDATE entrants SET present_until = $2 WHERE code = $1 AND NOT is_removed AND player_id",
        in "$3"
    );
    db.execute(update.bind(code).bind(until).bind_ids(players)).await
}

pub async fn set_ready(
    db: &Database,
    code: &str,
    player: PlayerId,
    is_ready: bool,
    now: Timestamp,
) -> Result<()> {
    let update = sql("UPDATE entrants SET is_ready = $3, ready_at = $4
         WHERE code = $1 AND player_id = $2 AND is_ready <> $3 AND plays");
    db.execute(update.bind(code).bind(player).bind(is_ready).bind(now)).await
}

/// Whether a racer's presence has ended in this time, or is about to, without their having left.
pub async fn has_dropouts(
    db: &Database,
    code: &str,
    (from, to): (Timestamp, Timestamp),
) -> Result<bool> {
    let query = sql("SELECT 1 FROM entrants WHERE code = $1 AND plays AND NOT has_left
         AND present_until > $2 AND present_until <= $3 LIMIT 1");
    Ok(db.optional::<()>(query.bind(code).bind(from).bind(to)).await?.is_some())
}

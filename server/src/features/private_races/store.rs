//! Private races: a stored roster and start time.

use parlor_shared::{
    day::Timestamp,
    protocol::{Entrant, ErrorCode, Player, PlayerId, RunId},
};

use crate::{
    features::{
        access::store::unplaced,
        runs::{PRIVATE, store::read_result},
    },
    platform::{
        db::{Database, sql, sql_with_ids},
        error::{Error, Result},
        population::Population,
    },
};

/// A newcomer counts as present for this long, while their socket joins the lobby.
const ARRIVAL_MS: i64 = 15_000;

#[derive(Debug, Clone)]
pub struct PrivateRace {
    pub code: String,
    pub population: Population,
    pub game: String,
    pub is_daily: bool,
    pub round: u32,
    pub starts_at: Option<Timestamp>,
}

impl PrivateRace {
    pub fn heat(&self) -> String {
        self.heat_of(self.round)
    }

    fn heat_of(&self, round: u32) -> String {
        format!("{PRIVATE}{}/{round}", self.code)
    }
}

/// Also clears away some races that have expired, and more than it adds.
pub async fn add_private_race(
    db: &Database,
    race: PrivateRace,
    now: Timestamp,
    expires_at: Timestamp,
) -> Result<()> {
    let expired = sql("DELETE FROM private_races WHERE code IN
         (SELECT code FROM private_races WHERE expires_at <= $1 LIMIT 20)");
    db.execute(expired.bind(now)).await?;
    let add = sql("INSERT INTO private_races
         (code, league, game, is_daily, round, expires_at, arrivals)
         VALUES ($1, $2, $3, $4, $5, $6, 0)");
    let add = add.bind(race.code).bind(race.population).bind(race.game).bind(race.is_daily);
    db.execute(add.bind(race.round).bind(expires_at)).await
}

pub async fn find_race(db: &Database, code: &str, now: Timestamp) -> Result<Option<PrivateRace>> {
    let query = sql("SELECT code, league, game, is_daily, round, starts_at
         FROM private_races WHERE code = $1 AND expires_at > $2");
    type Row = (String, String, String, bool, i64, Option<i64>);
    let read = |(code, population, game, is_daily, round, starts_at): Row| {
        Ok(PrivateRace {
            code,
            population: Population::read(&population)?,
            game,
            is_daily,
            round: round as u32,
            starts_at,
        })
    };
    db.optional(query.bind(code).bind(now)).await?.map(read).transpose()
}

/// Whether the player is blocked by the race's first entrant.
pub async fn is_shut_out(db: &Database, code: &str, player: PlayerId) -> Result<bool> {
    let query = sql("SELECT kind FROM ties WHERE other_id = $2 AND kind = 'blocked'
         AND player_id = (SELECT player_id FROM entrants WHERE code = $1 ORDER BY lane LIMIT 1)");
    Ok(db.optional::<()>(query.bind(code).bind(player)).await?.is_some())
}

/// Returns the player's lane. A full race first drops those who left without racing.
pub async fn add_entrant(
    db: &Database,
    race: &PrivateRace,
    player: PlayerId,
    max_entrants: u32,
    now: Timestamp,
) -> Result<u32> {
    let code = &*race.code;
    let known = sql("SELECT lane FROM entrants WHERE code = $1 AND player_id = $2");
    if let Some((lane,)) = db.optional::<(i64,)>(known.bind(code).bind(player)).await? {
        return Ok(lane as u32);
    }
    // The update also makes arrivals at one race take turns.
    let arrive = sql("UPDATE private_races SET arrivals = arrivals + 1
         WHERE code = $1 RETURNING arrivals - 1")
    .bind(code);
    let make_room = sql("DELETE FROM entrants WHERE code = $1 AND present_until < $2
         AND (SELECT count(*) FROM entrants WHERE code = $1) >= $3
         AND player_id NOT IN (SELECT player_id FROM runs WHERE heat = $4)");
    let make_room = make_room.bind(code).bind(now).bind(max_entrants).bind(race.heat());
    let add = sql("INSERT INTO entrants (code, player_id, present_until, lane, is_ready)
         SELECT $1, $2, $3, $5, FALSE
         WHERE (SELECT count(*) FROM entrants WHERE code = $1 AND player_id <> $2) < $4
         ON CONFLICT (code, player_id) DO UPDATE SET lane = entrants.lane RETURNING lane");
    let add = add.bind(code).bind(player).bind(now + ARRIVAL_MS).bind(max_entrants);
    db.transact(move |mut connection| {
        Box::pin(async move {
            let lane = connection.optional::<(i64,)>(arrive).await?;
            let (lane,) = lane.ok_or_else(|| Error::not_found("race"))?;
            connection.execute(make_room).await?;
            let full = format!("a race has at most {max_entrants} racers");
            let added = connection.optional::<(i64,)>(add.bind(lane)).await?;
            Ok(added.ok_or_else(|| Error::denied(ErrorCode::Full, full))?.0 as u32)
        })
    })
    .await
}

/// Those who have a run in the round, or are present and not [shut out](is_shut_out), in order of arrival.
pub async fn entrants(
    db: &Database,
    race: &PrivateRace,
    round: u32,
    now: Timestamp,
) -> Result<Vec<Entrant>> {
    let query = sql(concat!(
        "SELECT players.id, name, present_until > $3, is_ready, runs.id, result, ",
        unplaced!(),
        " FROM entrants JOIN players ON players.id = entrants.player_id
         LEFT JOIN runs ON runs.heat = $2 AND runs.player_id = players.id
         WHERE code = $1 AND (runs.id IS NOT NULL OR present_until > $3 AND NOT EXISTS
             (SELECT 1 FROM ties WHERE other_id = players.id AND kind = 'blocked' AND ties.player_id =
                 (SELECT player_id FROM entrants WHERE code = $1 ORDER BY lane LIMIT 1)))
         ORDER BY entrants.lane"
    ));
    type Row = (i64, String, bool, bool, Option<i64>, Option<String>, bool);
    let read = |(id, name, is_present, is_ready, run, result, has_seen_deal): Row| {
        let result = result.as_deref().map(read_result).transpose()?;
        let unplaced = has_seen_deal || result.as_ref().is_some_and(|it| it.review.is_some());
        let outcome = result.map(|it| it.outcome);
        let player = Player { id: PlayerId(id), name };
        Ok(Entrant { player, is_present, is_ready, run: run.map(RunId), outcome, unplaced })
    };
    let rows = db.all(query.bind(&*race.code).bind(race.heat_of(round)).bind(now)).await?;
    rows.into_iter().map(read).collect()
}

pub async fn keep_present(
    db: &Database,
    code: &str,
    players: Vec<PlayerId>,
    until: Timestamp,
) -> Result<()> {
    let update = sql_with_ids!(
        "UPDATE entrants SET present_until = $2 WHERE code = $1 AND player_id",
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
         WHERE code = $1 AND player_id = $2 AND is_ready <> $3");
    db.execute(update.bind(code).bind(player).bind(is_ready).bind(now)).await
}

/// Whoever leaves is no longer ready.
pub async fn set_left(db: &Database, code: &str, player: PlayerId, has_left: bool) -> Result<()> {
    let update = sql("UPDATE entrants SET has_left = $3, is_ready = is_ready AND NOT $3
         WHERE code = $1 AND player_id = $2");
    db.execute(update.bind(code).bind(player).bind(has_left)).await
}

/// How many of those who are present have been ready since `since`.
pub async fn count_ready(
    db: &Database,
    code: &str,
    since: Timestamp,
    now: Timestamp,
) -> Result<usize> {
    let query = sql("SELECT count(*) FROM entrants
         WHERE code = $1 AND is_ready AND ready_at <= $2 AND present_until > $3");
    let count = db.optional::<(i64,)>(query.bind(code).bind(since).bind(now)).await?;
    Ok(count.map_or(0, |(count,)| count as usize))
}

/// Whether anyone's presence has ended in this time, or is about to, without their having left.
pub async fn has_dropouts(
    db: &Database,
    code: &str,
    (from, to): (Timestamp, Timestamp),
) -> Result<bool> {
    let query = sql("SELECT 1 FROM entrants
         WHERE code = $1 AND NOT has_left AND present_until BETWEEN $2 AND $3 LIMIT 1");
    Ok(db.optional::<()>(query.bind(code).bind(from).bind(to)).await?.is_some())
}

/// Takes back the player's Ready if they have not been present since `since`.
pub async fn unready_if_absent(
    db: &Database,
    code: &str,
    player: PlayerId,
    since: Timestamp,
) -> Result<()> {
    let update = sql("UPDATE entrants SET is_ready = FALSE
         WHERE code = $1 AND player_id = $2 AND present_until < $3");
    db.execute(update.bind(code).bind(player).bind(since)).await
}

/// Of nodes that call one round together, the first sets its start.
pub async fn call_round(
    db: &Database,
    race: &PrivateRace,
    starts_at: Timestamp,
    expires_at: Timestamp,
) -> Result<()> {
    let call = sql("UPDATE private_races SET starts_at = $3, expires_at = $4
         WHERE code = $1 AND round = $2 AND starts_at IS NULL");
    let call = call.bind(&*race.code).bind(race.round).bind(starts_at).bind(expires_at);
    db.execute(call).await
}

/// Opens the round after this one, once, with nobody ready.
pub async fn open_next_round(db: &Database, race: &PrivateRace) -> Result<()> {
    let open = sql("UPDATE private_races SET round = round + 1, starts_at = NULL,
         is_daily = FALSE WHERE code = $1 AND round = $2 RETURNING round");
    let open = open.bind(&*race.code).bind(race.round);
    let unready = sql("UPDATE entrants SET is_ready = FALSE WHERE code = $1").bind(&*race.code);
    db.transact(|mut connection| {
        Box::pin(async move {
            let is_opened = connection.optional::<()>(open).await?.is_some();
            if is_opened { connection.execute(unready).await } else { Ok(()) }
        })
    })
    .await
}

//! A round's way from its plan to its end. Each step is taken once, however many nodes try it.

use parlor_shared::{
    day::Timestamp,
    game::{DAILY, Deal, Outcome, race_mode},
    protocol::{PlayerId, RunId},
};

use crate::{
    features::{
        access::store::unplaced,
        private_races::race::{COUNTDOWN_MS, LIFETIME_MS, PrivateRace},
        runs::store::read_result,
    },
    platform::{
        db::{Connection, Database, Statement, pack, sql, unpack},
        error::Result,
    },
};

/// The expiry of a tournament that has results.
const NEVER: Timestamp = 1 << 53;

pub struct NewRound {
    pub game: &'static str,
    pub mode: String,
    pub is_daily: bool,
    pub limit_ms: Option<u32>,
    /// The host's own board.
    pub deal: Option<Deal>,
}

pub struct RoundRun {
    pub player: PlayerId,
    pub id: RunId,
    /// With when it ended.
    pub outcome: Option<(Outcome, Timestamp)>,
    pub is_unplaced: bool,
}

/// Adds the round, or replaces it if it has not been called. Whoever brings a board has seen it.
pub fn put(race: &PrivateRace, number: u32, round: NewRound, host: PlayerId) -> Vec<Statement> {
    let put = sql("INSERT INTO race_rounds AS it (code, round, game, mode, is_daily, limit_ms, deal)
         VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (code, round) DO UPDATE
         SET game = $3, mode = $4, is_daily = $5, limit_ms = $6, deal = $7 WHERE it.starts_at IS NULL");
    let put = put.bind(&*race.code).bind(number).bind(round.game).bind(round.mode);
    let put = put.bind(round.is_daily).bind(round.limit_ms.map(i64::from));
    let put = put.bind(round.deal.as_ref().map(pack).unwrap_or_default());
    let note = match round.deal {
        Some(_) => {
            "INSERT INTO peeks (player_id, heat) SELECT $1, $2 FROM race_rounds
             WHERE code = $3 AND round = $4 AND starts_at IS NULL ON CONFLICT DO NOTHING"
        }
        None => {
            "DELETE FROM peeks WHERE player_id = $1 AND heat = $2 AND EXISTS
             (SELECT 1 FROM race_rounds WHERE code = $3 AND round = $4 AND starts_at IS NULL)"
        }
    };
    vec![put, sql(note).bind(host).bind(race.heat_of(number)).bind(&*race.code).bind(number)]
}

/// A round with no planned start falls due when it has waited so long that its race is given up.
pub fn plan_start(code: &str, number: u32, at: Option<Timestamp>, now: Timestamp) -> Statement {
    let plan = sql("UPDATE race_rounds SET planned_at = $3, due_at = $4
         WHERE code = $1 AND round = $2 AND starts_at IS NULL");
    plan.bind(code).bind(number).bind(at).bind(at.map_or(now + LIFETIME_MS, |at| at - COUNTDOWN_MS))
}

pub fn unready_all(code: &str) -> Statement {
    sql("UPDATE entrants SET is_ready = FALSE WHERE code = $1 AND is_ready").bind(code)
}

pub async fn own_deal(db: &Database, race: &PrivateRace) -> Result<Option<Deal>> {
    let query =
        sql("SELECT deal FROM race_rounds WHERE code = $1 AND round = $2 AND length(deal) > 0");
    let row: Option<(Vec<u8>,)> =
        db.optional(query.bind(&*race.code).bind(race.round.number)).await?;
    row.map(|(deal,)| unpack("round", &deal)).transpose()
}

/// The longest overdue first.
pub async fn due(db: &Database, now: Timestamp, limit: u32) -> Result<Vec<(String, u32)>> {
    let query = sql("SELECT code, round FROM race_rounds WHERE due_at <= $1
         AND $1 < (SELECT expires_at FROM private_races WHERE code = race_rounds.code)
         ORDER BY due_at LIMIT $2");
    let rows: Vec<(String, i64)> = db.all(query.bind(now).bind(limit)).await?;
    Ok(rows.into_iter().map(|(code, round)| (code, round as u32)).collect())
}

/// Of nodes that call one round together, the first sets its start. A round that has an end is due
/// from its start, since all may finish early.
pub async fn call(
    db: &Database,
    race: &PrivateRace,
    starts_at: Timestamp,
    ends_at: Option<Timestamp>,
) -> Result<()> {
    let prolong = sql("UPDATE private_races
         SET expires_at = CASE WHEN expires_at > $2 THEN expires_at ELSE $2 END WHERE code = $1");
    let prolong = prolong.bind(&*race.code).bind(starts_at - COUNTDOWN_MS + LIFETIME_MS);
    // A host may have changed the round since it was read.
    let call = sql("UPDATE race_rounds SET starts_at = $3, ends_at = $4, due_at = $5, planned_at = NULL
         WHERE code = $1 AND round = $2 AND starts_at IS NULL AND game = $6 AND coalesce(limit_ms, 0) = $7
         AND NOT (SELECT is_over FROM private_races WHERE code = $1)");
    let call = call.bind(&*race.code).bind(race.round.number).bind(starts_at).bind(ends_at);
    let call = call.bind(ends_at.and(Some(starts_at))).bind(&*race.round.game);
    db.execute_all(vec![prolong, call.bind(race.round.limit_ms.unwrap_or(0))]).await
}

/// Brings the end of a round that is called forward to now.
pub async fn end(db: &Database, code: &str, number: u32, now: Timestamp) -> Result<()> {
    db.execute(ending(code, number, now)).await
}

fn ending(code: &str, number: u32, now: Timestamp) -> Statement {
    let end = sql("UPDATE race_rounds SET ends_at = $3, due_at = $3 WHERE code = $1 AND round = $2
         AND starts_at IS NOT NULL AND NOT is_scored AND coalesce(ends_at, $3) >= $3");
    end.bind(code).bind(number).bind(now)
}

/// Makes the present round the last and ends it, or ends the race at once if it is not called.
pub async fn end_race(db: &Database, code: &str, now: Timestamp) -> Result<()> {
    let lock = sql(
        "UPDATE private_races SET last_round = round WHERE code = $1 AND NOT is_over RETURNING round",
    );
    let lock = lock.bind(code);
    let code = code.to_owned();
    db.transact(move |mut connection| {
        Box::pin(async move {
            let Some((round,)) = connection.optional::<(i64,)>(lock).await? else { return Ok(()) };
            let drop_call = sql("UPDATE race_rounds SET planned_at = NULL, due_at = NULL
                 WHERE code = $1 AND round = $2 AND starts_at IS NULL RETURNING round");
            if connection.optional::<()>(drop_call.bind(&*code).bind(round)).await?.is_some() {
                let close = sql("UPDATE private_races SET is_over = TRUE, last_round = round - 1 WHERE code = $1");
                connection.execute(close.bind(&*code)).await?;
            }
            connection.execute(ending(&code, round as u32, now)).await?;
            connection.execute(keep_if_played(&code)).await
        })
    })
    .await
}

/// A tournament with results does not expire.
pub fn keep_if_played(code: &str) -> Statement {
    let keep = sql("UPDATE private_races SET expires_at = $2
         WHERE code = $1 AND (pacing <> 'ready' OR last_round IS NOT NULL)
         AND EXISTS (SELECT 1 FROM race_results WHERE code = $1)");
    keep.bind(code).bind(NEVER)
}

/// For a rematch. The round is scored once those who still race in it are done.
pub async fn open_next(db: &Database, race: &PrivateRace, now: Timestamp) -> Result<()> {
    let race = race.clone();
    db.transact(move |mut connection| {
        Box::pin(async move {
            advance(&mut connection, &race, None, now).await?;
            let fall_due = sql("UPDATE race_rounds SET due_at = $3 WHERE code = $1 AND round = $2 AND NOT is_scored");
            connection.execute(fall_due.bind(race.code).bind(race.round.number).bind(now)).await
        })
    })
    .await
}

/// Opens the round after the race's, once, with nobody ready; or ends the race if that was its last.
/// A round that was not planned is like the one before, on a fresh deal.
pub async fn advance(
    connection: &mut Connection<'_>,
    race: &PrivateRace,
    planned_at: Option<Timestamp>,
    now: Timestamp,
) -> Result<()> {
    let code = &*race.code;
    let number = race.round.number;
    let open = sql("UPDATE private_races SET is_over = coalesce(last_round <= round, FALSE),
             round = CASE WHEN last_round <= round THEN round ELSE round + 1 END
         WHERE code = $1 AND round = $2 AND NOT is_over RETURNING is_over");
    if connection.optional(open.bind(code).bind(number)).await? != Some((false,)) {
        return Ok(());
    }
    let repeat = sql("INSERT INTO race_rounds (code, round, game, mode, is_daily, limit_ms)
         SELECT code, round + 1, game,
             CASE WHEN length(deal) > 0 OR is_daily AND limit_ms IS NOT NULL THEN $3 ELSE mode END, FALSE, limit_ms
         FROM race_rounds WHERE code = $1 AND round = $2 ON CONFLICT DO NOTHING");
    connection.execute(repeat.bind(code).bind(number).bind(race_mode(DAILY))).await?;
    if race.is_tournament() {
        connection.execute(plan_start(code, number + 1, planned_at, now)).await?;
    }
    connection.execute(unready_all(code)).await
}

pub async fn runs(db: &Database, heat: String) -> Result<Vec<RoundRun>> {
    let query =
        sql(concat!("SELECT player_id, id, result, ", unplaced!(), " FROM runs WHERE heat = $1"));
    let read = |(player, id, result, has_seen_deal): (i64, i64, Option<String>, bool)| {
        let result = result.as_deref().map(read_result).transpose()?;
        Ok(RoundRun {
            player: PlayerId(player),
            id: RunId(id),
            is_unplaced: has_seen_deal || result.as_ref().is_some_and(|it| it.review.is_some()),
            outcome: result.map(|it| (it.outcome, it.ended_at)),
        })
    };
    db.all(query.bind(heat)).await?.into_iter().map(read).collect()
}

pub async fn open_runs(db: &Database, heat: String) -> Result<Vec<RunId>> {
    let query = sql("SELECT id FROM runs WHERE heat = $1 AND ended_at IS NULL");
    Ok(db.all(query.bind(heat)).await?.into_iter().map(|(id,)| RunId(id)).collect())
}

/// Whether the round has racers, and all who were present after `since` are done. While `awaits_entries`,
/// that also goes for those who have yet to take a lane.
pub async fn is_done(
    db: &Database,
    race: &PrivateRace,
    since: Timestamp,
    awaits_entries: bool,
) -> Result<bool> {
    let query = sql("SELECT 1 WHERE CASE
         WHEN EXISTS (SELECT 1 FROM runs WHERE heat = $2 AND ended_at IS NULL AND $3 <
             (SELECT present_until FROM entrants WHERE code = $1 AND player_id = runs.player_id))
             THEN FALSE
         WHEN $4 AND EXISTS (SELECT 1 FROM entrants
             WHERE code = $1 AND plays AND NOT has_left AND present_until > $3
             AND player_id NOT IN (SELECT player_id FROM runs WHERE heat = $2)) THEN FALSE
         ELSE EXISTS (SELECT 1 FROM runs WHERE heat = $2 AND ended_at IS NOT NULL) END");
    let query = query.bind(&*race.code).bind(race.heat()).bind(since).bind(awaits_entries);
    Ok(db.optional::<()>(query).await?.is_some())
}

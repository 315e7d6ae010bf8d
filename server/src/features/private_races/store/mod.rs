//! Private races, with their settings.

pub mod entrants;
pub mod results;
pub mod rounds;

use parlor_shared::{
    day::Timestamp,
    protocol::{ClubId, Pacing, PlayerId, RaceSummary, api::RaceChange},
};

use self::rounds::NewRound;
use super::race::{LIFETIME_MS, PrivateRace, Round};
use crate::platform::{
    db::{AnyRow, Database, Row, Statement, sql},
    error::{Error, Result},
    population::Population,
};

/// On a club's page, and of a player's own.
const LISTED_RACES: u32 = 10;

impl Row for PrivateRace {
    fn read(row: &AnyRow) -> Result<Self> {
        let number = |column| Ok::<_, Error>(row.get::<Option<i64>>(column)?.map(|it| it as u32));
        let pacing = row.get::<String>("pacing")?.parse();
        Ok(Self {
            code: row.get("code")?,
            population: Population::read(&row.get::<String>("league")?)?,
            title: row.get("title")?,
            club: row.get::<Option<i64>>("club_id")?.map(ClubId),
            pacing: pacing.map_err(|cause| Error::unreadable("race", cause))?,
            last_round: number("last_round")?,
            break_ms: row.get::<i64>("break_ms")? as u32,
            asks_names: row.get("asks_names")?,
            is_locked: row.get("is_locked")?,
            shows_boards: row.get("shows_boards")?,
            is_over: row.get("is_over")?,
            scored_rounds: row.get::<i64>("scored_rounds")? as u32,
            round: Round {
                number: row.get::<i64>("round")? as u32,
                game: row.get("game")?,
                mode: row.get("mode")?,
                is_daily: row.get("is_daily")?,
                limit_ms: number("limit_ms")?,
                planned_at: row.get("planned_at")?,
                starts_at: row.get("starts_at")?,
                ends_at: row.get("ends_at")?,
            },
        })
    }
}

/// With its present round, or else with round `number`.
pub async fn find_race(
    db: &Database,
    code: &str,
    number: Option<u32>,
    now: Timestamp,
) -> Result<PrivateRace> {
    let query = sql("SELECT race.code, league, title, pacing, last_round, break_ms, asks_names,
             is_locked, shows_boards, is_over, it.round, game, mode, is_daily, limit_ms,
             planned_at, starts_at, ends_at,
             (SELECT club_id FROM club_races WHERE code = $1) AS club_id,
             (SELECT count(*) FROM race_rounds WHERE code = $1 AND is_scored) AS scored_rounds
         FROM private_races race
         JOIN race_rounds it ON it.code = $1 AND it.round = coalesce($3, race.round)
         WHERE race.code = $1 AND expires_at > $2");
    let race = db.optional(query.bind(code).bind(now).bind(number.map(i64::from))).await?;
    race.ok_or_else(|| Error::not_found("race"))
}

/// Also clears away some races that have expired, and more than it adds.
pub async fn add_race(
    db: &Database,
    race: &PrivateRace,
    rounds: Vec<NewRound>,
    (maker, plays): (PlayerId, bool),
    now: Timestamp,
) -> Result<()> {
    let expired = sql("DELETE FROM private_races WHERE code IN
         (SELECT code FROM private_races WHERE expires_at <= $1 LIMIT 20)");
    db.execute(expired.bind(now)).await?;
    let code = &*race.code;
    let add = sql("INSERT INTO private_races (code, league, round, arrivals, expires_at, title,
             pacing, last_round, break_ms, asks_names)
         VALUES ($1, $2, 1, 1, $3, $4, $5, $6, $7, $8)")
    .bind(code)
    .bind(race.population)
    .bind(race.round.planned_at.unwrap_or(now) + LIFETIME_MS)
    .bind(race.title.clone())
    .bind(<&str>::from(race.pacing))
    .bind(race.last_round.map(i64::from))
    .bind(race.break_ms)
    .bind(race.asks_names);
    let mut statements = vec![add, entrants::add_maker(race, maker, plays, now)];
    for (number, round) in (1..).zip(rounds) {
        statements.extend(rounds::put(race, number, round, maker));
    }
    statements.extend(race.round.planned_at.map(|at| rounds::plan_start(code, 1, Some(at), now)));
    let link = sql("INSERT INTO club_races (code, club_id, made_at) VALUES ($1, $2, $3)");
    statements.extend(race.club.map(|club| link.bind(code).bind(club).bind(now)));
    db.execute_all(statements).await
}

pub async fn change_race(
    db: &Database,
    race: &PrivateRace,
    change: &RaceChange,
    now: Timestamp,
) -> Result<()> {
    let code = &*race.code;
    let lock = sql("UPDATE private_races SET is_locked = $2 WHERE code = $1").bind(code);
    let show = sql("UPDATE private_races SET shows_boards = $2 WHERE code = $1").bind(code);
    let pace = sql("UPDATE private_races SET pacing = $2 WHERE code = $1").bind(code);
    let pacing = change.pacing.filter(|&pacing| pacing != race.pacing);
    let plan_break = |pacing| {
        let ends_at = (pacing == Pacing::Auto).then_some(now + i64::from(race.break_ms));
        rounds::plan_start(code, race.round.number, ends_at, now)
    };
    let changes = [
        change.is_locked.map(|it| lock.bind(it)),
        change.shows_boards.map(|it| show.bind(it)),
        pacing.map(|it| pace.bind(<&str>::from(it))),
        pacing.filter(|_| race.round.number > 1 && !race.is_over).map(plan_break),
    ];
    db.execute_all(changes.into_iter().flatten().collect()).await
}

pub async fn is_club_host(db: &Database, club: ClubId, player: PlayerId) -> Result<bool> {
    let query = sql("SELECT 1 FROM club_members
         WHERE club_id = $1 AND player_id = $2 AND role IN ('owner', 'host')");
    Ok(db.optional::<()>(query.bind(club).bind(player)).await?.is_some())
}

/// Newest first.
pub async fn of_club(db: &Database, club: ClubId, now: Timestamp) -> Result<Vec<RaceSummary>> {
    let query = sql("SELECT code, title, starts_at, planned_at, is_over
         FROM club_races JOIN private_races USING (code) JOIN race_rounds it USING (code)
         WHERE club_id = $1 AND it.round = 1 AND expires_at > $2
             AND (starts_at IS NOT NULL OR NOT is_over)
         ORDER BY made_at DESC LIMIT $3");
    read_summaries(db, query.bind(club).bind(now)).await
}

/// The tournaments that the player has made or entered, latest first.
pub async fn of_player(
    db: &Database,
    player: PlayerId,
    now: Timestamp,
) -> Result<Vec<RaceSummary>> {
    let query = sql("SELECT code, title, starts_at, planned_at, is_over
         FROM entrants JOIN private_races USING (code) JOIN race_rounds it USING (code)
         WHERE player_id = $1 AND NOT is_removed AND it.round = 1 AND expires_at > $2
             AND (pacing <> 'ready' OR last_round IS NOT NULL)
             AND (starts_at IS NOT NULL OR NOT is_over)
         ORDER BY coalesce(starts_at, expires_at) DESC LIMIT $3");
    read_summaries(db, query.bind(player).bind(now)).await
}

async fn read_summaries(db: &Database, query: Statement) -> Result<Vec<RaceSummary>> {
    type Row = (String, Option<String>, Option<i64>, Option<i64>, bool);
    let read = |(code, title, starts_at, planned_at, is_over): Row| RaceSummary {
        code,
        title,
        has_begun: starts_at.is_some(),
        starts_at: starts_at.or(planned_at),
        is_over,
    };
    let rows = db.all(query.bind(LISTED_RACES)).await?;
    Ok(rows.into_iter().map(read).collect())
}

//! Personal bests, which are also the rows of the leaderboards.

use std::collections::{BTreeMap, HashSet};

use parlor_shared::{
    game::{Outcome, RankKey},
    protocol::{LeaderboardName, PlayerId, RunId, api::Best},
};
use serde_json::json;

use super::outbox::{self, Changed};
use crate::{
    features::{leaderboards::key::LeaderboardKey, runs::store::read_result},
    platform::{
        db::{Connection, Database, Statement, sql, sql_with_ids, sql_with_rows},
        error::Result,
        population::Population,
    },
};

/// A recount reads this many runs in the transaction that asks for it, and the rest in steps.
const RUNS_RECOUNTED_AT_ONCE: u32 = 1000;

/// Before the name of a mode with a leaderboard, for a best in it that cannot be ranked.
pub const UNRANKED: &str = "unranked/";

/// A result that may be its player's best.
pub struct Candidate {
    pub key: LeaderboardKey,
    pub player: PlayerId,
    pub run: RunId,
    pub outcome: Outcome,
    pub is_public: bool,
}

impl Candidate {
    /// A daily that is raced for time also goes on its board by moves.
    fn places(&self) -> Vec<(LeaderboardKey, RankKey)> {
        let Outcome { merit, moves, .. } = self.outcome;
        let Some(rank_key) = merit.rank_key else { return Vec::new() };
        let mut places = vec![(self.key.clone(), rank_key)];
        if let (LeaderboardName::Day(day), Some(time_ms)) =
            (self.key.parsed_name(), merit.race_time_ms)
        {
            let by_moves = RankKey::lowest(moves.into(), time_ms);
            places.push((self.key.renamed(&LeaderboardName::DayByMoves(day)), by_moves));
        }
        places
    }
}

/// Binds `$1` to `$3`.
pub fn bind_key(statement: Statement, key: &LeaderboardKey) -> Statement {
    statement.bind(key.population).bind(&*key.game).bind(&*key.name)
}

#[derive(Default)]
pub struct NewBests {
    pub runs: HashSet<RunId>,
    /// Puts them in the outbox. It must be part of the same transaction.
    pub announcement: Option<Statement>,
}

/// Keeps the runs that beat their players' bests.
pub async fn update_bests(
    connection: &mut Connection<'_>,
    candidates: &[Candidate],
) -> Result<NewBests> {
    // One statement cannot write a row twice, so only the best for each row is offered.
    let mut best_per_row = BTreeMap::new();
    for candidate in candidates {
        for (key, rank_key) in candidate.places() {
            let best = best_per_row.entry((candidate.player, key)).or_insert((rank_key, candidate));
            if rank_key < best.0 {
                *best = (rank_key, candidate);
            }
        }
    }
    if best_per_row.is_empty() {
        return Ok(NewBests::default());
    }
    let keep_better = sql_with_rows!(
        "INSERT INTO bests (league, game, board, player_id, run_id, rank_key)
         SELECT value ->> 0, value ->> 1, value ->> 2, CAST(value ->> 3 AS BIGINT),
             CAST(value ->> 4 AS BIGINT), CAST(value ->> 5 AS BIGINT)",
        from "$1",
        "WHERE TRUE ON CONFLICT (player_id, game, board)
         DO UPDATE SET run_id = excluded.run_id, rank_key = excluded.rank_key
         WHERE excluded.rank_key < bests.rank_key RETURNING run_id, board"
    );
    let rows = best_per_row.iter().map(|((player, key), (rank_key, candidate))| {
        json!([key.population.name(), key.game, key.name, player, candidate.run, rank_key.get()])
    });
    let kept: HashSet<(i64, String)> =
        connection.all(keep_better.bind_rows(rows)).await?.into_iter().collect();
    let is_kept = |candidate: &Candidate, key: &LeaderboardKey| {
        kept.contains(&(candidate.run.0, key.name.clone()))
    };
    let changed: Vec<Changed> = best_per_row
        .into_iter()
        .filter(|((_, key), (_, candidate))| candidate.is_public && is_kept(candidate, key))
        .map(|((player, key), _)| (key.population.name().into(), key.game, key.name, player.0))
        .collect();
    let kept = candidates.iter().filter(|candidate| is_kept(candidate, &candidate.key));
    Ok(NewBests {
        runs: kept.map(|candidate| candidate.run).collect(),
        announcement: (!changed.is_empty()).then(|| outbox::announcement(&changed)),
    })
}

/// Takes the player off every leaderboard.
pub async fn withdraw(connection: &mut Connection<'_>, player: PlayerId) -> Result<()> {
    let withdraw = sql("DELETE FROM bests WHERE player_id = $1
         AND EXISTS (SELECT 1 FROM runs WHERE id = run_id AND is_public)
         RETURNING league, game, board, player_id");
    let changed = connection.all(withdraw.bind(player)).await?;
    outbox::announce(connection, &changed).await
}

/// Takes one ranked run off the leaderboards.
pub async fn withdraw_run(connection: &mut Connection<'_>, run: RunId) -> Result<()> {
    let withdraw =
        sql("DELETE FROM bests WHERE run_id = $1 RETURNING league, game, board, player_id");
    let changed = connection.all(withdraw.bind(run)).await?;
    outbox::announce(connection, &changed).await
}

/// Makes the player's rows on the leaderboards again, from those of their runs that count.
/// Their weeks follow through the outbox.
pub async fn recount(connection: &mut Connection<'_>, player: PlayerId) -> Result<()> {
    withdraw(connection, player).await?;
    recount_first_runs(connection, player).await
}

/// Offers each of the player's runs that counts.
pub async fn recount_first_runs(connection: &mut Connection<'_>, player: PlayerId) -> Result<()> {
    recount_next_runs(connection, player, RunId(0), RUNS_RECOUNTED_AT_ONCE).await
}

/// Offers the next runs that count, and leaves a job for the rest.
pub async fn recount_next_runs(
    connection: &mut Connection<'_>,
    player: PlayerId,
    after: RunId,
    limit: u32,
) -> Result<()> {
    let query = sql("SELECT runs.id, league, game, board, result
         FROM runs JOIN players ON players.id = player_id WHERE player_id = $1 AND runs.id > $2
         AND is_public AND result IS NOT NULL AND review IS NULL AND banned_at IS NULL
         ORDER BY runs.id LIMIT $3");
    let read =
        |(run, population, game, leaderboard, result): (i64, String, String, String, String)| {
            let key = LeaderboardKey {
                population: Population::read(&population)?,
                game,
                name: leaderboard,
            };
            let outcome = read_result(&result)?.outcome;
            Ok(Candidate { key, player, run: RunId(run), outcome, is_public: true })
        };
    let rows = connection.all(query.bind(player).bind(after).bind(limit)).await?;
    let candidates = rows.into_iter().map(read).collect::<Result<Vec<_>>>()?;
    let bests = update_bests(connection, &candidates).await?;
    let note_progress = match candidates.get(limit as usize - 1) {
        Some(last) => sql("INSERT INTO player_jobs (player_id, kind, after_run)
             VALUES ($1, 'recount', $2) ON CONFLICT (player_id) DO UPDATE SET after_run = $2")
        .bind(player)
        .bind(last.run),
        None => {
            sql("DELETE FROM player_jobs WHERE player_id = $1 AND kind = 'recount'").bind(player)
        }
    };
    connection
        .execute_together(bests.announcement.into_iter().chain([note_progress]).collect())
        .await
}

/// The `rank_key` of the player's best there, if they have one.
pub async fn best_key(
    db: &Database,
    player: PlayerId,
    game: &str,
    leaderboard: &str,
) -> Result<Option<u64>> {
    let query = sql("SELECT rank_key FROM bests WHERE player_id = $1 AND game = $2 AND board = $3");
    let row = db.optional(query.bind(player).bind(game).bind(leaderboard)).await?;
    Ok(row.map(|(key,): (i64,)| key.unsigned_abs()))
}

/// The players' bests in order of mode, without the dailies.
pub async fn personal_bests(
    db: &Database,
    players: &[PlayerId],
    game: &str,
) -> Result<Vec<(PlayerId, Best)>> {
    let query = sql_with_ids!(
        "SELECT player_id, board, run_id,
             (SELECT result FROM runs WHERE id = run_id AND kind IN ('free', 'offline'))
         FROM bests WHERE game = $1 AND player_id",
        in "$2";
        "ORDER BY rank_key DESC"
    );
    let rows: Vec<(i64, String, i64, Option<String>)> =
        db.all(query.bind(game).bind_ids(players.iter().copied())).await?;
    // Of a ranked best and an unranked one, the better comes later and stays.
    let mut bests = BTreeMap::new();
    for (player, board, run, result) in rows {
        if let Some(result) = result {
            let mode = board.trim_start_matches(UNRANKED).to_owned();
            let outcome = read_result(&result)?.outcome;
            bests.insert((mode.clone(), PlayerId(player)), Best { mode, run: RunId(run), outcome });
        }
    }
    Ok(bests.into_iter().map(|((_, player), best)| (player, best)).collect())
}

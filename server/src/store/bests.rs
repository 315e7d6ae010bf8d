//! Personal bests, which are also the rows of the leaderboards.

use std::collections::BTreeMap;

use parlor_shared::{
    protocol::{BoardName, PlayerId, RunId, api::Best},
    run::{Outcome, RankKey},
};

use super::{Connection, Statement, Store, outbox, players::read_league, runs::read_result, sql};
use crate::{error::Result, league::BoardKey};

/// Binds `$1` to `$3`.
pub(super) fn on_board(statement: Statement, key: &BoardKey) -> Statement {
    statement.bind(key.league).bind(&*key.game).bind(&*key.board)
}

/// Keeps the run if it beats the player's best, and returns whether it did. A daily that is
/// raced for time also goes on its board by moves.
pub(super) async fn offer(
    db: &mut Connection<'_>,
    key: &BoardKey,
    player: PlayerId,
    run: RunId,
    outcome: &Outcome,
    is_public: bool,
) -> Result<bool> {
    let Some(rank_key) = outcome.merit.rank_key else { return Ok(false) };
    let mut places = vec![(key.clone(), rank_key)];
    if let (BoardName::Day(day), Some(time_ms)) = (key.name(), outcome.merit.race_time_ms) {
        let by_moves = RankKey::lowest(outcome.moves.into(), time_ms);
        places.push((key.renamed(&BoardName::DayByMoves(day)), by_moves));
    }
    for (key, rank_key) in places {
        let keep_better =
            sql("INSERT INTO bests (league, game, board, player_id, run_id, rank_key)
             VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (player_id, game, board)
             DO UPDATE SET run_id = $5, rank_key = $6 WHERE $6 < bests.rank_key RETURNING run_id");
        let keep_better = on_board(keep_better, &key).bind(player).bind(run);
        if db.optional::<()>(keep_better.bind(rank_key.get() as i64)).await?.is_none() {
            return Ok(false);
        } else if is_public {
            db.execute(outbox::announce(&key, player)).await?;
        }
    }
    Ok(true)
}

/// Takes the player off every leaderboard.
pub(super) async fn withdraw(db: &mut Connection<'_>, player: PlayerId) -> Result<()> {
    let withdraw = sql("DELETE FROM bests WHERE player_id = $1
         AND EXISTS (SELECT 1 FROM runs WHERE id = run_id AND is_public)
         RETURNING league, game, board");
    for (league, game, board) in db.all::<(String, _, _)>(withdraw.bind(player)).await? {
        let key = BoardKey { league: read_league(&league)?, game, board };
        db.execute(outbox::announce(&key, player)).await?;
    }
    Ok(())
}

/// Makes the player's rows on the leaderboards again, from those of their runs that count.
/// Their weeks follow through the outbox.
pub(super) async fn recount(db: &mut Connection<'_>, player: PlayerId) -> Result<()> {
    withdraw(db, player).await?;
    let query = sql("SELECT runs.id, league, game, board, result
         FROM runs JOIN players ON players.id = player_id WHERE player_id = $1 AND is_public
         AND result IS NOT NULL AND review IS NULL AND banned_at IS NULL ORDER BY runs.id");
    let mut bests = BTreeMap::<BoardKey, (RunId, Outcome)>::new();
    for (run, league, game, board, result) in
        db.all::<(i64, String, _, _, String)>(query.bind(player)).await?
    {
        let outcome = read_result(&result)?.outcome;
        if outcome.merit.rank_key.is_some() {
            let key = BoardKey { league: read_league(&league)?, game, board };
            let best = bests.entry(key).or_insert((RunId(run), outcome));
            if outcome.merit.rank_key < best.1.merit.rank_key {
                *best = (RunId(run), outcome);
            }
        }
    }
    for (key, (run, outcome)) in bests {
        offer(db, &key, player, run, &outcome, true).await?;
    }
    Ok(())
}

impl Store {
    pub async fn has_best(&self, player: PlayerId, game: &str, board: &str) -> Result<bool> {
        let query =
            sql("SELECT run_id FROM bests WHERE player_id = $1 AND game = $2 AND board = $3");
        Ok(self.optional::<()>(query.bind(player).bind(game).bind(board)).await?.is_some())
    }

    /// The player's best in each mode, without the dailies.
    pub async fn bests(&self, player: PlayerId, game: &str) -> Result<Vec<Best>> {
        let query = sql("SELECT mode, run_id, result FROM bests JOIN runs ON runs.id = run_id
             WHERE bests.player_id = $1 AND bests.game = $2 AND kind = 'free' ORDER BY mode");
        let read = |(mode, run, result): (String, i64, String)| {
            Ok(Best { mode, run: RunId(run), outcome: read_result(&result)?.outcome })
        };
        self.all(query.bind(player).bind(game)).await?.into_iter().map(read).collect()
    }
}

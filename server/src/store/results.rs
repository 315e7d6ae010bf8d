//! Stores a result with all that follows from it, once.

use parlor_shared::{
    day::{Day, Timestamp},
    protocol::{PlayerId, Review, RunId, RunKind, RunResult},
    run::Outcome,
};

use super::{Connection, Statement, bests, ledger, players::read_league, runs::read_result, sql};
use crate::{
    error::Result,
    league::{BoardKey, League},
};

#[derive(sqlx::FromRow)]
struct Stakes {
    player_id: i64,
    league: String,
    banned_at: Option<i64>,
    game: String,
    mode: String,
    kind: String,
    day: Option<String>,
    starts_at: i64,
    board: Option<String>,
    is_public: bool,
    result: Option<String>,
}

impl Stakes {
    /// The day that the run adds to the streak: a daily's, if the run began on it.
    fn streak_day(&self) -> Option<Day> {
        let day = self.day.as_ref()?.parse().ok()?;
        match self.kind.parse() {
            // Its countdown may have crossed midnight.
            Ok(RunKind::Daily) => Some(day),
            Ok(RunKind::Practice) => (Day::containing(self.starts_at) == day).then_some(day),
            _ => None,
        }
    }
}

pub(super) async fn finish(
    db: &mut Connection<'_>,
    run: RunId,
    (outcome, ended_at): (Outcome, Timestamp),
    min_move_ms: u32,
) -> Result<RunResult> {
    let query = sql("SELECT player_id, league, banned_at, game, mode, kind, day, starts_at, board,
         is_public, result FROM runs JOIN players ON players.id = player_id WHERE runs.id = $1");
    let stakes: Stakes = db.optional(query.bind(run)).await?.ok_or(sqlx::Error::RowNotFound)?;
    if let Some(stored) = stakes.result {
        return read_result(&stored);
    }
    let (player, league) = (PlayerId(stakes.player_id), read_league(&stakes.league)?);
    let has_place = outcome.merit.rank_key.is_some() && stakes.banned_at.is_none();
    let mut result = RunResult {
        outcome,
        ended_at,
        leaderboard: None,
        is_best: false,
        coins_paid: 0,
        review: None,
    };
    if let Some(day) = stakes.streak_day().filter(|_| has_place) {
        let extend =
            sql("INSERT INTO streak_days (player_id, day) VALUES ($1, $2) ON CONFLICT DO NOTHING");
        db.execute(extend.bind(player).bind(day)).await?;
    }
    // A run without a board is practice, or a race on a deal that was not earned.
    if let Some(board) = stakes.board.filter(|_| has_place) {
        let is_too_fast = outcome.clock_ms < u64::from(outcome.moves) * u64::from(min_move_ms);
        let (coins, reason) = (outcome.merit.coins, format!("won {}/{}", stakes.game, stakes.mode));
        if is_too_fast && stakes.is_public && league == League::People {
            result.review = Some(Review::Held);
        } else {
            let key = BoardKey { league, game: stakes.game, board };
            result.is_best =
                bests::offer(db, &key, player, run, &outcome, stakes.is_public).await?;
            result.leaderboard = stakes.is_public.then_some(key.board);
        }
        if coins > 0 && ledger::record(db, player, reason, coins.into(), ended_at).await? {
            result.coins_paid = coins;
        }
    }
    db.execute(keep(run, &result)).await?;
    Ok(result)
}

pub(super) fn keep(run: RunId, result: &RunResult) -> Statement {
    let review = result.review.map(|review| match review {
        Review::Held => "held".to_owned(),
        Review::Struck => "struck".to_owned(),
    });
    sql("UPDATE runs SET ended_at = $2, result = $3, review = $4 WHERE id = $1")
        .bind(run)
        .bind(result.ended_at)
        .bind(serde_json::json!(result).to_string())
        .bind(review)
}

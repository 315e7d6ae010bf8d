//! Stores results with all that follows from them, once. A batch of any size takes at most seven
//! statements.

use std::collections::{BTreeMap, HashMap, HashSet};

use parlor_shared::{
    day::{Day, Timestamp},
    protocol::{PlayerId, Review, RunId, RunKind, RunResult},
    run::Outcome,
};
use serde_json::json;

use crate::{
    features::{
        leaderboards::{self, store::Offer},
        players::store::read_league,
        runs::store::read_result,
    },
    platform::{
        db::{AnyRow, Connection, Row, Statement, sql_with_ids, sql_with_rows},
        error::Result,
        population::{BoardKey, League},
    },
};

struct Stakes {
    id: i64,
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

impl Row for Stakes {
    fn read(row: &AnyRow) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            player_id: row.get("player_id")?,
            league: row.get("league")?,
            banned_at: row.get("banned_at")?,
            game: row.get("game")?,
            mode: row.get("mode")?,
            kind: row.get("kind")?,
            day: row.get("day")?,
            starts_at: row.get("starts_at")?,
            board: row.get("board")?,
            is_public: row.get("is_public")?,
            result: row.get("result")?,
        })
    }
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

/// Coins that are paid unless the ledger has this reason already.
struct Prize {
    run: RunId,
    player: PlayerId,
    reason: String,
    coins: u32,
    at: Timestamp,
}

/// What a batch of results earns.
#[derive(Default)]
struct Rewards {
    streak_days: Vec<(PlayerId, Day)>,
    offers: Vec<Offer>,
    prizes: Vec<Prize>,
}

impl Rewards {
    /// Returns the result, but for whether it is a best and is paid, which only the database knows.
    fn add(
        &mut self,
        stakes: Stakes,
        (outcome, ended_at): (Outcome, Timestamp),
        min_move_ms: u32,
    ) -> Result<RunResult> {
        let mut result = RunResult {
            outcome,
            ended_at,
            leaderboard: None,
            is_best: false,
            coins_paid: 0,
            review: None,
        };
        if outcome.merit.rank_key.is_none() || stakes.banned_at.is_some() {
            return Ok(result);
        }
        let run = RunId(stakes.id);
        let player = PlayerId(stakes.player_id);
        self.streak_days.extend(stakes.streak_day().map(|day| (player, day)));
        // A run without a board is practice, or a race on a deal that was not earned.
        let Some(board) = stakes.board else { return Ok(result) };
        if outcome.merit.coins > 0 {
            let reason = format!("won {}/{}", stakes.game, stakes.mode);
            let coins = outcome.merit.coins;
            self.prizes.push(Prize { run, player, reason, coins, at: ended_at });
        }
        let league = read_league(&stakes.league)?;
        let is_too_fast = outcome.clock_ms < u64::from(outcome.moves) * u64::from(min_move_ms);
        if is_too_fast && stakes.is_public && league == League::People {
            result.review = Some(Review::Held);
        } else {
            result.leaderboard = stakes.is_public.then(|| board.clone());
            let key = BoardKey { league, game: stakes.game, board };
            self.offers.push(Offer { key, player, run, outcome, is_public: stakes.is_public });
        }
        Ok(result)
    }
}

/// `endings` has each run's outcome, and when it ended.
pub async fn finish(
    db: &mut Connection<'_>,
    endings: HashMap<RunId, (Outcome, Timestamp)>,
    min_move_ms: u32,
) -> Result<HashMap<RunId, RunResult>> {
    let query = sql_with_ids!(
        "SELECT id, player_id, game, mode, kind, day, starts_at, board, is_public, result,
             (SELECT league FROM players WHERE players.id = player_id) AS league,
             (SELECT banned_at FROM players WHERE players.id = player_id) AS banned_at
         FROM runs WHERE id",
        in "$1"
    );
    let ids: Vec<_> = endings.keys().map(|run| run.0).collect();
    let mut stored = HashMap::new();
    let mut fresh = HashMap::new();
    let mut rewards = Rewards::default();
    for stakes in db.all::<Stakes>(query.bind(ids)).await? {
        let run = RunId(stakes.id);
        match &stakes.result {
            Some(result) => stored.insert(run, read_result(result)?),
            None => fresh.insert(run, rewards.add(stakes, endings[&run], min_move_ms)?),
        };
    }
    extend_streaks(db, &rewards.streak_days).await?;
    let bests = leaderboards::store::offer(db, &rewards.offers).await?;
    let paid = pay(db, &rewards.prizes).await?;
    for (run, result) in &mut fresh {
        result.is_best = bests.contains(run);
        result.coins_paid = paid.get(run).copied().unwrap_or(0);
    }
    db.execute(keep(&fresh)).await?;
    stored.extend(fresh);
    Ok(stored)
}

async fn extend_streaks(db: &mut Connection<'_>, days: &[(PlayerId, Day)]) -> Result<()> {
    if days.is_empty() {
        return Ok(());
    }
    let extend = sql_with_rows!(
        "INSERT INTO streak_days (player_id, day) SELECT CAST(value ->> 0 AS BIGINT), value ->> 1",
        from "$1",
        "WHERE TRUE ON CONFLICT DO NOTHING"
    );
    db.execute(extend.bind_rows(days.iter().map(|(player, day)| json!([player, day])))).await
}

/// Returns the coins that each run has paid.
async fn pay(db: &mut Connection<'_>, prizes: &[Prize]) -> Result<HashMap<RunId, u32>> {
    let mut paid = HashMap::new();
    if prizes.is_empty() {
        return Ok(paid);
    }
    let enter = sql_with_rows!(
        "INSERT INTO ledger (player_id, reason, coins, created_at)
         SELECT CAST(value ->> 0 AS BIGINT), value ->> 1, CAST(value ->> 2 AS BIGINT),
             CAST(value ->> 3 AS BIGINT)",
        from "$1",
        "WHERE TRUE ON CONFLICT DO NOTHING RETURNING player_id, reason, coins"
    );
    let rows = prizes.iter().map(|it| json!([it.player, it.reason, it.coins, it.at]));
    let mut entered: HashSet<(i64, String, i64)> =
        db.all(enter.bind_rows(rows)).await?.into_iter().collect();
    let mut totals = BTreeMap::<PlayerId, u32>::new();
    for Prize { run, player, reason, coins, .. } in prizes {
        if entered.remove(&(player.0, reason.clone(), i64::from(*coins))) {
            paid.insert(*run, *coins);
            *totals.entry(*player).or_default() += coins;
        }
    }
    let credit = sql_with_rows!(
        "UPDATE players SET coins = coins + CAST(value ->> 1 AS BIGINT)",
        from "$1",
        "WHERE players.id = CAST(value ->> 0 AS BIGINT) AND players.id",
        in "$2"
    );
    let credit = credit.bind_rows(totals.iter().map(|total| json!(total)));
    db.execute(credit.bind_ids(totals.into_keys())).await?;
    Ok(paid)
}

pub fn keep(results: &HashMap<RunId, RunResult>) -> Statement {
    let keep = sql_with_rows!(
        "UPDATE runs SET ended_at = CAST(value ->> 1 AS BIGINT), result = value ->> 2,
             review = value ->> 3",
        from "$1",
        "WHERE runs.id = CAST(value ->> 0 AS BIGINT) AND runs.id",
        in "$2"
    );
    let rows = results.iter().map(|(run, result)| {
        let review = result.review.map(|review| match review {
            Review::Held => "held",
            Review::Struck => "struck",
        });
        json!([run, result.ended_at, json!(result).to_string(), review])
    });
    keep.bind_rows(rows).bind(results.keys().map(|run| run.0).collect::<Vec<_>>())
}

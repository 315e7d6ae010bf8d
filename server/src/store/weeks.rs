//! What a week's table is scored from, and its rows, which are kept in `bests`.

use std::collections::HashMap;

use parlor_shared::{
    day::Day,
    protocol::{BoardName, PlayerId, RunId},
    run::RankKey,
};

use super::{
    Store,
    bests::on_board,
    outbox,
    sql::{sql, sql_with_ids},
};
use crate::{
    error::{Error, Result},
    league::BoardKey,
};

/// A row of `bests`: on one of the week's days, or the week's own.
pub struct WeekRow {
    pub player: PlayerId,
    pub board: BoardName,
    pub rank_key: u64,
    pub run: RunId,
}

impl Store {
    /// The leaders of each day of the week, as they were last scored.
    pub async fn day_leaders(
        &self,
        key: &BoardKey,
        monday: Day,
    ) -> Result<HashMap<Day, Vec<PlayerId>>> {
        let query = sql("SELECT day, players FROM day_leaders
             WHERE league = $1 AND game = $2 AND day BETWEEN $3 AND $4");
        let query = query.bind(key.league).bind(&*key.game).bind(monday).bind(monday.plus(6));
        let read = |(day, players): (String, String)| {
            let read = day.parse().ok().zip(serde_json::from_str(&players).ok());
            read.ok_or_else(|| Error::unreadable("list of leaders", day))
        };
        self.all(query).await?.into_iter().map(read).collect()
    }

    pub async fn week_rows(
        &self,
        game: &str,
        monday: Day,
        players: impl Iterator<Item = PlayerId>,
    ) -> Result<Vec<WeekRow>> {
        let query = sql_with_ids!(
            "SELECT player_id, board, rank_key, run_id FROM bests
             WHERE game = $1 AND board IN ($2, $3, $4, $5, $6, $7, $8, $9) AND player_id",
            in "$10"
        );
        let query = query.bind(game).bind(BoardName::Week(monday).to_string());
        let query = (0..7).fold(query, |query, days| query.bind(monday.plus(days)));
        let read = |(player, board, rank_key, run): (i64, String, i64, i64)| WeekRow {
            player: PlayerId(player),
            board: BoardName::parse(&board),
            rank_key: rank_key.unsigned_abs(),
            run: RunId(run),
        };
        Ok(self.all(query.bind_ids(players)).await?.into_iter().map(read).collect())
    }

    /// Commits a day's leaders with the changes that they make to the week; `None` removes a row.
    pub async fn keep_week(
        &self,
        turn: &str,
        (day, leaders): (&BoardKey, &[PlayerId]),
        week: &BoardKey,
        changes: &[(PlayerId, Option<(RankKey, RunId)>)],
    ) -> Result<()> {
        let keep = sql("INSERT INTO day_leaders (league, game, day, players)
             VALUES ($1, $2, $3, $4) ON CONFLICT (league, game, day) DO UPDATE SET players = $4");
        let mut statements = vec![
            outbox::fail_unless_in(turn),
            on_board(keep, day).bind(serde_json::json!(leaders).to_string()),
        ];
        for &(player, row) in changes {
            let set = sql("INSERT INTO bests (league, game, board, player_id, rank_key, run_id)
                 VALUES ($1, $2, $3, $4, $5, $6)
                 ON CONFLICT (player_id, game, board) DO UPDATE SET rank_key = $5, run_id = $6");
            let remove = sql("DELETE FROM bests
                 WHERE league = $1 AND game = $2 AND board = $3 AND player_id = $4");
            statements.push(match row {
                Some((key, run)) => {
                    on_board(set, week).bind(player).bind(key.get() as i64).bind(run)
                }
                None => on_board(remove, week).bind(player),
            });
            statements.push(outbox::announce(week, player));
        }
        self.execute_all(statements).await
    }
}

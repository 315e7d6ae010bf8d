//! Finished runs, and the days of a streak.

use parlor_shared::{
    day::Day,
    protocol::{PlayerId, RunId, api::FinishedRun},
};

use super::{read_info, read_result, select_info};
use crate::platform::{
    db::{AnyRow, Statement, Store, sql},
    error::{Error, Result},
};

pub fn read_finished(row: &AnyRow) -> Result<FinishedRun> {
    Ok(FinishedRun { run: read_info(row)?, result: read_result(&row.get::<String>("result")?)? })
}

impl Store {
    /// Newest first.
    pub async fn finished_runs(
        &self,
        player: PlayerId,
        before: RunId,
        limit: u32,
    ) -> Result<Vec<FinishedRun>> {
        let query = select_info!(
            ", result FROM runs WHERE player_id = $1 AND id < $2 AND ended_at IS NOT NULL
             ORDER BY id DESC LIMIT $3"
        );
        self.finished(query.bind(player).bind(before).bind(limit)).await
    }

    /// Ranked attempts and practice on the dailies of these days.
    pub async fn finished_dailies(
        &self,
        player: PlayerId,
        (first, last): (Day, Day),
    ) -> Result<Vec<FinishedRun>> {
        let query = select_info!(
            ", result FROM runs WHERE player_id = $1 AND day BETWEEN $2 AND $3
             AND kind <> 'free' AND kind <> 'race' AND ended_at IS NOT NULL"
        );
        self.finished(query.bind(player).bind(first).bind(last)).await
    }

    /// Newest first.
    pub async fn finished_attempts(
        &self,
        player: PlayerId,
        game: &str,
        limit: u32,
    ) -> Result<Vec<FinishedRun>> {
        let query = select_info!(
            ", result FROM runs WHERE ended_at IS NOT NULL AND id IN (SELECT run_id FROM attempts
                 WHERE player_id = $1 AND game = $2 ORDER BY day DESC LIMIT $3)
             ORDER BY day DESC"
        );
        self.finished(query.bind(player).bind(game).bind(limit)).await
    }

    /// Oldest first.
    pub async fn streak_days(&self, player: PlayerId) -> Result<Vec<Day>> {
        let query = sql("SELECT day FROM streak_days WHERE player_id = $1 ORDER BY day");
        let read = |(day,): (String,)| day.parse().map_err(|cause| Error::unreadable("day", cause));
        self.all(query.bind(player)).await?.into_iter().map(read).collect()
    }

    async fn finished(&self, query: Statement) -> Result<Vec<FinishedRun>> {
        self.rows(query).await?.iter().map(read_finished).collect()
    }
}

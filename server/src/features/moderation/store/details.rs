//! What decides whether a run is ranked, besides its result.

use parlor_shared::{day::Timestamp, protocol::RunId};

use crate::platform::{
    db::{Database, sql},
    error::{Error, Result},
};

pub struct RankFacts {
    pub deadline: Option<Timestamp>,
    pub is_for_a_leaderboard: bool,
    pub is_the_best: bool,
}

pub async fn rank_facts(db: &Database, run: RunId) -> Result<RankFacts> {
    let query = sql("SELECT deadline, is_public, (SELECT count(*) FROM bests
             WHERE player_id = runs.player_id AND game = runs.game AND board = runs.board
             AND run_id = runs.id)
         FROM runs WHERE id = $1");
    let (deadline, is_for_a_leaderboard, bests): (_, _, i64) =
        db.optional(query.bind(run)).await?.ok_or_else(|| Error::not_found("run"))?;
    Ok(RankFacts { deadline, is_for_a_leaderboard, is_the_best: bests > 0 })
}

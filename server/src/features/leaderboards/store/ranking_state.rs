//! Which live rankings belong to this database, and how many writes they must have had.

use crate::{
    features::leaderboards::live::RankingWrite,
    platform::{
        db::{Database, Statement, sql},
        error::{Error, Result},
        tokens,
    },
};

pub struct RankingState {
    /// Names one set of rankings. A new generation starts empty, and is rebuilt as it is read.
    pub generation: String,
    /// The number of the last write that was begun.
    pub begun: i64,
    /// The number of the last write that is known to have been made.
    pub applied: i64,
}

impl RankingState {
    /// Rankings whose last write is earlier have lost some, as after a restart of Redis. Those whose
    /// last write is later know of results that the database has lost, as after a restore.
    pub fn agrees_with(&self, last_write: i64) -> bool {
        (self.applied..=self.begun).contains(&last_write)
    }
}

/// `begun` cannot be null, so this fails its transaction once a later write has begun.
pub fn fail_unless_latest(write: &RankingWrite) -> Statement {
    sql("UPDATE ranking_state SET begun = CASE WHEN begun = $1 THEN begun END").bind(write.number)
}

pub async fn ranking_state(db: &Database) -> Result<RankingState> {
    let query = sql("SELECT generation, begun, applied FROM ranking_state");
    read_state(db.optional(query).await?)
}

/// Disowns the rankings that exist now.
pub async fn begin_generation(db: &Database) -> Result<RankingState> {
    let renew = sql("INSERT INTO ranking_state (id, generation, begun, applied)
         VALUES (1, $1, 0, 0) ON CONFLICT (id)
         DO UPDATE SET generation = $1, begun = ranking_state.begun + 1, applied = 0
         RETURNING generation, begun, applied");
    read_state(db.write(renew.bind(tokens::random::<8>())).await?)
}

/// Call it after reading `state` and then the rows to be written. It fails if another write
/// has begun meanwhile, so a later number always carries rows that are no older.
pub async fn begin_ranking_write(db: &Database, state: RankingState) -> Result<RankingWrite> {
    let RankingState { generation, begun, applied } = state;
    let begin = sql("UPDATE ranking_state SET begun = begun + 1
         WHERE generation = $1 AND begun = $2 RETURNING begun");
    let row = db.write(begin.bind(&*generation).bind(begun)).await?;
    let (number,) = row.ok_or(Error::Timeout("this node's turn at the rankings"))?;
    Ok(RankingWrite { generation, number, follows: applied })
}

pub async fn confirm_ranking_write(db: &Database, write: &RankingWrite) -> Result<()> {
    let confirm =
        sql("UPDATE ranking_state SET applied = $2 WHERE generation = $1 AND applied < $2");
    db.execute(confirm.bind(&*write.generation).bind(write.number)).await
}

fn read_state(row: Option<(String, i64, i64)>) -> Result<RankingState> {
    let (generation, begun, applied) = row.ok_or(sqlx::Error::RowNotFound)?;
    Ok(RankingState { generation, begun, applied })
}

//! The figures of the overview that the database has.

use parlor_shared::day::{Day, Timestamp};

use crate::platform::{
    db::{Database, Statement, sql, sql_with_ids},
    error::Result,
};

async fn number(db: &Database, query: Statement) -> Result<u64> {
    Ok(db.optional::<(i64,)>(query).await?.map_or(0, |(number,)| number.unsigned_abs()))
}

pub async fn races(db: &Database, now: Timestamp) -> Result<u32> {
    let query = sql("SELECT count(DISTINCT heat) FROM runs
         WHERE ended_at IS NULL AND deadline IS NOT NULL AND deadline > $1
         AND (SELECT league FROM players WHERE players.id = player_id) = 'people'");
    Ok(number(db, query.bind(now)).await? as u32)
}

pub async fn players_on(db: &Database, games: Vec<String>, day: Day) -> Result<u32> {
    let query = sql_with_ids!(
        "SELECT count(DISTINCT player_id) FROM bests WHERE league = 'people' AND board = $1 AND game",
        in "$2"
    );
    Ok(number(db, query.bind(day).bind(games)).await? as u32)
}

pub async fn database_bytes(db: &Database) -> Result<u64> {
    let query = Statement::per_dialect(
        "SELECT pg_database_size(current_database())",
        "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()",
    );
    number(db, query).await
}

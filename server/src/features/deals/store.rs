//! The stored deal of each game and day.

use parlor_shared::{day::Day, game::Deal};

use crate::platform::{
    db::{Database, pack, sql, unpack},
    error::Result,
    population::Population,
};

pub async fn find_daily(
    db: &Database,
    population: Population,
    game: &str,
    day: Day,
) -> Result<Option<Deal>> {
    let query = sql("SELECT deal FROM dailies WHERE league = $1 AND game = $2 AND day = $3");
    let row: Option<(Vec<u8>,)> = db.optional(query.bind(population).bind(game).bind(day)).await?;
    row.map(|(deal,)| unpack("daily", &deal)).transpose()
}

/// Stores `deal` unless another node was first, and returns the one that counts.
pub async fn keep_daily(
    db: &Database,
    population: Population,
    game: &str,
    day: Day,
    deal: &Deal,
) -> Result<Deal> {
    let keep_first = sql("INSERT INTO dailies (league, game, day, deal) VALUES ($1, $2, $3, $4)
         ON CONFLICT (league, game, day) DO UPDATE SET deal = dailies.deal RETURNING deal");
    let row = db.write(keep_first.bind(population).bind(game).bind(day).bind(pack(deal))).await?;
    let (kept,): (Vec<u8>,) = row.ok_or(sqlx::Error::RowNotFound)?;
    unpack("daily", &kept)
}

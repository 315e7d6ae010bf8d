//! The days on which each player has finished a daily.

use std::collections::HashMap;

use parlor_shared::{day::Day, protocol::PlayerId};
use serde_json::json;

use crate::platform::{
    db::{Database, Statement, sql_with_ids, sql_with_rows},
    error::{Error, Result},
};

/// Oldest first.
pub async fn streak_days(db: &Database, player: PlayerId) -> Result<Vec<Day>> {
    Ok(streak_days_of(db, vec![player]).await?.remove(&player).unwrap_or_default())
}

/// Oldest first, for each player who has any.
pub async fn streak_days_of(
    db: &Database,
    players: Vec<PlayerId>,
) -> Result<HashMap<PlayerId, Vec<Day>>> {
    let query = sql_with_ids!("SELECT player_id, day FROM streak_days WHERE player_id", in "$1"; "ORDER BY 1, 2");
    let mut days = HashMap::<_, Vec<_>>::new();
    for (player, day) in db.all::<(i64, String)>(query.bind_ids(players)).await? {
        let day = day.parse().map_err(|cause| Error::unreadable("day", cause))?;
        days.entry(PlayerId(player)).or_default().push(day);
    }
    Ok(days)
}

pub fn extend_streaks(days: &[(PlayerId, Day)]) -> Statement {
    let extend = sql_with_rows!(
        "INSERT INTO streak_days (player_id, day) SELECT CAST(value ->> 0 AS BIGINT), value ->> 1",
        from "$1",
        "WHERE TRUE ON CONFLICT DO NOTHING"
    );
    extend.bind_rows(days.iter().map(|(player, day)| json!([player, day])))
}

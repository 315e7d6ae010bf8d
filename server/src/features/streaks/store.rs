//! The days on which each player has finished a daily.

use parlor_shared::{day::Day, protocol::PlayerId};
use serde_json::json;

use crate::platform::{
    db::{Connection, Database, sql, sql_with_rows},
    error::{Error, Result},
};

/// Oldest first.
pub async fn streak_days(db: &Database, player: PlayerId) -> Result<Vec<Day>> {
    let query = sql("SELECT day FROM streak_days WHERE player_id = $1 ORDER BY day");
    let read = |(day,): (String,)| day.parse().map_err(|cause| Error::unreadable("day", cause));
    db.all(query.bind(player)).await?.into_iter().map(read).collect()
}

pub async fn extend_streaks(
    connection: &mut Connection<'_>,
    days: &[(PlayerId, Day)],
) -> Result<()> {
    if days.is_empty() {
        return Ok(());
    }
    let extend = sql_with_rows!(
        "INSERT INTO streak_days (player_id, day) SELECT CAST(value ->> 0 AS BIGINT), value ->> 1",
        from "$1",
        "WHERE TRUE ON CONFLICT DO NOTHING"
    );
    connection
        .execute(extend.bind_rows(days.iter().map(|(player, day)| json!([player, day]))))
        .await
}

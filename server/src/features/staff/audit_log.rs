//! Who did what. An entry is a statement, to be committed together with its act.

use parlor_shared::protocol::{
    Player, PlayerId, RunId,
    api::{Act, LogEntry},
};

use super::{Moderator, act_log::Line};
use crate::platform::{
    db::{AnyRow, Database, Statement, sql},
    error::Result,
};

/// What an act was done to.
pub enum Object<'a> {
    Site,
    Player(PlayerId),
    Run(PlayerId, RunId),
    Text(&'a str),
    PlayerAndText(PlayerId, &'a str),
}

impl Moderator {
    pub fn log_entry(&self, act: Act, object: Object<'_>) -> Statement {
        let (player, run, text) = match object {
            Object::Site => (None, None, ""),
            Object::Player(player) => (Some(player.0), None, ""),
            Object::Run(player, run) => (Some(player.0), Some(run.0), ""),
            Object::PlayerAndText(player, text) => (Some(player.0), None, text),
            Object::Text(text) => (None, None, text),
        };
        let by = self.account.as_ref().map(|account| account.id.0);
        self.acts.add(Line { act: act.into(), by, player, run });
        sql("INSERT INTO audit_log (done_at, actor_id, act, player_id, run_id, detail)
             VALUES ($1, $2, $3, $4, $5, $6)")
        .bind(self.asked_at)
        .bind(by)
        .bind(<&str>::from(act))
        .bind(player)
        .bind(run)
        .bind(text)
    }
}

/// Newest first. It holds no names, so that an erased player's is gone from it too.
pub async fn read(db: &Database, before: i64, limit: u32) -> Result<Vec<LogEntry>> {
    let query = sql("SELECT id, done_at, actor_id, act, player_id, run_id, detail,
             (SELECT name FROM players WHERE players.id = actor_id) AS actor_name,
             (SELECT name FROM players WHERE players.id = player_id) AS player_name
         FROM audit_log WHERE id < $1 ORDER BY id DESC LIMIT $2");
    db.rows(query.bind(before).bind(limit)).await?.iter().map(read_entry).collect()
}

fn read_entry(row: &AnyRow) -> Result<LogEntry> {
    let player = |id, name| -> Result<_> {
        let name = row.get::<Option<String>>(name)?.unwrap_or_default();
        Ok(row.get::<Option<i64>>(id)?.map(|id| Player { id: PlayerId(id), name }))
    };
    Ok(LogEntry {
        id: row.get("id")?,
        at: row.get("done_at")?,
        by: player("actor_id", "actor_name")?,
        act: row.get::<String>("act")?.parse().unwrap_or(Act::Other),
        player: player("player_id", "player_name")?,
        run: row.get::<Option<i64>>("run_id")?.map(RunId),
        text: row.get("detail")?,
    })
}

//! Players as a moderator sees them, and reports of their names.

use parlor_shared::protocol::{Player, PlayerId, api::PlayerSummary};

use crate::{
    features::players::{
        Account,
        store::{no_player, read_role, with_account_columns},
    },
    platform::{
        db::{AnyRow, Database, Statement, sql},
        error::{Error, Result},
    },
};

/// Those who are being erased have no name, and are left out.
macro_rules! select_summaries {
    ($rest:literal) => {
        sql(concat!(
            "SELECT id, name, created_at, banned_at, role, replaced_name,
                 (SELECT count(*) FROM reports WHERE player_id = id) AS reports,
                 (SELECT max(reported_name) FROM reports
                  WHERE player_id = id AND reported_name <> name) AS reported_as
             FROM players WHERE name <> '' AND ",
            $rest
        ))
    };
}

#[derive(Clone, Copy)]
pub struct Filter<'a> {
    /// A part of the name, in any case of its Latin letters.
    pub name: &'a str,
    pub only_staff: bool,
    pub only_banned: bool,
}

pub enum NameChange {
    /// It also locks the name, and settles its reports, which the player's own change does not.
    Replace(String),
    Restore,
    Unlock,
}

pub async fn add_report(db: &Database, reporter: PlayerId, player: PlayerId) -> Result<()> {
    let report = sql(
        "INSERT INTO reports (reporter_id, player_id, reported_name)
         SELECT $1, id, name FROM players WHERE id = $2
         ON CONFLICT (player_id, reporter_id) DO UPDATE SET reported_name = excluded.reported_name",
    );
    db.execute(report.bind(reporter).bind(player)).await
}

pub fn dismiss_reports(player: PlayerId) -> Statement {
    sql("DELETE FROM reports WHERE player_id = $1").bind(player)
}

pub async fn reported_by(db: &Database, reporter: PlayerId) -> Result<Vec<PlayerId>> {
    let query = sql("SELECT player_id FROM reports WHERE reporter_id = $1 ORDER BY player_id");
    db.player_ids(query.bind(reporter)).await
}

pub async fn reported_players(
    db: &Database,
    before: PlayerId,
    limit: u32,
) -> Result<Vec<PlayerSummary>> {
    let query = select_summaries!(
        "id < $1 AND id IN (SELECT player_id FROM reports) ORDER BY id DESC LIMIT $2"
    );
    read_summaries(db, query.bind(before).bind(limit)).await
}

pub async fn find_players(
    db: &Database,
    filter: Filter<'_>,
    before: PlayerId,
    limit: u32,
) -> Result<Vec<PlayerSummary>> {
    let query = select_summaries!(
        "id < $1 AND league = 'people'
         AND ($3 = '' OR replace(lower(name), lower($3), '') <> lower(name)
             OR CAST(id AS TEXT) = ltrim($3, '#') OR id IN (SELECT player_id FROM club_members
                 WHERE replace(lower(club_members.name), lower($3), '') <> lower(club_members.name)))
         AND (NOT $4 OR role IS NOT NULL) AND (NOT $5 OR banned_at IS NOT NULL)
         ORDER BY id DESC LIMIT $2"
    );
    let query = query.bind(before).bind(limit).bind(filter.name);
    read_summaries(db, query.bind(filter.only_staff).bind(filter.only_banned)).await
}

pub async fn summary(db: &Database, player: PlayerId) -> Result<PlayerSummary> {
    read_summaries(db, select_summaries!("id = $1").bind(player)).await?.pop().ok_or_else(no_player)
}

pub async fn change_name(
    db: &Database,
    player: PlayerId,
    change: NameChange,
    entry: Statement,
) -> Result<Account> {
    let is_replacement = matches!(change, NameChange::Replace(_));
    let update = match change {
        NameChange::Replace(name) => with_account_columns!(
            "UPDATE players SET replaced_name = coalesce(replaced_name, name), name = $2
             WHERE id = $1 AND name <> '' RETURNING",
            ""
        )
        .bind(player)
        .bind(name),
        NameChange::Restore => with_account_columns!(
            "UPDATE players SET name = replaced_name, replaced_name = NULL
             WHERE id = $1 AND replaced_name IS NOT NULL RETURNING",
            ""
        )
        .bind(player),
        NameChange::Unlock => with_account_columns!(
            "UPDATE players SET replaced_name = NULL
             WHERE id = $1 AND replaced_name IS NOT NULL RETURNING",
            ""
        )
        .bind(player),
    };
    let missing = move || Error::not_found(if is_replacement { "player" } else { "locked name" });
    db.transact(move |mut connection| {
        Box::pin(async move {
            let account = connection.optional(update).await?.ok_or_else(missing)?;
            if is_replacement {
                connection.execute(dismiss_reports(player)).await?;
                // Or a rude name would live on in their clubs and races.
                const UNNAME: &[&str] = &[
                    "UPDATE club_members SET name = NULL WHERE player_id = $1 AND NOT is_name_locked",
                    "UPDATE entrants SET name = NULL WHERE player_id = $1 AND NOT is_name_locked",
                ];
                connection.execute_for(player, UNNAME).await?;
            }
            connection.execute(entry).await?;
            Ok(account)
        })
    })
    .await
}

async fn read_summaries(db: &Database, query: Statement) -> Result<Vec<PlayerSummary>> {
    let read = |row: &AnyRow| {
        Ok(PlayerSummary {
            player: Player { id: PlayerId(row.get("id")?), name: row.get("name")? },
            created_at: row.get("created_at")?,
            is_banned: row.get::<Option<i64>>("banned_at")?.is_some(),
            reports: row.get::<i64>("reports")? as u32,
            reported_as: row.get("reported_as")?,
            role: read_role(row.get("role")?),
            replaced_name: row.get("replaced_name")?,
        })
    };
    db.rows(query).await?.iter().map(read).collect()
}

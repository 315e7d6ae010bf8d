//! Read-only keys, of which only the hash is kept.

use parlor_shared::{
    day::Timestamp,
    protocol::{ClubId, ErrorCode, PlayerId, api::ReadKey},
};

use super::Scope;
use crate::platform::{
    db::{Database, Statement, sql},
    error::{Error, Result},
};

const MAX_KEYS: i64 = 20;

/// A condition on `read_keys`. Someone who has lost their role must not go on reading by a key.
macro_rules! is_valid {
    () => {
        " (maker_id IS NULL OR EXISTS (SELECT 1 FROM players WHERE players.id = maker_id
             AND banned_at IS NULL AND CASE WHEN read_keys.club_id IS NULL THEN role = 'owner'
             ELSE EXISTS (SELECT 1 FROM club_members WHERE player_id = maker_id
                 AND club_members.club_id = read_keys.club_id
                 AND club_members.role IN ('owner', 'host')) END)) "
    };
}

pub struct NewKey<'a> {
    pub hash: [u8; 32],
    pub note: &'a str,
    pub scope: Scope,
    pub maker: Option<PlayerId>,
    pub created_at: Timestamp,
}

/// No club has the id 0.
fn club_of(scope: Scope) -> i64 {
    match scope {
        Scope::Site => 0,
        Scope::Club(club) => club.0,
    }
}

pub async fn add(db: &Database, key: NewKey<'_>, entry: Option<Statement>) -> Result<i64> {
    let club = club_of(key.scope);
    let tidy =
        sql(concat!("DELETE FROM read_keys WHERE coalesce(club_id, 0) = $1 AND NOT", is_valid!()));
    let add = sql("INSERT INTO read_keys (club_id, hash, note, maker_id, created_at)
         SELECT nullif($1, 0), $2, $3, $4, $5
         WHERE (SELECT count(*) FROM read_keys WHERE coalesce(club_id, 0) = $1) < $6 RETURNING id");
    let add = add.bind(club).bind(key.hash.to_vec()).bind(key.note);
    let add = add.bind(key.maker.map(|maker| maker.0)).bind(key.created_at).bind(MAX_KEYS);
    let full =
        || Error::denied(ErrorCode::Full, format!("there can be {MAX_KEYS} keys; withdraw one"));
    db.transact(move |mut connection| {
        Box::pin(async move {
            connection.execute(tidy.bind(club)).await?;
            let (id,) = connection.optional(add).await?.ok_or_else(full)?;
            if let Some(entry) = entry {
                connection.execute(entry).await?;
            }
            Ok(id)
        })
    })
    .await
}

/// `entry` makes the log's entry from the key's note.
pub async fn remove(
    db: &Database,
    scope: Scope,
    id: i64,
    entry: impl FnOnce(&str) -> Option<Statement> + Send + 'static,
) -> Result<()> {
    let remove =
        sql("DELETE FROM read_keys WHERE id = $1 AND coalesce(club_id, 0) = $2 RETURNING note");
    let remove = remove.bind(id).bind(club_of(scope));
    db.transact(move |mut connection| {
        Box::pin(async move {
            let (note,): (String,) =
                connection.optional(remove).await?.ok_or_else(|| Error::not_found("key"))?;
            match entry(&note) {
                Some(entry) => connection.execute(entry).await,
                None => Ok(()),
            }
        })
    })
    .await
}

/// Those that work, newest first.
pub async fn list(db: &Database, scope: Scope) -> Result<Vec<ReadKey>> {
    let query = sql(concat!(
        "SELECT id, note, created_at FROM read_keys WHERE coalesce(club_id, 0) = $1 AND",
        is_valid!(),
        "ORDER BY id DESC"
    ));
    read_keys(db, query.bind(club_of(scope))).await
}

pub async fn made_by(db: &Database, maker: PlayerId) -> Result<Vec<ReadKey>> {
    let query = sql("SELECT id, note, created_at FROM read_keys WHERE maker_id = $1 ORDER BY id");
    read_keys(db, query.bind(maker)).await
}

async fn read_keys(db: &Database, query: Statement) -> Result<Vec<ReadKey>> {
    let read = |(id, note, created_at)| ReadKey { id, note, created_at, token: None };
    Ok(db.all(query).await?.into_iter().map(read).collect())
}

/// What the key reads, and who made it.
pub async fn find(db: &Database, hash: [u8; 32]) -> Result<Option<(Scope, Option<PlayerId>)>> {
    let query =
        sql(concat!("SELECT club_id, maker_id FROM read_keys WHERE hash = $1 AND", is_valid!()));
    let read = |(club, maker): (Option<i64>, Option<i64>)| {
        (club.map_or(Scope::Site, |club| Scope::Club(ClubId(club))), maker.map(PlayerId))
    };
    Ok(db.optional(query.bind(hash.to_vec())).await?.map(read))
}

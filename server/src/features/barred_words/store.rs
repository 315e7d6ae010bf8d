//! The list of barred words.

use parlor_shared::protocol::ErrorCode;

use parlor_shared::protocol::PlayerId;

use crate::platform::{
    db::{Database, Statement, sql},
    error::{Error, Result},
};

/// Each change of a name is checked against all of them.
const MAX_WORDS: i64 = 1000;

pub async fn words(db: &Database) -> Result<Vec<String>> {
    let rows: Vec<(String,)> = db.all(sql("SELECT word FROM barred_words ORDER BY word")).await?;
    Ok(rows.into_iter().map(|(word,)| word).collect())
}

pub async fn add(db: &Database, word: &str, entry: Statement) -> Result<()> {
    let add = sql("INSERT INTO barred_words (word) VALUES ($1)
         ON CONFLICT DO NOTHING RETURNING (SELECT count(*) FROM barred_words WHERE word <> $1)");
    let add = add.bind(word);
    db.transact(move |mut connection| {
        Box::pin(async move {
            match connection.optional(add).await? {
                None => Ok(()),
                Some((..MAX_WORDS,)) => connection.execute(entry).await,
                Some(_) => {
                    let message = format!("at most {MAX_WORDS} words can be barred");
                    Err(Error::denied(ErrorCode::Full, message))
                }
            }
        })
    })
    .await
}

pub async fn remove(db: &Database, word: &str, entry: Statement) -> Result<()> {
    let remove = sql("DELETE FROM barred_words WHERE word = $1 RETURNING word").bind(word);
    db.transact(move |mut connection| {
        Box::pin(async move {
            let removed = connection.optional::<()>(remove).await?;
            removed.ok_or_else(|| Error::not_found("barred word"))?;
            connection.execute(entry).await
        })
    })
    .await
}

pub async fn has_locked_name(db: &Database, player: PlayerId) -> Result<bool> {
    let query = sql("SELECT 1 FROM players WHERE id = $1 AND replaced_name IS NOT NULL");
    Ok(db.optional::<()>(query.bind(player)).await?.is_some())
}

//! The words that no player may put in their name. There are none until a moderator adds some.

mod matching;
mod routes;
mod store;

use parlor_shared::protocol::{ErrorCode, api::Act};

pub use self::{matching::WordList, routes::routes};
use crate::{
    features::{
        players::{Account, tidy_name},
        staff::{Moderator, Object},
    },
    platform::{
        db::Database,
        error::{Error, Result},
        http::plain_text,
    },
};

const MAX_LENGTH: usize = 40;

pub async fn list(db: &Database) -> Result<WordList> {
    Ok(WordList::new(&store::words(db).await?))
}

pub async fn refuse_if_barred(db: &Database, name: &str) -> Result<()> {
    if list(db).await?.is_in(name) {
        return Err(Error::denied(ErrorCode::BarredName, "this site bars a word in that name"));
    }
    Ok(())
}

async fn bar(db: &Database, by: &Moderator, typed: &str) -> Result<()> {
    let word = tidy(typed)?;
    if WordList::new(std::slice::from_ref(&word)).is_empty() {
        return Err(Error::denied(ErrorCode::BadRequest, "a word needs a letter or a symbol"));
    }
    store::add(db, &word, by.log_entry(Act::BarWord, Object::Text(&word))).await
}

async fn allow(db: &Database, by: &Moderator, typed: &str) -> Result<()> {
    let word = tidy(typed)?;
    store::remove(db, &word, by.log_entry(Act::AllowWord, Object::Text(&word))).await
}

fn tidy(typed: &str) -> Result<String> {
    plain_text("a word", &typed.to_lowercase(), MAX_LENGTH)
}

/// A group's name as it is stored.
pub async fn allowed_name(db: &Database, wanted: &str) -> Result<String> {
    let name = tidy_name(wanted)?;
    refuse_if_barred(db, &name).await?;
    Ok(name)
}

/// A name that `by` gives to themselves or another within a group, as it is stored.
pub async fn chosen_name(db: &Database, by: &Account, wanted: &str) -> Result<String> {
    if store::has_locked_name(db, by.id).await? {
        return Err(Error::denied(
            ErrorCode::LockedName,
            "a moderator has locked the player's name",
        ));
    }
    allowed_name(db, wanted).await
}

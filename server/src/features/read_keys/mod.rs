//! Read-only keys. The site's read the metrics and the leaderboards, and a club's its tables.

mod readers;
mod routes;
pub mod store;

use parlor_shared::protocol::{
    ClubId, PlayerId,
    api::{MAX_KEY_NOTE, NewReadKey, ReadKey},
};

pub use self::{
    readers::{KnownKeys, Monitor, Reader},
    routes::routes,
};
use crate::platform::{db::Statement, error::Result, http::plain_text, node::Node, tokens};

/// It tells a key from a player's token, also to whoever finds one in a script.
const PREFIX: &str = "parlor_key_";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Site,
    Club(ClubId),
}

/// `maker` is `None` for the operator's token. `entry` makes the log's entry from the note.
pub async fn make(
    node: &Node,
    scope: Scope,
    maker: Option<PlayerId>,
    wanted: NewReadKey,
    entry: impl FnOnce(&str) -> Option<Statement>,
) -> Result<ReadKey> {
    let note = plain_text("a key's note", &wanted.note, MAX_KEY_NOTE)?;
    let token = format!("{PREFIX}{}", tokens::random::<24>());
    let created_at = node.clock.now();
    let entry = entry(&note);
    let key = store::NewKey { hash: tokens::hash(&token), note: &note, scope, maker, created_at };
    let id = store::add(&node.db, key, entry).await?;
    Ok(ReadKey { id, note, created_at, token: Some(token) })
}

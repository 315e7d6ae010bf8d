//! Who is asking on the routes that a read-only key opens.

use std::{collections::HashSet, sync::Arc, time::Duration};

use aide::{OperationInput, generate::GenContext, openapi::Operation};
use axum::{extract::FromRequestParts, http::request::Parts};
use parking_lot::Mutex;
use parlor_shared::protocol::ErrorCode;
use tokio::time::timeout;

use super::{PREFIX, Scope, store};
use crate::{
    features::{players::Account, staff::forbidden},
    platform::{
        error::{Error, Result},
        http::{Operator, PLAYER_TOKEN, READ_KEY, bearer, require_token},
        node::Node,
        tokens,
    },
};

/// For a key that has worked before. A monitor must still hear that the database is down.
const PATIENCE_WITH_THE_DATABASE: Duration = Duration::from_secs(1);

pub enum Reader {
    Player(Account),
    Key(Scope),
}

/// The operator's token, or a key of the site.
pub struct Monitor;

/// The hashes of the site's keys that the database last vouched for.
#[derive(Clone, Default)]
pub struct KnownKeys(Arc<Mutex<HashSet<[u8; 32]>>>);

fn key_hash(request: &Parts) -> Option<[u8; 32]> {
    bearer(&request.headers).filter(|token| token.starts_with(PREFIX)).map(tokens::hash)
}

fn unknown_key() -> Error {
    Error::denied(ErrorCode::Unauthorized, "this key is unknown, or has been withdrawn")
}

fn only_for_its_club() -> Error {
    forbidden("a club's key reads only that club")
}

impl Reader {
    /// The player, or `None` for a key of the site.
    pub fn of_the_site(self) -> Result<Option<Account>> {
        match self {
            Self::Player(player) => Ok(Some(player)),
            Self::Key(Scope::Site) => Ok(None),
            Self::Key(Scope::Club(_)) => Err(only_for_its_club()),
        }
    }
}

impl FromRequestParts<Arc<Node>> for Reader {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, node: &Arc<Node>) -> Result<Self> {
        let Some(hash) = key_hash(parts) else {
            return Account::from_request_parts(parts, node).await.map(Self::Player);
        };
        let (scope, maker) = store::find(&node.db, hash).await?.ok_or_else(unknown_key)?;
        maker.map_or(Ok(()), |maker| node.limiter.admit_request_of(maker))?;
        Ok(Self::Key(scope))
    }
}

impl OperationInput for Reader {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        require_token(operation, PLAYER_TOKEN);
        require_token(operation, READ_KEY);
    }
}

impl FromRequestParts<Arc<Node>> for Monitor {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, node: &Arc<Node>) -> Result<Self> {
        let Some(hash) = key_hash(parts) else {
            return Operator::from_request_parts(parts, node).await.map(|Operator| Self);
        };
        let address = *parts.extensions.get().ok_or_else(unknown_key)?;
        let known: &KnownKeys = parts.extensions.get().ok_or_else(unknown_key)?;
        node.limiter.attempt_admin_token(address, known.check(node, hash)).await.map(|()| Self)
    }
}

impl KnownKeys {
    async fn check(&self, node: &Node, hash: [u8; 32]) -> Result<()> {
        let finding = store::find(&node.db, hash);
        let is_known = self.0.lock().contains(&hash);
        let found = if is_known {
            let Ok(Ok(found)) = timeout(PATIENCE_WITH_THE_DATABASE, finding).await else {
                return Ok(());
            };
            found
        } else {
            finding.await?
        };
        let mut known = self.0.lock();
        known.remove(&hash);
        match found.ok_or_else(unknown_key)? {
            (Scope::Site, _) => known.insert(hash),
            (Scope::Club(_), _) => return Err(only_for_its_club()),
        };
        Ok(())
    }
}

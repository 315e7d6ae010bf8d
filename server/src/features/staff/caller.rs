//! Who is asking on the admin routes: the operator's token, an owner or a moderator.

use std::sync::Arc;

use aide::{OperationInput, generate::GenContext, openapi::Operation};
use axum::{extract::FromRequestParts, http::request::Parts};
use parlor_shared::{
    day::Timestamp,
    protocol::{ErrorCode, Role},
};

use super::Acts;
use crate::{
    features::players::Account,
    platform::{
        error::{Error, Result},
        http::{OPERATOR_TOKEN, PLAYER_TOKEN, bearer, require_token},
        limits::Address,
        node::Node,
    },
};

/// Someone who may moderate.
pub struct Moderator {
    /// `None` for the operator's token.
    pub account: Option<Account>,
    pub asked_at: Timestamp,
    pub(super) acts: Acts,
}

/// An owner, or the operator's token.
pub struct Owner(pub Moderator);

impl Moderator {
    fn is_owner(&self) -> bool {
        self.account.as_ref().is_none_or(|account| account.role == Some(Role::Owner))
    }

    /// Moderators do not judge each other, an owner or themselves.
    pub fn refuse_if_outranked(&self, player: &Account) -> Result<()> {
        if player.role.is_some() && !self.is_owner() {
            return Err(forbidden("only an owner can act on an owner or a moderator"));
        }
        Ok(())
    }
}

pub fn forbidden(message: &str) -> Error {
    Error::denied(ErrorCode::Forbidden, message)
}

/// `None` is the operator.
async fn identify(parts: &mut Parts, node: &Arc<Node>) -> Result<Option<Account>> {
    let address: Address = *parts.extensions.get().ok_or_else(|| forbidden("no address"))?;
    let Some(token) = bearer(&parts.headers).map(str::to_owned) else {
        node.limiter.admit_request(address)?;
        return Account::from_request_parts(parts, node).await.map(Some);
    };
    let check = async {
        if node.operator_token.accepts(&token) {
            return Ok(None);
        }
        match Account::from_request_parts(parts, node).await {
            Err(Error::Denied(why)) if why.code == ErrorCode::Unauthorized => {
                node.metrics.wrong_operator_tokens.inc();
                let message = "this needs the operator token as a bearer token, or a moderator's";
                Err(Error::denied(ErrorCode::Unauthorized, message))
            }
            account => account.map(Some),
        }
    };
    node.limiter.attempt_admin_token(address, check).await
}

impl FromRequestParts<Arc<Node>> for Moderator {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, node: &Arc<Node>) -> Result<Self> {
        let account = identify(parts, node).await?;
        if account.as_ref().is_some_and(|account| account.role.is_none()) {
            return Err(forbidden("this is for the site's owner and moderators"));
        }
        let acts = parts.extensions.get().cloned().unwrap_or_default();
        Ok(Self { account, asked_at: node.clock.now(), acts })
    }
}

impl FromRequestParts<Arc<Node>> for Owner {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, node: &Arc<Node>) -> Result<Self> {
        let caller = Moderator::from_request_parts(parts, node).await?;
        if caller.is_owner() { Ok(Self(caller)) } else { Err(forbidden("this is for an owner")) }
    }
}

impl OperationInput for Moderator {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        require_token(operation, OPERATOR_TOKEN);
        require_token(operation, PLAYER_TOKEN);
    }
}

impl OperationInput for Owner {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        Moderator::operation_input(context, operation);
        operation.description = Some("Of the players, only an owner may call it.".into());
    }
}

//! The operator's token, which opens the metrics and the routes for bots.

use std::sync::Arc;

use aide::{OperationInput, generate::GenContext, openapi::Operation};
use axum::{extract::FromRequestParts, http::request::Parts};
use parlor_shared::protocol::ErrorCode;

use super::{OPERATOR_TOKEN, headers::bearer, require_token};
use crate::platform::{
    error::{Error, Result},
    node::Node,
};

/// Proof that the request carries the operator token.
pub struct Operator;

impl FromRequestParts<Arc<Node>> for Operator {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, node: &Arc<Node>) -> Result<Self> {
        let refusal = || {
            Error::denied(
                ErrorCode::Unauthorized,
                "this needs the operator token as a bearer token",
            )
        };
        let token = bearer(&parts.headers).ok_or_else(refusal)?;
        let address = *parts.extensions.get().ok_or_else(refusal)?;
        let check = async {
            let is_right = node.operator_token.accepts(token);
            node.metrics.wrong_operator_tokens.inc_by((!is_right).into());
            is_right.then_some(Self).ok_or_else(refusal)
        };
        node.limiter.attempt_admin_token(address, check).await
    }
}

/// These routes count wrong tokens in place of requests, so that no crowd keeps the operator out.
pub fn is_operators_route(path: &str) -> bool {
    path.starts_with("/api/v1/admin/") || path == "/api/v1/bots"
}

impl OperationInput for Operator {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        require_token(operation, OPERATOR_TOKEN);
    }
}

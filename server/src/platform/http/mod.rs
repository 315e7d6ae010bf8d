//! What the features' routes are made of: inputs, answers, errors and their documentation.

mod errors;
mod headers;
mod inputs;
mod operator;

use std::sync::Arc;

use aide::{axum::ApiRouter, openapi::Operation, transform::TransformOperation};
use axum::{
    Json,
    http::header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    response::{IntoResponse, NoContent, Response},
};

pub use self::{
    headers::{bearer, header_text, refuse_other_sites},
    inputs::{
        Body, Link, OfClub, OfPlayer, OfRun, OptionalBody, Page, Path, Query, page_size,
        plain_text, within,
    },
    operator::{Operator, is_operators_route},
};
use crate::platform::{error::Result, node::Node};

pub const MAX_BODY_BYTES: usize = 16 * 1024;
/// Room for the longest run.
pub const MAX_UPLOAD_BYTES: usize = 4 * 1024 * 1024;

pub const PLAYER_TOKEN: &str = "player";
pub const OPERATOR_TOKEN: &str = "operator";

pub type Routes = ApiRouter<Arc<Node>>;
pub type Answer<T> = Result<Json<T>>;
pub type Done = Result<NoContent>;

pub fn about(
    summary: &'static str,
) -> impl FnOnce(TransformOperation<'_>) -> TransformOperation<'_> {
    move |operation| operation.summary(summary)
}

/// `name` must be our own text, never a player's.
pub fn download(name: &str, kind: &'static str, body: impl IntoResponse) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    ([(CONTENT_TYPE, kind)], [(CONTENT_DISPOSITION, disposition)], body).into_response()
}

pub fn done((): ()) -> NoContent {
    NoContent
}

/// Documents that a route takes the token of this scheme.
pub fn require_token(operation: &mut Operation, scheme: &str) {
    operation.security.push([(scheme.to_owned(), Vec::new())].into());
}

//! What the features' routes are made of: inputs, answers, errors and their documentation.

mod errors;
mod headers;
mod inputs;
mod operator;

use std::sync::Arc;

use aide::{
    axum::ApiRouter,
    openapi::{MediaType, Operation, ReferenceOr, RequestBody, SchemaObject},
    transform::TransformOperation,
};
use axum::{
    Json,
    http::header::{CONTENT_DISPOSITION, CONTENT_TYPE},
    response::{IntoResponse, NoContent, Response},
};
use schemars::json_schema;

pub use self::{
    headers::{bearer, header_text, refuse_other_sites},
    inputs::{
        Body, Link, MAX_PAGE, OfClub, OfPlayer, OfRun, OptionalBody, Page, Path, Query, page_size,
        plain_text, within,
    },
    operator::{Operator, is_operators_route},
};
use crate::platform::{error::Result, node::Node};

pub const MAX_BODY_BYTES: usize = 16 * 1024;
/// Room for the longest run.
pub const MAX_UPLOAD_BYTES: usize = 4 * 1024 * 1024;

pub const BYTES: &str = "application/octet-stream";
pub const CSV: &str = "text/csv; charset=utf-8";
pub const TEXT: &str = "text/plain; charset=utf-8";

pub const PLAYER_TOKEN: &str = "player";
pub const OPERATOR_TOKEN: &str = "operator";
pub const READ_KEY: &str = "key";

pub type Routes = ApiRouter<Arc<Node>>;
pub type Answer<T> = Result<Json<T>>;
pub type Done = Result<NoContent>;

pub fn about(
    summary: &'static str,
) -> impl FnOnce(TransformOperation<'_>) -> TransformOperation<'_> {
    move |operation| operation.summary(summary)
}

/// For a route whose answer is a file of this kind.
pub fn about_file(
    summary: &'static str,
    kind: &'static str,
) -> impl FnOnce(TransformOperation<'_>) -> TransformOperation<'_> {
    move |operation| {
        operation.summary(summary).response_with::<200, String, _>(|mut response| {
            response.inner().content = [(kind.into(), file_content(kind))].into();
            response.description("The file.")
        })
    }
}

/// For a route whose body is a file.
pub fn about_upload(
    summary: &'static str,
) -> impl FnOnce(TransformOperation<'_>) -> TransformOperation<'_> {
    move |mut operation| {
        let content = [(BYTES.into(), file_content(BYTES))].into();
        let body = RequestBody { content, required: true, ..RequestBody::default() };
        operation.inner_mut().request_body = Some(ReferenceOr::Item(body));
        operation.summary(summary)
    }
}

fn file_content(kind: &str) -> MediaType {
    let json_schema = match kind {
        BYTES => json_schema!({ "type": "string", "format": "binary" }),
        _ => json_schema!({ "type": "string" }),
    };
    let schema = SchemaObject { json_schema, external_docs: None, example: None };
    MediaType { schema: Some(schema), ..MediaType::default() }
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

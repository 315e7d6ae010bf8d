//! What handlers take: axum's extractors with our errors, and how each is documented.

use aide::{
    OperationInput, OperationOutput,
    generate::GenContext,
    openapi::{Operation, ReferenceOr},
};
use axum::{
    Json,
    body::Bytes,
    extract::{self, FromRequest, FromRequestParts, Request, rejection::JsonRejection},
    http::request::Parts,
};
use parlor_shared::protocol::{ClubId, ErrorCode, PlayerId, RunId};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};

use crate::platform::error::{Error, Result};

const DEFAULT_PAGE: u32 = 20;
pub const MAX_PAGE: u32 = 100;

pub struct Body<T>(pub T);
/// A body that may be left out, which gives its default.
pub struct OptionalBody<T>(pub T);
pub struct Path<T>(pub T);
pub struct Query<T>(pub T);

#[derive(Deserialize, JsonSchema)]
pub struct OfClub {
    pub club: ClubId,
}

#[derive(Deserialize, JsonSchema)]
pub struct OfPlayer {
    pub player: PlayerId,
}

#[derive(Deserialize, JsonSchema)]
pub struct OfRun {
    pub run: RunId,
}

#[derive(Deserialize, JsonSchema)]
pub struct Link {
    /// The watch code of the run's player, for a viewer who is not their friend.
    pub code: Option<String>,
}

/// Newest first.
#[derive(Deserialize, JsonSchema)]
pub struct Page<Cursor> {
    /// 20 by default.
    #[schemars(range(min = 1, max = MAX_PAGE))]
    limit: Option<u32>,
    /// Where the page before ended.
    pub before: Option<Cursor>,
}

impl<Cursor> Page<Cursor> {
    pub fn limit(&self) -> Result<u32> {
        page_size(self.limit)
    }
}

pub fn page_size(limit: Option<u32>) -> Result<u32> {
    within("limit", limit.unwrap_or(DEFAULT_PAGE), MAX_PAGE)
}

pub fn within(what: &str, value: u32, max: u32) -> Result<u32> {
    let out_of_range =
        || Error::denied(ErrorCode::BadRequest, format!("{what} must be from 1 to {max}"));
    (1..=max).contains(&value).then_some(value).ok_or_else(out_of_range)
}

/// One line of text as it is stored: with single spaces between its words.
pub fn plain_text(what: &str, typed: &str, max_chars: usize) -> Result<String> {
    let text = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    if text.contains(char::is_control) {
        return Err(Error::denied(
            ErrorCode::BadRequest,
            format!("{what} has a control character"),
        ));
    } else if text.chars().count() > max_chars {
        let message = format!("{what} has at most {max_chars} characters");
        return Err(Error::denied(ErrorCode::TooLarge, message));
    }
    Ok(text)
}

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Body<T> {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        Ok(Self(Json::from_request(request, state).await?.0))
    }
}

impl<T: JsonSchema> OperationInput for Body<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        Json::<T>::operation_input(context, operation);
    }
}

impl<S: Send + Sync, T: DeserializeOwned + Default> FromRequest<S> for OptionalBody<T> {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let bytes = Bytes::from_request(request, state).await.map_err(JsonRejection::from)?;
        Ok(Self(if bytes.is_empty() { T::default() } else { Json::from_bytes(&bytes)?.0 }))
    }
}

impl<T: JsonSchema> OperationInput for OptionalBody<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        Json::<T>::operation_input(context, operation);
        if let Some(ReferenceOr::Item(body)) = &mut operation.request_body {
            body.required = false;
        }
    }
}

macro_rules! from_the_address {
    ($($input:ident),*) => {$(
        impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for $input<T> {
            type Rejection = Error;

            async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
                Ok(Self(extract::$input::from_request_parts(parts, state).await?.0))
            }
        }

        impl<T: JsonSchema> OperationInput for $input<T> {
            fn operation_input(context: &mut GenContext, operation: &mut Operation) {
                extract::$input::<T>::operation_input(context, operation);
            }
        }
    )*};
}

from_the_address!(Path, Query);

/// Failures are documented once, as every route's default response.
impl OperationOutput for Error {
    type Inner = ();
}

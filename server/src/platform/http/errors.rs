//! Errors as `{"error": {"code", "message"}}`, including those of axum's extractors.

use axum::{
    Json,
    extract::rejection::{JsonRejection, PathRejection, QueryRejection},
    http::{StatusCode, header::RETRY_AFTER},
    response::{IntoResponse, Response},
};
use parlor_shared::protocol::{ErrorCode, api::ErrorBody};

use super::{MAX_BODY_BYTES, MAX_UPLOAD_BYTES};
use crate::platform::error::Error;

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let error = self.into_problem();
        let status = match error.code {
            ErrorCode::BadRequest | ErrorCode::BadName | ErrorCode::BarredName => {
                StatusCode::BAD_REQUEST
            }
            ErrorCode::Unauthorized => StatusCode::UNAUTHORIZED,
            ErrorCode::Forbidden
            | ErrorCode::Banned
            | ErrorCode::NotInvited
            | ErrorCode::LockedName
            | ErrorCode::Locked
            | ErrorCode::Spoiler => StatusCode::FORBIDDEN,
            ErrorCode::NotFound => StatusCode::NOT_FOUND,
            ErrorCode::RulesChanged | ErrorCode::Full | ErrorCode::NotReady => StatusCode::CONFLICT,
            ErrorCode::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            ErrorCode::Unsolvable | ErrorCode::OverBudget => StatusCode::UNPROCESSABLE_ENTITY,
            ErrorCode::TooFast => StatusCode::TOO_MANY_REQUESTS,
            ErrorCode::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            ErrorCode::Internal | ErrorCode::Other => StatusCode::INTERNAL_SERVER_ERROR,
        };
        let wait = (error.code == ErrorCode::TooFast)
            .then(|| [(RETRY_AFTER, error.retry_after.unwrap_or(1))]);
        (status, wait, Json(ErrorBody { error })).into_response()
    }
}

macro_rules! bad_requests {
    ($($rejection:ty),*) => {
        $(impl From<$rejection> for Error {
            fn from(rejection: $rejection) -> Self {
                rejected(rejection.status(), rejection.body_text())
            }
        })*
    };
}

bad_requests!(JsonRejection, PathRejection, QueryRejection);

fn rejected(status: StatusCode, cause: String) -> Error {
    if status == StatusCode::PAYLOAD_TOO_LARGE {
        let limits =
            format!("a body has at most {MAX_BODY_BYTES} bytes, and a run {MAX_UPLOAD_BYTES}");
        Error::denied(ErrorCode::TooLarge, limits)
    } else {
        Error::denied(ErrorCode::BadRequest, cause)
    }
}

//! What can go wrong while serving, and what the client is told.

use std::time::Duration;

use parlor_shared::{
    flat::Malformed,
    game::DealError,
    protocol::{ErrorCode, Problem},
};
use sqlx::error::ErrorKind;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request cannot be granted, for a reason that the client is told.
    #[error(transparent)]
    Denied(#[from] Problem),
    #[error("database: {0}")]
    Database(#[from] sqlx::Error),
    #[error("Redis: {0}")]
    Redis(#[from] redis::RedisError),
    /// The text of one of the two errors above, which cannot be cloned.
    #[error("{0}")]
    BackEnd(String),
    #[error("{0} did not answer in time")]
    Timeout(&'static str),
    #[error("{0}")]
    Internal(String),
}

impl Error {
    pub fn denied(code: ErrorCode, message: impl Into<String>) -> Self {
        Problem::new(code, message).into()
    }

    pub fn too_fast(message: impl Into<String>, wait: Duration) -> Self {
        let retry_after = Some(wait.as_secs_f64().ceil() as u32).filter(|&seconds| seconds > 1);
        Problem { retry_after, ..Problem::new(ErrorCode::TooFast, message) }.into()
    }

    pub fn not_found(what: &str) -> Self {
        Self::denied(ErrorCode::NotFound, format!("no such {what}"))
    }

    pub fn unreadable(what: &str, cause: impl std::fmt::Display) -> Self {
        Self::Internal(format!("a stored {what} cannot be read: {cause}"))
    }

    /// Whether some row is at fault, and not the database or the way to it.
    pub fn is_caused_by_data(&self) -> bool {
        match self {
            Self::Internal(_) | Self::Database(sqlx::Error::ColumnDecode { .. }) => true,
            Self::Database(sqlx::Error::Database(error)) => error.kind() != ErrorKind::Other,
            _ => false,
        }
    }

    /// For each of the callers whom one failure has hit.
    pub fn duplicate(&self) -> Self {
        match self {
            Self::Denied(problem) => Self::Denied(problem.clone()),
            Self::Timeout(what) => Self::Timeout(what),
            Self::Internal(cause) => Self::Internal(cause.clone()),
            Self::Database(_) | Self::Redis(_) | Self::BackEnd(_) => {
                Self::BackEnd(self.to_string())
            }
        }
    }

    /// What to tell the client. The cause of a fault goes to the log instead.
    pub fn into_problem(self) -> Problem {
        match self {
            Self::Denied(problem) => problem,
            Self::Internal(cause) => {
                tracing::error!(cause, "request failed");
                Problem::new(ErrorCode::Internal, "the server failed; its log has the cause")
            }
            error => {
                tracing::warn!(%error, "request failed");
                Problem::new(ErrorCode::Unavailable, "the server cannot do this now; try again")
            }
        }
    }
}

impl From<DealError> for Error {
    fn from(error: DealError) -> Self {
        let code = match error {
            DealError::NoSuchMode => ErrorCode::NotFound,
            DealError::BadSetup(_) => ErrorCode::BadRequest,
            DealError::Unsolvable => ErrorCode::Unsolvable,
            DealError::OverBudget => ErrorCode::OverBudget,
        };
        Self::denied(code, error.to_string())
    }
}

impl From<Malformed> for Error {
    fn from(cause: Malformed) -> Self {
        Self::unreadable("run", cause)
    }
}

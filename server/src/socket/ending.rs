//! Why a socket ends, and what its client is told.

use std::error::Error as _;

use parlor_shared::protocol::{CloseCode, DecodeError, ErrorCode};

use crate::{error::Error, mailbox::Hangup};

pub enum End {
    /// The client has gone, or no longer reads.
    Lost,
    Hangup(Box<Hangup>),
}

pub fn hang_up(code: CloseCode, reason: impl ToString) -> End {
    End::Hangup(Box::new(Hangup::new(code, reason)))
}

impl From<DecodeError> for End {
    fn from(error: DecodeError) -> Self {
        let is_too_large = error == DecodeError::TooLarge;
        hang_up(if is_too_large { CloseCode::FrameTooLarge } else { CloseCode::BadFrame }, error)
    }
}

impl From<Error> for End {
    fn from(error: Error) -> Self {
        let problem = error.into_problem();
        let code = match problem.code {
            ErrorCode::TooFast => CloseCode::TooMany,
            ErrorCode::Unavailable | ErrorCode::Internal => CloseCode::TryAgain,
            _ => CloseCode::Unauthorized,
        };
        hang_up(code, problem)
    }
}

/// A frame could not be read.
impl From<axum::Error> for End {
    fn from(error: axum::Error) -> Self {
        use tungstenite::{Error, error::ProtocolError};
        match error.source().and_then(|source| source.downcast_ref()) {
            Some(Error::Capacity(_)) => DecodeError::TooLarge.into(),
            Some(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => Self::Lost,
            Some(cause @ (Error::Protocol(_) | Error::Utf8(_))) => {
                DecodeError::Malformed(cause.to_string()).into()
            }
            _ => Self::Lost,
        }
    }
}

//! Why a socket ends, and what its client is told.

use parlor_shared::protocol::{CloseCode, DecodeError, ErrorCode};

use crate::platform::{error::Error, mailbox::Disconnect};

pub enum End {
    /// The client has gone, or no longer reads.
    Lost,
    Disconnect(Box<Disconnect>),
}

pub fn disconnect(code: CloseCode, reason: impl ToString) -> End {
    End::Disconnect(Box::new(Disconnect::new(code, reason)))
}

impl From<DecodeError> for End {
    fn from(error: DecodeError) -> Self {
        let is_too_large = error == DecodeError::TooLarge;
        disconnect(if is_too_large { CloseCode::FrameTooLarge } else { CloseCode::BadFrame }, error)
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
        disconnect(code, problem)
    }
}

/// A frame could not be read.
impl From<tungstenite::Error> for End {
    fn from(error: tungstenite::Error) -> Self {
        use tungstenite::{Error, error::ProtocolError};
        match error {
            Error::Capacity(_) => DecodeError::TooLarge.into(),
            Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => Self::Lost,
            Error::Protocol(_) | Error::Utf8(_) => DecodeError::Malformed(error.to_string()).into(),
            _ => Self::Lost,
        }
    }
}

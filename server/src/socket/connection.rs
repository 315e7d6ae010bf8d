//! One socket's task: frames to messages and back.

use std::{collections::VecDeque, error::Error as _, pin::pin, sync::Arc, time::Duration};

use axum::extract::ws::{CloseFrame, Message, WebSocket};
use bytes::Bytes;
use futures_util::{FutureExt, SinkExt};
use parlor_shared::protocol::{
    self, ClientMessage, CloseCode, DecodeError, Event, Format, Request, ServerMessage,
};
use tokio::time::timeout;

use super::{roster::Enrolment, session::Session};
use crate::{
    app::App,
    error::Error,
    mailbox::{Hangup, Notice},
};

const HELLO_PATIENCE: Duration = Duration::from_secs(10);
const SEND_PATIENCE: Duration = Duration::from_secs(10);
const CLOSE_PATIENCE: Duration = Duration::from_secs(1);
const SAVING_NOTICE_INTERVAL: Duration = Duration::from_secs(2);
const MAX_CLOSE_REASON_BYTES: usize = 123;

enum End {
    /// The client has gone, or no longer reads.
    Lost,
    Hangup(Box<Hangup>),
}

fn hang_up(code: CloseCode, reason: impl ToString) -> End {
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
        let is_denied = matches!(error, Error::Denied(_));
        hang_up(
            if is_denied { CloseCode::Unauthorized } else { CloseCode::TryAgain },
            error.into_problem(),
        )
    }
}

struct Connection {
    socket: Box<WebSocket>,
    format: Format,
    enrolment: Enrolment,
}

type HeaderToken = Result<Option<String>, Box<Error>>;

// What happens once or seldom is boxed, to keep each player's task small.
pub async fn serve(app: Arc<App>, socket: Box<WebSocket>, format: Format, token: HeaderToken) {
    let mut connection = Connection { socket, format, enrolment: app.sockets.enrol() };
    // Not inside the `match`, which would keep the box for as long as the socket lives.
    let greeted = Box::pin(connection.greet(&app, token)).await;
    let end = match greeted {
        Ok(mut session) => connection.converse(&mut session).await,
        Err(end) => end,
    };
    if let End::Hangup(hangup) = end {
        app.node.metrics.hangups.get_or_create(&[("code", hangup.code as u16)]).inc();
        tracing::debug!(code = ?hangup.code, reason = ?hangup.reason, "closing a socket");
        Box::pin(timeout(CLOSE_PATIENCE, connection.close(*hangup))).await.ok();
    }
}

impl Connection {
    async fn greet(
        &mut self,
        app: &Arc<App>,
        header_token: HeaderToken,
    ) -> Result<Box<Session>, End> {
        let no_hello = || hang_up(CloseCode::BadFrame, "the first message must be hello");
        let first = timeout(HELLO_PATIENCE, self.receive()).await.map_err(|_| no_hello())??;
        let ClientMessage::Request(Request::Hello { protocol, token }) = first else {
            return Err(no_hello());
        };
        if protocol != protocol::VERSION {
            let reason = format!("this server speaks protocol {}", protocol::VERSION);
            return Err(hang_up(CloseCode::WrongVersion, reason));
        }
        let token = if token.is_some() { token } else { header_token.map_err(|error| *error)? };
        let account = app.players.authenticate(token.as_deref()).await?;
        let session =
            Box::new(Session::new(app.clone(), account, self.enrolment.mailbox().clone()));
        self.send([session.welcome().into()]).await?;
        Ok(session)
    }

    async fn converse(&mut self, session: &mut Session) -> End {
        let mailbox = self.enrolment.mailbox().clone();
        loop {
            let step = tokio::select! {
                message = self.receive() => match message {
                    Ok(message) => self.answer(session.handle(message)).await,
                    Err(end) => Err(end),
                },
                notices = mailbox.collect() => Box::pin(self.deliver(session, notices)).await,
            };
            if let Err(end) = step {
                return end;
            }
        }
    }

    async fn receive(&mut self) -> Result<ClientMessage, End> {
        loop {
            let frame = self.socket.recv().await.ok_or(End::Lost)?.map_err(explain)?;
            self.enrolment.note_sign_of_life();
            match (frame, self.format) {
                (Message::Binary(bytes), Format::MessagePack) => {
                    return Ok(self.format.decode_client(&bytes)?);
                }
                (Message::Text(text), Format::Json) => {
                    return Ok(self.format.decode_client(text.as_bytes())?);
                }
                (Message::Binary(_) | Message::Text(_), _) => {
                    let reason = "send binary frames for parlor.msgpack, and text for parlor.json";
                    return Err(hang_up(CloseCode::BadFrame, reason));
                }
                // The library answers these; after a close the stream ends.
                (Message::Ping(_) | Message::Pong(_) | Message::Close(_), _) => {}
            }
        }
    }

    /// Sends the session's replies, and says "saving" for as long as they keep it waiting.
    async fn answer(
        &mut self,
        replies: impl Future<Output = Result<Vec<ServerMessage>, Error>>,
    ) -> Result<(), End> {
        let mut replies = pin!(replies);
        let replies = match replies.as_mut().now_or_never() {
            Some(replies) => replies,
            None => Box::pin(self.keep_alive_during(replies)).await?,
        };
        self.send(replies?).await
    }

    async fn keep_alive_during<T>(
        &mut self,
        mut work: impl Future<Output = T> + Unpin,
    ) -> Result<T, End> {
        loop {
            if let Ok(done) = timeout(SAVING_NOTICE_INTERVAL, &mut work).await {
                return Ok(done);
            }
            self.send([Event::Saving.into()]).await?;
            // The client cannot be heard while its frames are not read.
            self.enrolment.note_sign_of_life();
        }
    }

    async fn deliver(
        &mut self,
        session: &mut Session,
        notices: VecDeque<Notice>,
    ) -> Result<(), End> {
        let mut frames = Vec::new();
        for notice in notices {
            match notice {
                Notice::Broadcast { membership, broadcast } if session.holds(membership) => {
                    frames.push(frame(self.format, broadcast.encoded(self.format)));
                }
                Notice::Broadcast { .. } => {}
                Notice::Probe => frames.push(Message::Ping(Bytes::new())),
                Notice::CheckRun => Box::pin(self.answer(session.check_run())).await?,
                Notice::Hangup(hangup) => return Err(End::Hangup(hangup)),
            }
        }
        self.write(frames.into_iter()).await
    }

    async fn send(&mut self, messages: impl IntoIterator<Item = ServerMessage>) -> Result<(), End> {
        let format = self.format;
        self.write(
            messages.into_iter().map(move |message| frame(format, format.encode(&message).into())),
        )
        .await
    }

    async fn write(&mut self, frames: impl Iterator<Item = Message>) -> Result<(), End> {
        let mut writing = pin!(async {
            for frame in frames {
                self.socket.feed(frame).await?;
            }
            self.socket.flush().await
        });
        // A write seldom waits, so it seldom needs a timer.
        let written = match writing.as_mut().now_or_never() {
            Some(written) => written,
            None => Box::pin(timeout(SEND_PATIENCE, writing)).await.map_err(|_| End::Lost)?,
        };
        written.map_err(|_| End::Lost)
    }

    async fn close(&mut self, Hangup { code, mut reason }: Hangup) {
        reason.truncate(reason.floor_char_boundary(MAX_CLOSE_REASON_BYTES));
        let frame = CloseFrame { code: code as u16, reason: reason.into() };
        self.socket.send(Message::Close(Some(frame))).await.ok();
        // Closing with unread input resets the connection, and the reason would be lost.
        while let Some(Ok(frame)) = self.socket.recv().await {
            if matches!(frame, Message::Close(_)) {
                return;
            }
        }
        std::future::pending().await
    }
}

fn frame(format: Format, encoded: Bytes) -> Message {
    match format {
        Format::MessagePack => Message::Binary(encoded),
        Format::Json => Message::Text(encoded.try_into().expect("JSON is UTF-8")),
    }
}

fn explain(error: axum::Error) -> End {
    use tungstenite::{Error, error::ProtocolError};
    match error.source().and_then(|source| source.downcast_ref()) {
        Some(Error::Capacity(_)) => DecodeError::TooLarge.into(),
        Some(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => End::Lost,
        Some(cause @ (Error::Protocol(_) | Error::Utf8(_))) => {
            DecodeError::Malformed(cause.to_string()).into()
        }
        _ => End::Lost,
    }
}

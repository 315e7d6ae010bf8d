//! One socket's task: frames to messages and back.

use std::{
    collections::VecDeque,
    future::poll_fn,
    pin::pin,
    sync::Arc,
    task::Poll,
    time::{Duration, Instant},
};

use bytes::Bytes;
use futures_util::FutureExt;
use parlor_shared::protocol::{
    self, ClientMessage, CloseCode, Event, Format, Request, ServerMessage,
};
use tokio::time::timeout;
use tungstenite::{Message, protocol::CloseFrame};

use super::{
    ending::{End, hang_up},
    frames::Wire,
    limiter::Meter,
    registry::{Enrolment, FROZE},
    session::Session,
};
use crate::{
    features::Features,
    platform::{
        error::Error,
        limits::Address,
        mailbox::{Hangup, Notice, TOO_SLOW},
    },
};

const HELLO_PATIENCE: Duration = Duration::from_secs(10);
const SEND_PATIENCE: Duration = Duration::from_secs(10);
const CLOSE_PATIENCE: Duration = Duration::from_secs(1);
const SAVING_NOTICE_INTERVAL: Duration = Duration::from_secs(2);
const MAX_CLOSE_REASON_BYTES: usize = 123;
/// The histogram has one lock for all sockets, so most moves are kept away from it.
const MOVES_PER_TIMED_MOVE: u32 = 16;

/// What the handshake told of the client.
pub struct Caller {
    pub address: Address,
    pub token: Result<Option<String>, Error>,
}

struct Connection {
    features: Arc<Features>,
    socket: Box<Wire>,
    format: Format,
    enrolment: Enrolment,
    meter: Meter,
}

// What happens once or seldom is boxed, to keep each player's task small.
pub async fn serve(
    features: Arc<Features>,
    enrolment: Enrolment,
    socket: Box<Wire>,
    format: Format,
    caller: Box<Caller>,
) {
    let mut connection =
        Connection { features, socket, format, enrolment, meter: Meter::default() };
    // Not inside the `match`, which would keep the box for as long as the socket lives.
    let greeted = Box::pin(connection.greet(caller)).await;
    let end = match greeted {
        Ok(mut session) => connection.converse(&mut session).await,
        Err(end) => end,
    };
    if let End::Hangup(hangup) = end {
        let metrics = &connection.features.node.metrics;
        metrics.hangups.get_or_create(&[("code", hangup.code as u16)]).inc();
        metrics.slow_readers.inc_by((hangup.reason == TOO_SLOW).into());
        tracing::debug!(code = ?hangup.code, reason = ?hangup.reason, "closing a socket");
        Box::pin(timeout(CLOSE_PATIENCE, connection.close(*hangup))).await.ok();
    }
}

impl Connection {
    async fn greet(&mut self, caller: Box<Caller>) -> Result<Box<Session>, End> {
        let features = self.features.clone();
        self.meter = Meter::start(&features.node.limiter, caller.address)?;
        let no_hello = || hang_up(CloseCode::BadFrame, "the first message must be hello");
        let first = timeout(HELLO_PATIENCE, self.receive()).await.map_err(|_| no_hello())??;
        let ClientMessage::Request(Request::Hello { protocol, token }) = first else {
            return Err(no_hello());
        };
        if protocol != protocol::VERSION {
            let reason = format!("this server speaks protocol {}", protocol::VERSION);
            return Err(hang_up(CloseCode::WrongVersion, reason));
        }
        let token = if token.is_some() { token } else { caller.token? };
        let account = features.players.authenticate(token.as_deref()).await?;
        self.meter.seat(&features.node.limiter, caller.address, &account)?;
        let session =
            Box::new(Session::new(features.clone(), account, self.enrolment.mailbox().clone()));
        self.send([session.welcome().into()]).await?;
        Ok(session)
    }

    async fn converse(&mut self, session: &mut Session) -> End {
        let mailbox = self.enrolment.mailbox().clone();
        loop {
            let step = tokio::select! {
                message = self.receive() => match message {
                    Ok(message) => self.respond(session, message).await,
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
            let frame = self.socket.receive().await?;
            check_freshness(&self.enrolment)?;
            self.meter.count_frame(&self.features.node.limiter)?;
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
                (
                    Message::Ping(_) | Message::Pong(_) | Message::Close(_) | Message::Frame(_),
                    _,
                ) => {}
            }
        }
    }

    async fn respond(&mut self, session: &mut Session, message: ClientMessage) -> Result<(), End> {
        match self.meter.refusal(&self.features.node.limiter, &message) {
            Some(refusal) => Box::pin(self.send([refusal])).await,
            None if is_timed(&message) => Box::pin(self.answer_and_time(session, message)).await,
            None => self.answer(session.handle(message)).await,
        }
    }

    async fn answer_and_time(
        &mut self,
        session: &mut Session,
        action: ClientMessage,
    ) -> Result<(), End> {
        let began = Instant::now();
        self.answer(session.handle(action)).await?;
        self.features.node.metrics.move_seconds.observe(began.elapsed().as_secs_f64());
        Ok(())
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
            // Work that a freeze interrupts is dropped, like the frames that wait behind it.
            let enrolment = &self.enrolment;
            let work = poll_fn(|task| match check_freshness(enrolment) {
                Ok(()) => work.poll_unpin(task).map(Ok),
                Err(end) => Poll::Ready(Err(end)),
            });
            if let Ok(done) = timeout(SAVING_NOTICE_INTERVAL, work).await {
                return done;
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
        let mut writing = pin!(self.socket.send(frames));
        // A write seldom waits, so it seldom needs a timer.
        let written = match writing.as_mut().now_or_never() {
            Some(written) => written,
            None => Box::pin(timeout(SEND_PATIENCE, writing))
                .await
                .map_err(|_| hang_up(CloseCode::TryAgain, TOO_SLOW))?,
        };
        written.map_err(|_| End::Lost)
    }

    async fn close(&mut self, Hangup { code, mut reason }: Hangup) {
        reason.truncate(reason.floor_char_boundary(MAX_CLOSE_REASON_BYTES));
        let frame = CloseFrame { code: (code as u16).into(), reason: reason.into() };
        self.socket.send([Message::Close(Some(frame))]).await.ok();
        // Closing with unread input resets the connection, and the reason would be lost.
        while let Ok(frame) = self.socket.receive().await {
            if matches!(frame, Message::Close(_)) {
                return;
            }
        }
        std::future::pending().await
    }
}

fn is_timed(message: &ClientMessage) -> bool {
    matches!(message, ClientMessage::Act { seq, .. } if seq % MOVES_PER_TIMED_MOVE == 1)
}

fn frame(format: Format, encoded: Bytes) -> Message {
    match format {
        Format::MessagePack => Message::Binary(encoded),
        Format::Json => Message::Text(encoded.try_into().expect("JSON is UTF-8")),
    }
}

fn check_freshness(enrolment: &Enrolment) -> Result<(), End> {
    if enrolment.is_stale() { Err(hang_up(CloseCode::TryAgain, FROZE)) } else { Ok(()) }
}

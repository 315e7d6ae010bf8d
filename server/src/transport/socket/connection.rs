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
    ending::{End, disconnect},
    frames::FrameSocket,
    limiter::SocketLimiter,
    registry::{FROZE, Registration},
    session::Session,
};
use crate::{
    features::Features,
    platform::{
        error::Error,
        limits::Address,
        mailbox::{Disconnect, Notice, TOO_SLOW},
        metrics::SLOW_ANSWER,
    },
};

const HELLO_TIMEOUT: Duration = Duration::from_secs(10);
const SEND_TIMEOUT: Duration = Duration::from_secs(10);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
const SAVING_NOTICE_INTERVAL: Duration = Duration::from_secs(2);
const MAX_CLOSE_REASON_BYTES: usize = 123;
/// The histogram has one lock for all sockets, so most moves are kept away from it.
const MOVES_PER_TIMED_MOVE: u32 = 16;

/// What the handshake told of the client.
pub struct Caller {
    pub address: Address,
    pub token: Result<Option<String>, Error>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Asked {
    Action,
    Other,
}

impl Asked {
    fn by(message: &ClientMessage) -> Self {
        if matches!(message, ClientMessage::Act { .. }) { Self::Action } else { Self::Other }
    }
}

struct Connection {
    features: Arc<Features>,
    socket: Box<FrameSocket>,
    format: Format,
    registration: Registration,
    limiter: SocketLimiter,
}

// What happens once or seldom is boxed, to keep each player's task small.
pub async fn serve(
    features: Arc<Features>,
    registration: Registration,
    socket: Box<FrameSocket>,
    format: Format,
    caller: Box<Caller>,
) {
    let mut connection =
        Connection { features, socket, format, registration, limiter: SocketLimiter::default() };
    // Not inside the `match`, which would keep the box for as long as the socket lives.
    let session = Box::pin(connection.handshake(caller)).await;
    let end = match session {
        Ok(mut session) => connection.serve_messages(&mut session).await,
        Err(end) => end,
    };
    if let End::Disconnect(disconnect) = end {
        let metrics = &connection.features.node.metrics;
        metrics.hangups.get_or_create(&[("code", disconnect.code as u16)]).inc();
        metrics.slow_readers.inc_by((disconnect.reason == TOO_SLOW).into());
        tracing::debug!(code = ?disconnect.code, reason = ?disconnect.reason, "closing a socket");
        Box::pin(timeout(CLOSE_TIMEOUT, connection.close(*disconnect))).await.ok();
    }
}

impl Connection {
    async fn handshake(&mut self, caller: Box<Caller>) -> Result<Box<Session>, End> {
        let features = self.features.clone();
        self.limiter = SocketLimiter::start(&features.node.limiter, caller.address)?;
        let no_hello = || disconnect(CloseCode::BadFrame, "the first message must be hello");
        let first = timeout(HELLO_TIMEOUT, self.receive()).await.map_err(|_| no_hello())??;
        let ClientMessage::Request(Request::Hello { protocol, token }) = first else {
            return Err(no_hello());
        };
        if protocol != protocol::VERSION {
            let reason = format!("this server speaks protocol {}", protocol::VERSION);
            return Err(disconnect(CloseCode::WrongVersion, reason));
        }
        let token = if token.is_some() { token } else { caller.token? };
        let account = features.players.authenticate(token.as_deref()).await?;
        self.limiter.seat(&features.node.limiter, caller.address, &account)?;
        let session =
            Box::new(Session::new(features.clone(), account, self.registration.mailbox().clone()));
        self.send([session.welcome().into()]).await?;
        Ok(session)
    }

    async fn serve_messages(&mut self, session: &mut Session) -> End {
        let mailbox = self.registration.mailbox().clone();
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
            check_freshness(&self.registration)?;
            self.limiter.count_frame(&self.features.node.limiter)?;
            self.registration.note_sign_of_life();
            match (frame, self.format) {
                (Message::Binary(bytes), Format::MessagePack) => {
                    return Ok(self.format.decode_client(&bytes)?);
                }
                (Message::Text(text), Format::Json) => {
                    return Ok(self.format.decode_client(text.as_bytes())?);
                }
                (Message::Binary(_) | Message::Text(_), _) => {
                    let reason = "send binary frames for parlor.msgpack, and text for parlor.json";
                    return Err(disconnect(CloseCode::BadFrame, reason));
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
        if matches!(message, ClientMessage::Act { .. })
            && let Some((membership, broadcast)) = self.registration.mailbox().take_deferred()
            && session.holds(Some(membership))
        {
            let buffering = self.socket.buffer(frame(self.format, broadcast.encoded(self.format)));
            finish_writing(buffering).await?;
        }
        match self.limiter.refusal(&self.features.node.limiter, &message) {
            Some(refusal) => Box::pin(self.send([refusal])).await,
            None if is_timed(&message) => Box::pin(self.answer_and_time(session, message)).await,
            None => {
                let asked = Asked::by(&message);
                self.answer(asked, session.handle(message)).await
            }
        }
    }

    async fn answer_and_time(
        &mut self,
        session: &mut Session,
        action: ClientMessage,
    ) -> Result<(), End> {
        let began = Instant::now();
        self.answer(Asked::Action, session.handle(action)).await?;
        self.features.node.metrics.move_seconds.observe(began.elapsed().as_secs_f64());
        Ok(())
    }

    /// Sends the session's replies, and says "saving" for as long as they keep it waiting.
    async fn answer(
        &mut self,
        asked: Asked,
        replies: impl Future<Output = Result<Vec<ServerMessage>, Error>>,
    ) -> Result<(), End> {
        let mut replies = pin!(replies);
        let replies = match replies.as_mut().now_or_never() {
            Some(replies) => replies,
            None => Box::pin(self.keep_alive_during(asked, replies)).await?,
        };
        self.send(replies?).await
    }

    async fn keep_alive_during<T>(
        &mut self,
        asked: Asked,
        mut work: impl Future<Output = T> + Unpin,
    ) -> Result<T, End> {
        loop {
            let began = Instant::now();
            // Work that a freeze interrupts is dropped, like the frames that wait behind it.
            let registration = &self.registration;
            let work = poll_fn(|task| match check_freshness(registration) {
                Ok(()) => work.poll_unpin(task).map(Ok),
                Err(end) => Poll::Ready(Err(end)),
            });
            let done = timeout(SAVING_NOTICE_INTERVAL, work).await;
            // At each round, so that an answer which never comes is counted too.
            let is_slow = asked == Asked::Action && began.elapsed() > SLOW_ANSWER;
            self.features.node.metrics.slow_actions.inc_by(is_slow.into());
            if let Ok(done) = done {
                return done;
            }
            self.send([Event::Saving.into()]).await?;
            // The client cannot be heard while its frames are not read.
            self.registration.note_sign_of_life();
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
                Notice::Heartbeat => frames.push(Message::Ping(Bytes::new())),
                Notice::Wake => Box::pin(self.answer(Asked::Other, session.check_run())).await?,
                Notice::Disconnect(disconnect) => return Err(End::Disconnect(disconnect)),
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
        finish_writing(self.socket.send(frames)).await
    }

    async fn close(&mut self, Disconnect { code, mut reason }: Disconnect) {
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

async fn finish_writing(writing: impl Future<Output = tungstenite::Result<()>>) -> Result<(), End> {
    let mut writing = pin!(writing);
    // A write seldom waits, so it seldom needs a timer.
    let written = match writing.as_mut().now_or_never() {
        Some(written) => written,
        None => Box::pin(timeout(SEND_TIMEOUT, writing))
            .await
            .map_err(|_| disconnect(CloseCode::TryAgain, TOO_SLOW))?,
    };
    written.map_err(|_| End::Lost)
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

fn check_freshness(registration: &Registration) -> Result<(), End> {
    if registration.is_stale() { Err(disconnect(CloseCode::TryAgain, FROZE)) } else { Ok(()) }
}

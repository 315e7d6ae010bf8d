//! WebSocket frames on a bare TCP stream.
//!
//! This is tungstenite without the five wrappers that axum's socket puts around it. Each of them
//! is an allocation for every player, and with many players a cache miss for every move.

use std::{
    future::poll_fn,
    io::{self, ErrorKind, Read, Write},
    pin::Pin,
    task::{Context, Poll},
};

use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use parlor_shared::protocol::MAX_CLIENT_FRAME_BYTES;
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
};
use tungstenite::{
    Error, Message, Result,
    protocol::{Role, WebSocketConfig, WebSocketContext},
};

/// The default of 128 KiB would be most of a player's memory. A move is under 20 bytes.
const READ_BUFFER_BYTES: usize = 128;
/// Frames that are ready together share a write, up to about this size.
const WRITE_BUFFER_BYTES: usize = 4096;

pub struct FrameSocket {
    stream: TcpStream,
    frames: WebSocketContext,
}

impl FrameSocket {
    /// `None` unless the connection is one of our own listener's.
    pub fn over(connection: Upgraded) -> Option<Self> {
        let connection = connection.downcast::<TokioIo<TcpStream>>().ok()?;
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(WRITE_BUFFER_BYTES)
            .max_frame_size(Some(MAX_CLIENT_FRAME_BYTES))
            .max_message_size(Some(MAX_CLIENT_FRAME_BYTES));
        let early = connection.read_buf.to_vec();
        let frames = WebSocketContext::from_partially_read(early, Role::Server, Some(config));
        Some(Self { stream: connection.io.into_inner(), frames })
    }

    /// Cancelling it loses nothing.
    pub async fn receive(&mut self) -> Result<Message> {
        poll_fn(|task| self.attempt(task, |frames, stream| frames.read(stream))).await
    }

    pub async fn send(&mut self, messages: impl IntoIterator<Item = Message>) -> Result<()> {
        for message in messages {
            let mut message = Some(message);
            // A message whose write would block is buffered, and only the flush is left to do.
            poll_fn(|task| {
                self.attempt(task, |frames, stream| match message.take() {
                    Some(message) => frames.write(stream, message),
                    None => frames.flush(stream),
                })
            })
            .await?;
        }
        poll_fn(|task| self.attempt(task, |frames, stream| frames.flush(stream))).await
    }

    fn attempt<T>(
        &mut self,
        task: &mut Context<'_>,
        step: impl FnOnce(&mut WebSocketContext, &mut Polled<'_, '_>) -> Result<T>,
    ) -> Poll<Result<T>> {
        match step(&mut self.frames, &mut Polled { stream: &mut self.stream, task }) {
            Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Poll::Pending,
            done => Poll::Ready(done),
        }
    }
}

/// A stream that says `WouldBlock` where it is pending, and wakes `task` when it no longer is.
struct Polled<'a, 'waker> {
    stream: &'a mut TcpStream,
    task: &'a mut Context<'waker>,
}

fn or_would_block<T>(polled: Poll<io::Result<T>>) -> io::Result<T> {
    match polled {
        Poll::Ready(done) => done,
        Poll::Pending => Err(ErrorKind::WouldBlock.into()),
    }
}

impl Read for Polled<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut buffer = ReadBuf::new(buffer);
        or_would_block(Pin::new(&mut *self.stream).poll_read(self.task, &mut buffer))?;
        Ok(buffer.filled().len())
    }
}

impl Write for Polled<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        or_would_block(Pin::new(&mut *self.stream).poll_write(self.task, bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

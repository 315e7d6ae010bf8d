//! WebSocket frames on an upgraded connection, with buffers that suit many small messages.

use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use parlor_shared::protocol::MAX_CLIENT_FRAME_BYTES;
use tokio_tungstenite::WebSocketStream;
use tungstenite::{
    Error, Message, Result,
    protocol::{Role, WebSocketConfig},
};

/// The default of 128 KiB would be most of a player's memory. A move is under 20 bytes.
const READ_BUFFER_BYTES: usize = 128;
/// Frames that are ready together share a write, up to about this size.
const WRITE_BUFFER_BYTES: usize = 4096;

pub struct FrameSocket(WebSocketStream<TokioIo<Upgraded>>);

impl FrameSocket {
    pub async fn over(connection: Upgraded) -> Self {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(WRITE_BUFFER_BYTES)
            .max_frame_size(Some(MAX_CLIENT_FRAME_BYTES))
            .max_message_size(Some(MAX_CLIENT_FRAME_BYTES));
        let stream = TokioIo::new(connection);
        Self(WebSocketStream::from_raw_socket(stream, Role::Server, Some(config)).await)
    }

    /// Cancelling it loses nothing.
    pub async fn receive(&mut self) -> Result<Message> {
        self.0.next().await.unwrap_or(Err(Error::ConnectionClosed))
    }

    /// The message goes out with the next that is sent.
    pub async fn buffer(&mut self, message: Message) -> Result<()> {
        self.0.feed(message).await
    }

    pub async fn send(&mut self, messages: impl IntoIterator<Item = Message>) -> Result<()> {
        for message in messages {
            self.0.feed(message).await?;
        }
        self.0.flush().await
    }
}

//! One bot's socket, which reconnects as a player's client does.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, bail};
use futures_util::{SinkExt, StreamExt};
use parlor_shared::protocol::{self, ClientMessage, Event, Format, Request, ServerMessage};
use tokio::{net::TcpStream, time::timeout};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async_with_config,
    tungstenite::{Message, protocol::WebSocketConfig},
};

use crate::Test;

const CONNECT_PATIENCE: Duration = Duration::from_secs(5);
const RETRY_DELAY_MS: std::ops::Range<u64> = 100..600;
const READ_BUFFER_BYTES: usize = 2048;

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub struct Link {
    test: Arc<Test>,
    token: String,
    /// Picks the endpoint.
    attempts: usize,
    socket: Option<Socket>,
    has_connected: bool,
    /// Why the last attempt to connect failed.
    trouble: Option<String>,
}

impl Link {
    pub fn new(test: Arc<Test>, bot: usize, token: String) -> Self {
        Self { test, token, attempts: bot, socket: None, has_connected: false, trouble: None }
    }

    pub fn is_connected(&self) -> bool {
        self.socket.is_some()
    }

    pub fn disconnect(&mut self) {
        self.socket = None;
    }

    /// Tries until the server says welcome.
    pub async fn connect(&mut self) {
        while self.socket.is_none() {
            if self.has_connected || self.trouble.is_some() {
                tokio::time::sleep(Duration::from_millis(rand::random_range(RETRY_DELAY_MS))).await;
            }
            let test = self.test.clone();
            let _turn = test.connecting.acquire().await;
            match timeout(CONNECT_PATIENCE, self.greet())
                .await
                .context("no welcome in time")
                .flatten()
            {
                Ok(socket) => (self.socket, self.trouble) = (Some(socket), None),
                Err(cause) => self.trouble = Some(cause.to_string()),
            }
        }
        if std::mem::replace(&mut self.has_connected, true) {
            self.test.scoreboard.count(|counts| counts.reconnects += 1);
        }
    }

    /// A failure shows as a lost socket, after which the bot sends again what it must.
    pub async fn send(&mut self, message: impl Into<ClientMessage>) {
        if let Some(socket) = &mut self.socket
            && socket.send(encode(&message.into())).await.is_err()
        {
            self.disconnect();
        }
    }

    /// The next message, or `None` once the socket is lost.
    pub async fn receive(&mut self) -> Option<ServerMessage> {
        while let Some(Ok(frame)) = self.socket.as_mut()?.next().await {
            let Message::Binary(bytes) = frame else { continue };
            match Format::MessagePack.decode_server(&bytes) {
                Ok(message) => return Some(message),
                Err(cause) => {
                    self.test.scoreboard.error(format!("the server sent a bad frame: {cause}"));
                    break;
                }
            }
        }
        self.disconnect();
        None
    }

    pub fn give_up(&self, what: &str) {
        let cause = self.trouble.as_deref().unwrap_or("no answer in time");
        self.test.scoreboard.error(format!("{what}: {cause}"));
    }

    async fn greet(&mut self) -> anyhow::Result<Socket> {
        let endpoints = &self.test.plan.endpoints;
        let url = endpoints[self.attempts % endpoints.len()].socket_url();
        self.attempts += 1;
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
        let (mut socket, _) = connect_async_with_config(url, Some(config), true).await?;
        let hello = Request::Hello { protocol: protocol::VERSION, token: Some(self.token.clone()) };
        socket.send(encode(&hello.into())).await?;
        match socket.next().await.context("closed before the welcome")?? {
            Message::Close(Some(close)) => bail!("closed: {}", close.reason),
            frame => match Format::MessagePack.decode_server(&frame.into_data())? {
                ServerMessage::Event(event) if matches!(*event, Event::Welcome { .. }) => {
                    Ok(socket)
                }
                _ => bail!("the first message was no welcome"),
            },
        }
    }
}

fn encode(message: &ClientMessage) -> Message {
    Message::binary(Format::MessagePack.encode(message))
}

//! One bot's socket, which reconnects as a player's client does.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, bail};
use futures_util::{SinkExt, StreamExt};
use parlor_shared::protocol::{
    self, ClientMessage, CloseCode, Event, Format, Request, ServerMessage,
};
use tokio::time::{Instant, timeout};
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{Message, protocol::WebSocketConfig},
};

use super::browser::Browser;
use crate::{
    context::{LoadTest, SILENCE_TIMEOUT},
    plan::Stream,
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const RETRY_DELAY_MS: std::ops::Range<u64> = 100..600;
const READ_BUFFER_BYTES: usize = 1024;
const RESTARTING: u16 = CloseCode::Restarting as u16;

type Socket = WebSocketStream<Stream>;

pub struct Connection {
    test: Arc<LoadTest>,
    token: String,
    /// In the scenarios whose bots behave like one.
    pub browser: Option<Browser>,
    /// Picks the endpoint.
    attempts: usize,
    socket: Option<Socket>,
    has_connected: bool,
    /// As after a lost socket or a refusal, so that a crowd does not return all at once.
    must_wait: bool,
    /// When the plan has this socket dropped.
    churns_at: Option<Instant>,
    /// Why the last attempt to connect failed.
    trouble: Option<String>,
    bytes_received: u64,
}

impl Connection {
    pub fn new(test: Arc<LoadTest>, bot: usize, token: String) -> Self {
        Self {
            browser: test.has_browsers().then(|| Browser::new(test.clone(), bot, &token)),
            test,
            token,
            attempts: bot,
            socket: None,
            has_connected: false,
            must_wait: false,
            churns_at: None,
            trouble: None,
            bytes_received: 0,
        }
    }

    pub fn is_connected(&self) -> bool {
        self.socket.is_some()
    }

    /// The index of the endpoint that it tried last.
    pub fn node(&self) -> usize {
        self.attempts.saturating_sub(1) % self.test.plan.endpoints.len()
    }

    pub fn disconnect(&mut self) {
        self.socket = None;
        self.must_wait = true;
    }

    /// Drops the socket without a goodbye, if the plan says that it is time.
    pub fn churn(&mut self) {
        let Some(every) = self.test.plan.reconnect_every else { return };
        let now = Instant::now();
        let churns_at = self.churns_at.get_or_insert_with(|| now + every.mul_f64(rand::random()));
        if *churns_at <= now {
            self.socket = None;
            *churns_at = now + every;
        }
    }

    /// Tries until the server says welcome.
    pub async fn connect(&mut self) {
        while self.socket.is_none() {
            if self.must_wait {
                tokio::time::sleep(Duration::from_millis(rand::random_range(RETRY_DELAY_MS))).await;
            }
            let greeted = Box::pin(timeout(CONNECT_TIMEOUT, self.handshake())).await;
            (self.socket, self.trouble) = match greeted.context("no welcome in time").flatten() {
                Ok(socket) => (Some(socket), None),
                Err(cause) => (None, Some(format!("{cause:#}"))),
            };
            self.must_wait = self.socket.is_none();
        }
        if std::mem::replace(&mut self.has_connected, true) {
            self.test.stats.count(|counts| counts.reconnects += 1);
        }
        if let Some(request) = self.browser.as_ref().map(Browser::welcome) {
            self.send(request).await;
        }
    }

    /// A failure shows as a lost socket, after which the bot sends again what it must.
    pub async fn send(&mut self, message: impl Into<ClientMessage>) {
        self.write(message.into()).await;
        if let Some(ping) = self.browser.as_mut().and_then(Browser::take_due_ping) {
            self.write(ping.into()).await;
        }
    }

    async fn write(&mut self, message: ClientMessage) {
        if let ClientMessage::Request(request) = &message {
            self.test.stats.requested(request.into());
        }
        if let Some(socket) = &mut self.socket
            && socket.send(encode(&message)).await.is_err()
        {
            self.disconnect();
        }
    }

    /// For a socket that is owed nothing, so that only silence after a ping shows that it is dead.
    pub async fn receive_or_ping(&mut self) -> Option<ServerMessage> {
        if let Ok(message) = timeout(SILENCE_TIMEOUT, self.receive()).await {
            return message;
        }
        self.send(Request::Ping { sent: 0 }).await;
        timeout(SILENCE_TIMEOUT, self.receive()).await.unwrap_or_else(|_| {
            self.test.note_silence();
            self.disconnect();
            None
        })
    }

    /// The next message, or `None` once the socket is lost.
    pub async fn receive(&mut self) -> Option<ServerMessage> {
        while let Some(Ok(frame)) = self.socket.as_mut()?.next().await {
            let bytes = match frame {
                Message::Binary(bytes) => bytes,
                // The node spreads out its players itself, so there is no need to wait.
                Message::Close(Some(close)) if u16::from(close.code) == RESTARTING => {
                    self.socket = None;
                    return None;
                }
                _ => continue,
            };
            self.bytes_received += bytes.len() as u64;
            match Format::MessagePack.decode_server(&bytes) {
                Ok(message) => return Some(message),
                Err(cause) => {
                    self.test.stats.error(format!("the server sent a bad frame: {cause}"));
                    break;
                }
            }
        }
        self.disconnect();
        None
    }

    pub fn give_up(&self, what: &str) {
        let cause = self.trouble.as_deref().unwrap_or("no answer in time");
        self.test.stats.error(format!("{what}: {cause}"));
    }

    async fn handshake(&mut self) -> anyhow::Result<Socket> {
        if let Some(browser) = &self.browser {
            browser.open_session().await?;
        }
        let endpoints = &self.test.plan.endpoints;
        let endpoint = &endpoints[self.attempts % endpoints.len()];
        self.attempts += 1;
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
        let url = format!("ws://{endpoint}/ws");
        let stream = endpoint.connect().await?;
        let (mut socket, _) = client_async_with_config(url, stream, Some(config)).await?;
        let hello = Request::Hello { protocol: protocol::VERSION, token: Some(self.token.clone()) };
        self.test.stats.requested((&hello).into());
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

impl Drop for Connection {
    fn drop(&mut self) {
        self.test.stats.count(|counts| counts.bytes_received += self.bytes_received);
    }
}

fn encode(message: &ClientMessage) -> Message {
    Message::binary(Format::MessagePack.encode(message))
}

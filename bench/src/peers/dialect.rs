//! How each peer is joined, sent a message, and understood.

use std::net::SocketAddr;

use anyhow::{Context, bail};
use futures_util::{SinkExt, StreamExt};
use serde::{Deserialize, Serialize};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{Message, protocol::WebSocketConfig},
};

// The first byte of Colyseus's frames.
const JOINED: u8 = 10;
const MESSAGE: u8 = 13;
const STATE: u8 = 14;
const PATCH: u8 = 15;

pub type Socket = WebSocketStream<TcpStream>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Peer {
    Colyseus,
    SocketIo,
}

pub enum Heard {
    Welcome,
    Board,
    /// Of the oldest move that has none yet.
    Answer,
    OwnRow,
    Question(Message),
    Nothing,
}

#[derive(Serialize)]
pub struct Move {
    pub seq: u32,
    pub from: u32,
    pub to: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Seat {
    process_id: String,
    room_id: String,
    session_id: String,
}

impl Peer {
    pub fn script(self) -> &'static str {
        match self {
            Self::Colyseus => "bench/peers/colyseus.mjs",
            Self::SocketIo => "bench/peers/socketio.mjs",
        }
    }

    pub async fn connect(
        self,
        server: SocketAddr,
        http: &reqwest::Client,
    ) -> anyhow::Result<Socket> {
        let path = match self {
            Self::SocketIo => "socket.io/?EIO=4&transport=websocket".into(),
            Self::Colyseus => {
                let request = http.post(format!("http://{server}/matchmake/joinOrCreate/heat"));
                let seat: Seat = request.json(&serde_json::json!({})).send().await?.json().await?;
                format!("{}/{}?sessionId={}", seat.process_id, seat.room_id, seat.session_id)
            }
        };
        let url = format!("ws://{server}/{path}");
        let stream = TcpStream::connect(server).await?;
        stream.set_nodelay(true)?;
        let config = WebSocketConfig::default().read_buffer_size(1024);
        let (mut socket, _) = client_async_with_config(url, stream, Some(config)).await?;
        loop {
            match self.hear(socket.next().await.context("the socket closed")??)? {
                Heard::Welcome => return Ok(socket),
                Heard::Question(reply) => socket.send(reply).await?,
                _ => {}
            }
        }
    }

    pub fn message(self, name: &str, body: &impl Serialize) -> anyhow::Result<Message> {
        Ok(match self {
            Self::SocketIo => format!("42{}", serde_json::to_string(&(name, body))?).into(),
            Self::Colyseus => {
                let parts =
                    [vec![MESSAGE], rmp_serde::to_vec(name)?, rmp_serde::to_vec_named(body)?];
                parts.concat().into()
            }
        })
    }

    /// Fails on a refusal.
    pub fn hear(self, frame: Message) -> anyhow::Result<Heard> {
        if frame.is_ping() {
            return Ok(Heard::Nothing);
        }
        Ok(match (self, &frame.into_data()[..]) {
            (Self::Colyseus, [JOINED, ..]) => Heard::Question(vec![JOINED].into()),
            (Self::Colyseus, [STATE, ..]) | (Self::SocketIo, [b'4', b'0', ..]) => Heard::Welcome,
            (Self::Colyseus, [PATCH, ..]) => Heard::Nothing,
            (Self::Colyseus, [MESSAGE, message @ ..]) => named(rmp_serde::from_slice(message)?)?,
            (Self::SocketIo, [b'4', b'2', message @ ..]) => {
                named(str::from_utf8(message)?.split('"').nth(1).context("it has no name")?)?
            }
            // The transport's greeting, and its heartbeat.
            (Self::SocketIo, [b'0', ..]) => Heard::Question("40".into()),
            (Self::SocketIo, b"2") => Heard::Question("3".into()),
            (_, other) => bail!("the peer said {:?}", String::from_utf8_lossy(other)),
        })
    }
}

fn named(name: &str) -> anyhow::Result<Heard> {
    Ok(match name {
        "board" => Heard::Board,
        "diff" => Heard::Answer,
        "standings" => Heard::OwnRow,
        "countdown" | "lanes" => Heard::Nothing,
        _ => bail!("the peer said {name:?}"),
    })
}

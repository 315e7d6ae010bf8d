//! How each peer is joined, sent a move, and understood.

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
pub enum Dialect {
    Echo,
    Colyseus,
    SocketIo,
}

pub enum Heard {
    /// Of the oldest move that has none yet.
    Answer,
    Board,
    Question(Message),
    Nothing,
}

#[derive(Serialize)]
struct Move {
    seq: u32,
    from: u8,
    to: u8,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Seat {
    process_id: String,
    room_id: String,
    session_id: String,
}

impl Dialect {
    /// Returns once the board has come.
    pub async fn join(self, server: SocketAddr, http: &reqwest::Client) -> anyhow::Result<Socket> {
        let path = match self {
            Self::Echo => String::new(),
            Self::SocketIo => "socket.io/?EIO=4&transport=websocket".into(),
            Self::Colyseus => {
                let request = http.post(format!("http://{server}/matchmake/create/table"));
                let seat: Seat = request.json(&serde_json::json!({})).send().await?.json().await?;
                format!("{}/{}?sessionId={}", seat.process_id, seat.room_id, seat.session_id)
            }
        };
        let url = format!("ws://{server}/{path}");
        let stream = TcpStream::connect(server).await?;
        stream.set_nodelay(true)?;
        let config = WebSocketConfig::default().read_buffer_size(1024);
        let (mut socket, _) = client_async_with_config(url, stream, Some(config)).await?;
        if self == Self::Echo {
            return Ok(socket);
        }
        loop {
            match self.hear(socket.next().await.context("the socket closed")??)? {
                Heard::Board => return Ok(socket),
                Heard::Question(reply) => socket.send(reply).await?,
                Heard::Answer | Heard::Nothing => {}
            }
        }
    }

    /// The same pours as the load tester's `pour` scenario makes.
    pub fn move_number(self, seq: u32) -> anyhow::Result<Message> {
        let (from, to) = match seq {
            1 => (0, 13),
            _ if seq.is_multiple_of(2) => (13, 12),
            _ => (12, 13),
        };
        let pour = Move { seq, from, to };
        Ok(match self {
            Self::Echo => rmp_serde::to_vec_named(&pour)?.into(),
            Self::SocketIo => format!("42{}", serde_json::to_string(&("move", pour))?).into(),
            Self::Colyseus => {
                let kind = rmp_serde::to_vec("move")?;
                let body = rmp_serde::to_vec_named(&pour)?;
                [vec![MESSAGE], kind, body].concat().into()
            }
        })
    }

    /// Fails on a refusal.
    pub fn hear(self, frame: Message) -> anyhow::Result<Heard> {
        if frame.is_ping() {
            return Ok(Heard::Nothing);
        }
        Ok(match (self, &frame.into_data()[..]) {
            (Self::Echo, _) | (Self::Colyseus, [PATCH, ..]) => Heard::Answer,
            (Self::Colyseus, [JOINED, ..]) => Heard::Question(vec![JOINED].into()),
            (Self::Colyseus, [STATE, ..]) => Heard::Board,
            (Self::SocketIo, text) if text.starts_with(br#"42["diff""#) => Heard::Answer,
            (Self::SocketIo, text) if text.starts_with(br#"42["game""#) => Heard::Board,
            // The transport's greeting, the namespace's, and a heartbeat.
            (Self::SocketIo, [b'0', ..]) => Heard::Question("40".into()),
            (Self::SocketIo, [b'4', b'0', ..]) => Heard::Nothing,
            (Self::SocketIo, b"2") => Heard::Question("3".into()),
            (_, other) => bail!("the peer said {:?}", String::from_utf8_lossy(other)),
        })
    }
}

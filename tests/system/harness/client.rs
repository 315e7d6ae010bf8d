//! A socket that keeps every message until a test asks for it.

use std::{collections::VecDeque, net::SocketAddr};

use futures_util::{SinkExt, StreamExt};
use parlor_shared::protocol::{
    self, ClientMessage, CloseCode, Event, Format, Request, RunInfo, ServerMessage,
};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async_with_config,
    tungstenite::{Message, client::IntoClientRequest},
};

use super::{await_event, in_time};

pub struct Client {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    format: Format,
    unread: VecDeque<ServerMessage>,
    /// Every frame that has arrived.
    pub received: Vec<Vec<u8>>,
}

impl Client {
    pub async fn open(
        address: SocketAddr,
        format: Format,
        headers: &[(&'static str, &str)],
    ) -> Self {
        let mut request = format!("ws://{address}/ws").into_client_request().unwrap();
        if format == Format::Json {
            request
                .headers_mut()
                .insert("sec-websocket-protocol", format.subprotocol().parse().unwrap());
        }
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        let (socket, _) = connect_async_with_config(request, None, true).await.unwrap();
        Self { socket, format, unread: VecDeque::new(), received: Vec::new() }
    }

    pub async fn greeted(address: SocketAddr, format: Format, token: &str) -> Self {
        let mut client =
            Self::open(address, format, &[("authorization", &format!("Bearer {token}"))]).await;
        client.say_hello().await;
        await_event!(client, Event::Welcome { .. });
        client
    }

    pub async fn say_hello(&mut self) {
        self.send(Request::Hello { protocol: protocol::VERSION, token: None }).await;
    }

    pub async fn send(&mut self, message: impl Into<ClientMessage>) {
        self.send_bytes(self.format.encode(&message.into())).await;
    }

    pub async fn send_bytes(&mut self, bytes: Vec<u8>) {
        let frame = match self.format {
            Format::MessagePack => Message::binary(bytes),
            Format::Json => Message::text(String::from_utf8(bytes).unwrap()),
        };
        self.send_frame(frame).await;
    }

    pub async fn send_frame(&mut self, frame: Message) {
        self.socket.send(frame).await.unwrap();
    }

    /// The first message that `pick` accepts. Others stay unread.
    pub async fn message<T>(
        &mut self,
        what: &str,
        pick: impl Fn(&ServerMessage) -> Option<T>,
    ) -> T {
        // For all frames together, since the server's pings would renew it for ever.
        let deadline = tokio::time::Instant::now() + super::TIMEOUT;
        for index in 0.. {
            while index == self.unread.len() {
                let frame = tokio::time::timeout_at(deadline, self.socket.next()).await;
                match frame {
                    Ok(Some(Ok(frame @ (Message::Binary(_) | Message::Text(_))))) => {
                        self.keep(frame)
                    }
                    Ok(Some(Ok(Message::Ping(_)))) => {}
                    other => panic!("waited for {what} and got {other:?} after {:#?}", self.unread),
                }
            }
            if let Some(picked) = pick(&self.unread[index]) {
                self.unread.remove(index);
                return picked;
            }
        }
        unreachable!("the loop ends only by returning")
    }

    pub async fn event<T>(&mut self, what: &str, pick: impl Fn(&Event) -> Option<T>) -> T {
        self.message(what, |message| match message {
            ServerMessage::Event(event) => pick(event),
            _ => None,
        })
        .await
    }

    /// Returns the saved watermark once the server has handled all that was sent so far.
    pub async fn round_trip(&mut self) -> Option<u32> {
        self.send(Request::Ping { sent: 0 }).await;
        await_event!(self, Event::Pong { saved, .. } => saved)
    }

    /// The run that a request for a lane opened. A slow server may miss all of the countdown.
    pub async fn entered(&mut self) -> RunInfo {
        let pick = |event: &Event| match event {
            Event::Countdown { run, .. } => Some((run.clone(), None)),
            Event::Snapshot(snapshot) => Some((snapshot.run.clone(), Some(event.clone()))),
            _ => None,
        };
        let (run, snapshot) = self.event("a lane", pick).await;
        self.unread.extend(snapshot.map(ServerMessage::from));
        run
    }

    /// Takes all that is unread after a round trip, but for what a slow server says meanwhile.
    pub async fn drain(&mut self) -> Vec<ServerMessage> {
        self.round_trip().await;
        self.unread.drain(..).filter(|message| *message != Event::Saving.into()).collect()
    }

    pub async fn closed(&mut self) -> (CloseCode, String) {
        in_time("a close frame", async {
            loop {
                if let Message::Close(Some(close)) = self.socket.next().await.unwrap().unwrap() {
                    return (
                        CloseCode::from_repr(close.code.into()).unwrap(),
                        close.reason.to_string(),
                    );
                }
            }
        })
        .await
    }

    fn keep(&mut self, frame: Message) {
        let bytes = frame.into_data().to_vec();
        self.unread.push_back(self.format.decode_server(&bytes).unwrap());
        self.received.push(bytes);
    }
}

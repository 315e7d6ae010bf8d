//! One WebSocket that speaks the protocol. Dropping it closes it, with no further event.

use gloo_events::EventListener;
use js_sys::Uint8Array;
use leptos::prelude::window;
use parlor_shared::protocol::{ClientMessage, CloseCode, Format, ServerMessage, unpack};
use wasm_bindgen::JsCast;
use web_sys::{BinaryType, CloseEvent, MessageEvent, WebSocket};

const FORMAT: Format = Format::MessagePack;

pub enum SocketEvent {
    Opened,
    Message(ServerMessage),
    /// It closed, or sent something that cannot be read.
    Lost(Option<CloseCode>),
}

pub struct Socket {
    socket: WebSocket,
    _listeners: [EventListener; 3],
}

impl Socket {
    pub fn open(report: impl Fn(SocketEvent) + Copy + 'static) -> Option<Self> {
        let origin = window().location().origin().ok()?;
        let url = format!("ws{}/ws", origin.strip_prefix("http")?);
        let socket = WebSocket::new_with_str(&url, FORMAT.subprotocol()).ok()?;
        socket.set_binary_type(BinaryType::Arraybuffer);
        let listeners = [
            EventListener::new(&socket, "open", move |_| report(SocketEvent::Opened)),
            EventListener::new(&socket, "message", move |event| {
                let frame = Uint8Array::new(&event.unchecked_ref::<MessageEvent>().data());
                let message = unpack(&frame.to_vec());
                report(message.map_or(SocketEvent::Lost(None), SocketEvent::Message));
            }),
            EventListener::new(&socket, "close", move |event| {
                let code = event.unchecked_ref::<CloseEvent>().code();
                report(SocketEvent::Lost(CloseCode::from_repr(code)));
            }),
        ];
        Some(Self { socket, _listeners: listeners })
    }

    /// A message that does not get through is noticed by its missing answer.
    pub fn send(&self, message: &ClientMessage) {
        if self.socket.ready_state() == WebSocket::OPEN {
            _ = self.socket.send_with_u8_array(&FORMAT.encode(message));
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        _ = self.socket.close();
    }
}

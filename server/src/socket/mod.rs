//! The WebSocket transport. It only translates: no rule lives here.

mod connection;
mod ending;
mod meter;
mod playing;
mod roster;
mod session;
mod vigil;
mod watchlist;

use std::sync::Arc;

use axum::{extract::WebSocketUpgrade, response::Response};
use parlor_shared::protocol::{Format, MAX_CLIENT_FRAME_BYTES};

use self::connection::Caller;
pub use self::roster::Roster;
use crate::{app::App, error::Result, limits::Address};

/// The default of 128 KiB would be most of a player's memory. A move is under 20 bytes.
const READ_BUFFER_BYTES: usize = 512;
/// Frames that are ready together share a write, up to about this size.
const WRITE_BUFFER_BYTES: usize = 4096;

/// `token` is what the request's headers held. A browser cannot see why a handshake failed, so
/// even a bad one is refused only after the upgrade.
pub fn accept(
    app: Arc<App>,
    upgrade: WebSocketUpgrade,
    address: Address,
    token: Result<Option<String>>,
) -> Response {
    let upgrade = upgrade
        .protocols([Format::MessagePack, Format::Json].map(Format::subprotocol))
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(WRITE_BUFFER_BYTES)
        .max_frame_size(MAX_CLIENT_FRAME_BYTES)
        .max_message_size(MAX_CLIENT_FRAME_BYTES);
    let wants_json =
        upgrade.selected_protocol().is_some_and(|name| name == Format::Json.subprotocol());
    let format = if wants_json { Format::Json } else { Format::MessagePack };
    // A task of its own, so that the one which held the handshake's state is freed.
    upgrade.on_upgrade(move |socket| async move {
        let caller = Box::new(Caller { address, token });
        tokio::spawn(connection::serve(app, Box::new(socket), format, caller));
    })
}

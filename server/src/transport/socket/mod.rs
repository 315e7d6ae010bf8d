//! The WebSocket transport. It only translates: no rule lives here.

mod connection;
mod ending;
mod frames;
mod freeze_detector;
mod limiter;
mod registry;
mod session;

use std::sync::Arc;

use axum::{
    Extension, Router,
    body::Body,
    extract::Request,
    http::{HeaderMap, HeaderValue, header::SEC_WEBSOCKET_PROTOCOL},
    response::Response,
    routing::get,
};
use parlor_shared::protocol::{ErrorCode, Format};

pub use self::registry::SocketRegistry;
use self::{connection::Caller, frames::FrameSocket};
use crate::{
    features::{Features, players},
    platform::{
        error::{Error, Result},
        limits::Address,
        node::Node,
    },
};

pub fn router(features: &Arc<Features>, sockets: &Arc<SocketRegistry>) -> Router<Arc<Node>> {
    Router::new().route("/ws", get(accept)).layer(Extension((features.clone(), sockets.clone())))
}

async fn accept(
    Extension((features, sockets)): Extension<(Arc<Features>, Arc<SocketRegistry>)>,
    Extension(address): Extension<Address>,
    request: Request,
) -> Result<Response> {
    // A browser cannot see why a handshake failed, so even a bad token is refused after the upgrade.
    let token = players::token(&features.node, request.headers());
    let response = tungstenite::handshake::server::create_response_with_body(&request, Body::empty);
    let mut response =
        response.map_err(|cause| Error::denied(ErrorCode::BadRequest, cause.to_string()))?;
    let asked = asked_format(request.headers());
    if let Some(format) = asked {
        let name = HeaderValue::from_static(format.subprotocol());
        response.headers_mut().insert(SEC_WEBSOCKET_PROTOCOL, name);
    }
    let upgraded = hyper::upgrade::on(request);
    tokio::spawn(async move {
        let frames = FrameSocket::over(upgraded.await.ok()?).await;
        let format = asked.unwrap_or(Format::MessagePack);
        let caller = Caller { address, token };
        // A task of its own, so that the one which held the handshake's state is freed.
        Some(tokio::spawn(connection::serve(
            features,
            sockets.register(),
            Box::new(frames),
            format,
            Box::new(caller),
        )))
    });
    Ok(response)
}

fn asked_format(request: &HeaderMap) -> Option<Format> {
    let lists = request.get_all(SEC_WEBSOCKET_PROTOCOL);
    let names = || lists.iter().filter_map(|list| list.to_str().ok()).flat_map(|it| it.split(','));
    let is_asked = |format: &Format| names().any(|name| name.trim() == format.subprotocol());
    [Format::MessagePack, Format::Json].into_iter().find(is_asked)
}

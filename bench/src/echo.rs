//! The floor: axum with small buffers on one thread, sending each frame back.

use axum::{
    Router,
    extract::ws::{WebSocket, WebSocketUpgrade},
    routing::get,
    serve::ListenerExt,
};
use tokio::net::TcpListener;

pub async fn serve() -> anyhow::Result<()> {
    let listener = TcpListener::bind(format!("127.0.0.1:{}", std::env::var("PORT")?)).await?;
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    let accept = async |upgrade: WebSocketUpgrade| {
        upgrade.read_buffer_size(4096).write_buffer_size(0).on_upgrade(echo)
    };
    Ok(axum::serve(listener, Router::new().route("/", get(accept))).await?)
}

async fn echo(mut socket: WebSocket) {
    while let Some(Ok(frame)) = socket.recv().await
        && socket.send(frame).await.is_ok()
    {}
}

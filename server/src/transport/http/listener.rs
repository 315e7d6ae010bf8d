//! Accepts connections. axum's own loop sets no time limit on headers, and counts nobody.

use std::{io::Write, net::SocketAddr, sync::Arc};

use axum::{Router, serve::Listener};
use hyper::{
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use parlor_shared::protocol::api::ErrorBody;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio_util::sync::CancellationToken;

use crate::platform::{error::Error, node::Node};

const MAX_HEADER_BYTES: usize = 64 * 1024;
/// What the kernel holds for a client that does not read, where it can be told.
#[cfg(target_os = "linux")]
const MAX_UNSENT_BYTES: u32 = 16 * 1024;

/// The default of 128 drops connections when a crowd arrives at once.
const BACKLOG: u32 = 4096;

pub fn listen(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // A restart need not wait out the last process's connections. Windows would share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// After `stop`, requests that have begun are still answered.
pub async fn serve(
    node: Arc<Node>,
    router: Router,
    mut listener: TcpListener,
    stop: CancellationToken,
) {
    // This `accept` waits out errors, such as running out of files.
    while let Some((stream, peer)) = stop.run_until_cancelled(Listener::accept(&mut listener)).await
    {
        match node.limiter.admit_connection(peer.ip()) {
            Ok(admission) => {
                let served =
                    serve_connection(node.clone(), router.clone(), stream, peer, stop.clone());
                tokio::spawn(async move {
                    served.await;
                    drop(admission);
                });
            }
            Err(error) => turn_away(stream, error),
        }
    }
}

async fn serve_connection(
    node: Arc<Node>,
    router: Router,
    stream: TcpStream,
    peer: SocketAddr,
    stop: CancellationToken,
) {
    stream.set_nodelay(true).ok();
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(&stream).set_tcp_notsent_lowat(MAX_UNSENT_BYTES).ok();
    let limiter = &node.limiter;
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: hyper::Request<_>| {
        let address = limiter.client_address(peer.ip(), request.headers());
        request.extensions_mut().insert(address);
        router.call(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(limiter.time_for_headers(peer.ip()))
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    let mut connection = std::pin::pin!(connection);
    if stop.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        connection.await.ok();
    }
}

/// Answers without reading, since the point is to hold nothing for this caller.
fn turn_away(stream: TcpStream, error: Error) {
    let body = serde_json::json!(ErrorBody { error: error.into_problem() }).to_string();
    let response = format!(
        "HTTP/1.1 429 Too Many Requests\r\ncontent-type: application/json\r\n\
         content-length: {}\r\nconnection: close\r\n\r\n{body}",
        body.len()
    );
    stream.into_std().and_then(|mut stream| stream.write_all(response.as_bytes())).ok();
}

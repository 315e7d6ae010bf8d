//! Accepts connections. axum's own loop sets no time limit on headers, and counts nobody.

use std::{
    io::{ErrorKind, Write},
    net::SocketAddr,
    sync::Arc,
};

use anyhow::anyhow;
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
use tokio::{
    net::{TcpListener, TcpSocket, TcpStream},
    time::timeout,
};
use tokio_rustls::{TlsAcceptor, server::TlsStream};
use tokio_util::{either::Either, sync::CancellationToken};

use crate::platform::{error::Error, node::Node};

/// One type, so that hyper is compiled once.
type Stream = Either<TcpStream, Box<TlsStream<TcpStream>>>;

const MAX_HEADER_BYTES: usize = 64 * 1024;
/// What the kernel holds for a client that does not read, where it can be told.
#[cfg(target_os = "linux")]
const MAX_UNSENT_BYTES: u32 = 16 * 1024;

/// The default of 128 drops connections when a crowd arrives at once.
const BACKLOG: u32 = 4096;

/// `flag` is the one that has named the address.
pub fn listen(address: SocketAddr, flag: &str) -> anyhow::Result<TcpListener> {
    bind(address).map_err(|cause| {
        let port = address.port();
        let cure = match cause.kind() {
            ErrorKind::AddrInUse => {
                format!("stop the program that `sudo ss -ltnp 'sport = {port}'` names")
            }
            ErrorKind::PermissionDenied => {
                "allow low ports with `sudo setcap cap_net_bind_service=+ep $(which parlor)`".into()
            }
            _ => "see that this machine has that address".into(),
        };
        anyhow!("cannot listen on {address}: {cause}; {cure}, or give another with {flag}")
    })
}

fn bind(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    if address.is_ipv6() {
        socket2::SockRef::from(&socket).set_only_v6(false)?;
    }
    // A restart need not wait out the last process's connections. Windows would share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// What answers on one port.
#[derive(Clone)]
pub struct Endpoint {
    pub node: Arc<Node>,
    pub router: Router,
    pub tls: Option<TlsAcceptor>,
    /// After it, requests that have begun are still answered.
    pub stop: CancellationToken,
}

impl Endpoint {
    pub async fn serve(self, mut listener: TcpListener) {
        // This `accept` waits out errors, such as running out of files.
        while let Some((stream, peer)) =
            self.stop.run_until_cancelled(Listener::accept(&mut listener)).await
        {
            match self.node.limiter.admit_connection(peer.ip()) {
                Ok(admission) => {
                    let served = self.clone().serve_connection(stream, peer);
                    tokio::spawn(async move {
                        served.await;
                        drop(admission);
                    });
                }
                Err(error) if self.tls.is_none() => turn_away(stream, error),
                // An answer would cost a handshake.
                Err(_) => drop(stream),
            }
        }
    }

    async fn serve_connection(self, stream: TcpStream, peer: SocketAddr) {
        stream.set_nodelay(true).ok();
        #[cfg(target_os = "linux")]
        socket2::SockRef::from(&stream).set_tcp_notsent_lowat(MAX_UNSENT_BYTES).ok();
        let Some(tls) = &self.tls else {
            return self.serve_requests(Either::Left(stream), peer).await;
        };
        let handshake = timeout(self.node.limiter.limits.time_for_headers, tls.accept(stream));
        if let Ok(Ok(stream)) = Box::pin(handshake).await {
            self.serve_requests(Either::Right(Box::new(stream)), peer).await;
        }
    }

    async fn serve_requests(self, stream: Stream, peer: SocketAddr) {
        let Self { node, router, stop, .. } = self;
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
}

/// Answers without reading, since the point is to hold nothing for this caller.
fn turn_away(stream: TcpStream, error: Error) {
    let error = error.into_problem();
    let wait = error.retry_after.unwrap_or(1);
    let body = serde_json::json!(ErrorBody { error }).to_string();
    let response = format!(
        "HTTP/1.1 429 Too Many Requests\r\ncontent-type: application/json\r\n\
         retry-after: {wait}\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{body}",
        body.len()
    );
    stream.into_std().and_then(|mut stream| stream.write_all(response.as_bytes())).ok();
}

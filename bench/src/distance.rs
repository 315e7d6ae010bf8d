//! A proxy that puts a server some milliseconds away. Unlike a slow link, it limits no bandwidth.

use std::{net::SocketAddr, time::Duration};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{
        TcpListener, TcpStream,
        tcp::{OwnedReadHalf, OwnedWriteHalf},
    },
    sync::mpsc,
    task::JoinSet,
    time::{Instant, sleep_until},
};

const READ_BYTES: usize = 64 * 1024;

/// It stops when dropped.
pub struct Distant {
    pub address: SocketAddr,
    _listening: JoinSet<std::io::Result<()>>,
}

impl Distant {
    pub async fn start(server: SocketAddr, round_trip: Duration) -> std::io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let address = listener.local_addr()?;
        let mut listening = JoinSet::new();
        listening.spawn(accept_forever(listener, server, round_trip / 2));
        Ok(Self { address, _listening: listening })
    }
}

async fn accept_forever(
    listener: TcpListener,
    server: SocketAddr,
    delay: Duration,
) -> std::io::Result<()> {
    let mut relays = JoinSet::new();
    loop {
        let (client, _) = listener.accept().await?;
        let server = TcpStream::connect(server).await?;
        client.set_nodelay(true)?;
        server.set_nodelay(true)?;
        let (from_client, to_client) = client.into_split();
        let (from_server, to_server) = server.into_split();
        relays.spawn(relay(from_client, to_server, delay));
        relays.spawn(relay(from_server, to_client, delay));
    }
}

async fn relay(mut from: OwnedReadHalf, mut to: OwnedWriteHalf, delay: Duration) {
    let (send, mut on_the_way) = mpsc::unbounded_channel();
    let read = async move {
        let mut buffer = vec![0; READ_BYTES];
        while let Ok(length @ 1..) = from.read(&mut buffer).await {
            send.send((Instant::now() + delay, buffer[..length].to_vec())).ok();
        }
    };
    let write = async move {
        while let Some((arrives_at, bytes)) = on_the_way.recv().await {
            sleep_until(arrives_at).await;
            to.write_all(&bytes).await.ok();
        }
    };
    tokio::join!(read, write);
}

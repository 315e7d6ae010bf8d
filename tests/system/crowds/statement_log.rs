//! Stands between a node and Postgres, and notes each statement that the node has run.

use std::{
    collections::HashMap,
    net::SocketAddr,
    sync::{Arc, Mutex},
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream, tcp::OwnedReadHalf},
    sync::{RwLock, RwLockWriteGuard},
};

/// What a node asks on a timer, however many players it has.
const POLLS: [&str; 4] = ["deadline <=", "FROM player_jobs", "FROM outbox LEFT JOIN", "due_jobs"];

#[derive(Default)]
pub struct StatementLog {
    statements: Mutex<Vec<String>>,
    passage: RwLock<()>,
}

impl StatementLog {
    /// Returns the URL that leads to the same database through the log.
    pub async fn before(database_url: &str) -> (Arc<Self>, String) {
        let mut url = url::Url::parse(database_url).unwrap();
        let postgres = url.socket_addrs(|| None).unwrap()[0];
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        url.set_query(Some("sslmode=disable"));
        let log = Arc::<Self>::default();
        let served = log.clone();
        tokio::spawn(async move {
            while let Ok((node, _)) = listener.accept().await {
                tokio::spawn(served.clone().relay(node, postgres));
            }
        });
        (log, url.into())
    }

    /// Nothing reaches Postgres while this is kept, so that requests pile up on any machine.
    pub async fn hold(&self) -> RwLockWriteGuard<'_, ()> {
        self.passage.write().await
    }

    /// Those since the last call.
    pub fn take(&self) -> Vec<String> {
        let mut statements = std::mem::take(&mut *self.statements.lock().unwrap());
        statements.retain(|statement| !POLLS.iter().any(|poll| statement.contains(poll)));
        statements
    }

    async fn relay(self: Arc<Self>, node: TcpStream, postgres: SocketAddr) -> std::io::Result<()> {
        let postgres = TcpStream::connect(postgres).await?;
        postgres.set_nodelay(true).and(node.set_nodelay(true))?;
        let (mut from_postgres, mut to_postgres) = postgres.into_split();
        let (mut from_node, mut to_node) = node.into_split();
        tokio::spawn(async move { tokio::io::copy(&mut from_postgres, &mut to_node).await });
        to_postgres.write_all(&read_with_length(&mut from_node).await?).await?;
        let mut prepared = HashMap::new();
        loop {
            let kind = from_node.read_u8().await?;
            let message = read_with_length(&mut from_node).await?;
            let texts = message[4..].split(|&byte| byte == 0).map(String::from_utf8_lossy);
            match (kind, &Vec::from_iter(texts.take(2).map(String::from))[..]) {
                (b'P', [name, text]) => drop(prepared.insert(name.clone(), text.clone())),
                (b'B', [_portal, name]) => {
                    self.statements.lock().unwrap().push(prepared[name].clone());
                }
                _ => {}
            }
            let _passing = self.passage.read().await;
            to_postgres.write_all(&[&[kind], &message[..]].concat()).await?;
        }
    }
}

async fn read_with_length(stream: &mut OwnedReadHalf) -> std::io::Result<Vec<u8>> {
    let length = stream.read_u32().await?;
    let mut message = vec![0; length as usize];
    message[..4].copy_from_slice(&length.to_be_bytes());
    stream.read_exact(&mut message[4..]).await?;
    Ok(message)
}

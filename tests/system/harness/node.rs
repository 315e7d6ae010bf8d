//! One server, on a runtime of its own so that it can be killed outright.

use std::{
    net::SocketAddr,
    thread::JoinHandle,
    time::{Duration, Instant},
};

use parlor_server::{Config, Server};
use tokio::sync::oneshot;

use super::TIMEOUT;

/// Killed when dropped.
pub struct Node {
    pub address: SocketAddr,
    stop: oneshot::Sender<()>,
    thread: JoinHandle<()>,
}

impl Node {
    pub async fn start(config: Config) -> Self {
        let (announce, address) = oneshot::channel();
        let (stop, stop_is_asked) = oneshot::channel();
        let thread = std::thread::spawn(move || {
            let runtime =
                tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
            runtime.unwrap().block_on(async {
                let server = start_once_free(config).await;
                announce.send(server.address()).unwrap();
                if stop_is_asked.await.is_ok() {
                    server.stop().await.unwrap();
                }
            });
        });
        Self { address: address.await.expect("the server starts"), stop, thread }
    }

    /// As SIGTERM does.
    pub async fn stop(self) {
        self.stop.send(()).unwrap();
        join(self.thread).await;
    }

    /// As SIGKILL does: every task is dropped where it stands, and nothing is flushed.
    pub async fn kill(self) {
        drop(self.stop);
        join(self.thread).await;
    }
}

/// A program that another test is starting holds a killed server's port and lock until it execs.
async fn start_once_free(config: Config) -> Server {
    let began = Instant::now();
    loop {
        match Server::start(config.clone()).await {
            Ok(server) => return server,
            Err(error) => assert!(began.elapsed() < TIMEOUT, "{error:#}"),
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

async fn join(thread: JoinHandle<()>) {
    tokio::task::spawn_blocking(|| thread.join().unwrap()).await.unwrap();
}

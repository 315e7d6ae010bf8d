//! Starts a target on core 0, with nothing stored.

use std::{
    env,
    net::{SocketAddr, TcpListener},
    process::Stdio,
    time::Duration,
};

use anyhow::{Context, ensure};
use parlor_faults::{Database, OPERATOR_TOKEN, program};
use tempfile::TempDir;
use tokio::{
    net::TcpStream,
    process::{Child, Command},
};

use crate::cases::Target;

const DATABASE: &str = "bench";
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// For the start to be over before idle memory is read.
const SETTLING: Duration = Duration::from_millis(500);

/// As `bench/run` has started them.
pub struct Services {
    postgres_url: String,
    redis_url: String,
    pub postgres: u32,
    pub redis: u32,
}

impl Services {
    pub fn from_environment() -> anyhow::Result<Self> {
        let read =
            |name| env::var(name).with_context(|| format!("{name} is not set: use bench/run"));
        Ok(Self {
            postgres_url: read("PARLOR_TEST_POSTGRES_URL")?,
            redis_url: read("PARLOR_TEST_REDIS_URL")?,
            postgres: read("POSTGRES_PID")?.parse()?,
            redis: read("REDIS_PID")?.parse()?,
        })
    }

    /// Also clears up after the last run, which would otherwise be vacuumed during this one.
    async fn empty_database(&self) -> anyhow::Result<String> {
        let mut link = Database::Postgres(self.postgres_url.clone()).connect().await?;
        link.execute(&format!("DROP DATABASE IF EXISTS {DATABASE} WITH (FORCE)")).await?;
        link.execute(&format!("CREATE DATABASE {DATABASE}")).await?;
        let (server, _) = self.postgres_url.rsplit_once('/').context("the URL has no database")?;
        Ok(format!("{server}/{DATABASE}"))
    }
}

/// Killed when dropped.
pub struct Server {
    pub address: SocketAddr,
    pub process: u32,
    _child: Child,
    _folder: TempDir,
}

impl Server {
    pub async fn start(target: Target, services: &Services) -> anyhow::Result<Self> {
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        let folder = TempDir::new()?;
        let node = env::var("NODE");
        let database_url = services.empty_database().await?;
        let node = node.as_deref().unwrap_or("node");
        let mut command = Command::new("taskset");
        command.args(["-c", "0"]).stdout(Stdio::null()).kill_on_drop(true);
        command.env("PORT", address.port().to_string()).env("NODE_ENV", "production");
        command.env("PARLOR_BIND", address.to_string()).env("PARLOR_DATA_DIR", folder.path());
        command.env("PARLOR_OPERATOR_TOKEN", OPERATOR_TOKEN).env("PARLOR_LOG", "error");
        match target {
            Target::Floor => command.arg(env::current_exe()?).arg("--echo"),
            Target::Colyseus => command.args([node, "bench/peers/colyseus.mjs"]),
            Target::SocketIo => command.args([node, "bench/peers/socketio.mjs"]),
            Target::Sqlite(_) => command.arg(program("parlor")?),
            Target::Postgres(_) => command.arg(program("parlor")?).args([
                "--database-url",
                &database_url,
                "--redis-url",
                &services.redis_url,
            ]),
        };
        let mut child = command.spawn()?;
        while TcpStream::connect(address).await.is_err() {
            ensure!(child.try_wait()?.is_none(), "{target:?} did not start");
            tokio::time::sleep(POLL_INTERVAL).await;
        }
        tokio::time::sleep(SETTLING).await;
        let process = child.id().context("the server has ended")?;
        Ok(Self { address, process, _child: child, _folder: folder })
    }
}

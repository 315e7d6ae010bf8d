//! Starts the server that is measured, with nothing stored.

use std::{
    env,
    fs::{self, File},
    net::{SocketAddr, TcpListener},
    process::Stdio,
    time::Duration,
};

use anyhow::{Context, ensure};
use parlor_faults::{Database, Link, OPERATOR_TOKEN, program};
use tempfile::TempDir;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    process::{Child, Command},
};

use crate::{
    distance::Distant,
    figures::{CPU_PER_RACE, Figures},
    usage::cpu_us,
};

const DATABASE: &str = "bench";
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// For the start to be over before anything is measured.
const SETTLING: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub enum BackEnd {
    Sqlite,
    Postgres,
    /// With the round trip.
    DistantPostgres(Duration),
}

/// As `bench/run` has started them.
pub struct Services {
    postgres_address: SocketAddr,
    redis_url: String,
    postgres: u32,
    redis: u32,
}

fn postgres_url(address: SocketAddr, database: &str) -> String {
    format!("postgres://parlor@{address}/{database}")
}

impl Services {
    pub fn from_environment() -> anyhow::Result<Self> {
        let read =
            |name| env::var(name).with_context(|| format!("{name} is not set: use bench/run"));
        let url = read("PARLOR_TEST_POSTGRES_URL")?;
        let address = url.split(['@', '/']).nth(3).context("the URL has no address")?;
        Ok(Self {
            postgres_address: address.parse()?,
            redis_url: read("PARLOR_TEST_REDIS_URL")?,
            postgres: read("POSTGRES_PID")?.parse()?,
            redis: read("REDIS_PID")?.parse()?,
        })
    }

    /// Also clears up after the last run, which would otherwise be vacuumed during this one.
    pub async fn empty_database(&self) -> anyhow::Result<()> {
        let url = postgres_url(self.postgres_address, "postgres");
        let mut link = Database::Postgres(url).connect().await?;
        link.execute(&format!("DROP DATABASE IF EXISTS {DATABASE} WITH (FORCE)")).await?;
        link.execute(&format!("CREATE DATABASE {DATABASE}")).await?;
        Ok(())
    }

    pub async fn database(&self) -> anyhow::Result<Link> {
        Ok(Database::Postgres(postgres_url(self.postgres_address, DATABASE)).connect().await?)
    }
}

/// Microseconds of the server, Postgres and Redis.
#[derive(Clone, Copy)]
pub struct Cpu([f64; 3]);

impl Cpu {
    pub fn since(self, earlier: Self) -> Self {
        Self([0, 1, 2].map(|process| self.0[process] - earlier.0[process]))
    }

    pub fn total_us(self) -> f64 {
        self.0.iter().sum()
    }

    pub fn add_per_race(self, races: u64, figures: &mut Figures) {
        let per_race = |us: f64| us / 1000.0 / races as f64;
        figures.add(CPU_PER_RACE, per_race(self.total_us()));
        for (name, us) in ["of it the server", "Postgres", "Redis"].into_iter().zip(self.0) {
            figures.add(name, per_race(us));
        }
    }
}

/// Killed when dropped.
pub struct Server {
    pub address: SocketAddr,
    pub process: u32,
    _child: Child,
    _folder: TempDir,
    _distant: Option<Distant>,
}

impl Server {
    pub async fn parlor(
        services: &Services,
        back_end: BackEnd,
        flags: &[&str],
    ) -> anyhow::Result<Self> {
        let mut command = Command::new(program("parlor")?);
        command.args(flags);
        command.env("PARLOR_OPERATOR_TOKEN", OPERATOR_TOKEN);
        let mut distant = None;
        if let BackEnd::DistantPostgres(round_trip) = back_end {
            distant = Some(Distant::start(services.postgres_address, round_trip).await?);
        }
        if !matches!(back_end, BackEnd::Sqlite) {
            let postgres = distant.as_ref().map_or(services.postgres_address, |it| it.address);
            command.env("PARLOR_DATABASE_URL", postgres_url(postgres, DATABASE));
            command.env("PARLOR_REDIS_URL", &services.redis_url);
        }
        Ok(Self { _distant: distant, ..Self::start(command).await? })
    }

    /// `deal` is the JSON that `bench/peers/pour.mjs` reads.
    pub async fn peer(services: &Services, script: &str, deal: &str) -> anyhow::Result<Self> {
        let mut command = Command::new(env::var("NODE").unwrap_or("node".into()));
        command.arg(script).env("NODE_ENV", "production").env("DEAL", deal);
        command.env("DATABASE_URL", postgres_url(services.postgres_address, DATABASE));
        command.env("REDIS_URL", &services.redis_url);
        Self::start(command).await
    }

    pub fn cpu(&self, services: &Services) -> anyhow::Result<Cpu> {
        let used = [cpu_us(self.process)?, cpu_us(services.postgres)?, cpu_us(services.redis)?];
        Ok(Cpu(used.map(|us| us as f64)))
    }

    async fn start(mut command: Command) -> anyhow::Result<Self> {
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        let folder = TempDir::new()?;
        command.env("PORT", address.port().to_string()).env("PARLOR_BIND", address.to_string());
        command.env("PARLOR_DATA_DIR", folder.path()).stdout(Stdio::null()).kill_on_drop(true);
        // The default log is part of what a server costs.
        let log = folder.path().join("log");
        let mut child = command.stderr(File::create(&log)?).spawn()?;
        // Any answer will do, TLS's refusal too. Parlor listens before it has migrated, but answers only after.
        while !answers(address).await {
            let is_running = child.try_wait()?.is_none();
            ensure!(is_running, "the server did not start: {}", fs::read_to_string(&log)?);
            tokio::time::sleep(POLL_INTERVAL).await;
        }
        tokio::time::sleep(SETTLING).await;
        let process = child.id().context("the server has ended")?;
        Ok(Self { address, process, _child: child, _folder: folder, _distant: None })
    }
}

async fn answers(address: SocketAddr) -> bool {
    let Ok(mut stream) = TcpStream::connect(address).await else { return false };
    let asked = stream.write_all(b"GET /healthz HTTP/1.1\r\nhost: bench\r\n\r\n").await;
    asked.is_ok() && stream.read_u8().await.is_ok()
}

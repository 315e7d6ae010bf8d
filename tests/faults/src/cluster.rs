//! Nodes behind a round-robin proxy. Each reaches Postgres and Redis through proxies of its own.

use std::{fs::File, net::SocketAddr, path::Path};

use anyhow::Context;
use futures_util::future::try_join_all;
use parlor_shared::protocol::api::{BotRequest, Guest};
use reqwest::{Method, RequestBuilder};
use tempfile::TempDir;
use tokio::{process::Command, sync::Mutex};

use crate::{
    Database, Postgres, Process, Proxy, Redis, TIMEOUT, persist, program, resident_kib,
    with_clock_off_by,
};

pub const OPERATOR_TOKEN: &str = "operator-token-for-tests";

pub struct Cluster {
    /// Where players connect.
    pub front: Proxy,
    pub nodes: Vec<Node>,
    /// `None` is SQLite, with one node.
    services: Option<Services>,
    http: reqwest::Client,
    folder: TempDir,
}

pub struct Node {
    pub to_postgres: Proxy,
    pub to_redis: Proxy,
    process: Mutex<Option<Process>>,
}

struct Services {
    postgres: Mutex<Postgres>,
    /// The primary before the last failover.
    standby: Mutex<Option<Postgres>>,
    /// For us, and spared by every fault but a stop.
    to_postgres: Proxy,
    redis: Mutex<Option<Redis>>,
}

impl Cluster {
    pub async fn on_sqlite() -> anyhow::Result<Self> {
        Self::start(1, None).await
    }

    /// The nodes start together, on an empty database.
    pub async fn on_postgres(nodes: usize) -> anyhow::Result<Self> {
        let services = Services {
            postgres: Mutex::new(Postgres::create().await?),
            standby: Mutex::default(),
            to_postgres: Proxy::start(1)?,
            redis: Mutex::default(),
        };
        Self::start(nodes, Some(services)).await
    }

    async fn start(count: usize, services: Option<Services>) -> anyhow::Result<Self> {
        let node = |_| {
            let to_postgres = Proxy::start(1)?;
            let to_redis = Proxy::start(1)?;
            anyhow::Ok(Node { to_postgres, to_redis, process: Mutex::default() })
        };
        let cluster = Self {
            front: Proxy::start(count)?,
            nodes: (0..count).map(node).collect::<Result<_, _>>()?,
            services,
            http: crate::http_client().pool_max_idle_per_host(0).timeout(TIMEOUT).build()?,
            folder: TempDir::new()?,
        };
        if cluster.has_services() {
            tokio::try_join!(cluster.start_postgres(), cluster.start_redis())?;
        }
        let started = try_join_all((0..count).map(|node| cluster.try_to_start(node, 0))).await;
        started.with_context(|| cluster.log())?;
        Ok(cluster)
    }

    pub fn has_services(&self) -> bool {
        self.services.is_some()
    }

    pub fn database(&self) -> Database {
        match &self.services {
            Some(services) => Database::Postgres(Postgres::url(services.to_postgres.address)),
            None => Database::Sqlite(self.folder.path().join("parlor.db")),
        }
    }

    /// What all nodes have logged.
    pub fn log(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("log")).unwrap_or_default()
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("http://{}/api/v1{path}", self.front.address))
    }

    pub async fn new_bot(&self) -> anyhow::Result<Guest> {
        let order = self.request(Method::POST, "/bots").bearer_auth(OPERATOR_TOKEN);
        let response = order.json(&BotRequest { count: 1 }).send().await?.error_for_status()?;
        response.json::<Vec<Guest>>().await?.pop().context("no bot was made")
    }

    pub async fn address_of(&self, node: usize) -> anyhow::Result<SocketAddr> {
        self.with_process(node, async |process| Ok(process.address)).await
    }

    pub async fn holds_no_run(&self, node: usize) -> anyhow::Result<bool> {
        let metrics = self.http.get(format!("http://{}/metrics", self.address_of(node).await?));
        let metrics = metrics.bearer_auth(OPERATOR_TOKEN).send().await?.text().await?;
        Ok(metrics.lines().any(|line| line == "parlor_open_runs 0"))
    }

    pub async fn resident_kib(&self, node: usize) -> anyhow::Result<u64> {
        self.with_process(node, async |process| resident_kib(process.id()?)).await
    }

    pub async fn signal(&self, node: usize, name: &str) -> anyhow::Result<()> {
        self.with_process(node, async |process| process.signal(name).await).await
    }

    /// Returns whether the node ended with success.
    pub async fn end(&self, node: usize, signal: &str) -> anyhow::Result<bool> {
        self.signal(node, signal).await?;
        let status = self.with_process(node, async |process| process.ended().await).await?;
        self.front.aim(node, None);
        Ok(status.success())
    }

    /// As a supervisor would, since a node does not start while Postgres or Redis is away.
    pub async fn revive(&self, node: usize, clock_off_by_seconds: i32) -> anyhow::Result<()> {
        persist(|| self.try_to_start(node, clock_off_by_seconds)).await
    }

    pub async fn stop_postgres(&self, crashes: bool) -> anyhow::Result<()> {
        let postgres = self.services()?.postgres.lock().await;
        if crashes {
            postgres.crash().await?
        } else {
            postgres.stop().await?
        }
        self.aim_at_postgres(None)
    }

    pub async fn start_postgres(&self) -> anyhow::Result<()> {
        self.aim_at_postgres(Some(self.services()?.postgres.lock().await.start().await?))
    }

    /// Returns the new primary. The nodes reach the old one, which is now read-only, until they are
    /// aimed at the new, as they would until its name had moved.
    pub async fn fail_over(&self) -> anyhow::Result<SocketAddr> {
        self.stop_postgres(false).await?;
        let services = self.services()?;
        let mut postgres = services.postgres.lock().await;
        let successor = postgres.make_successor().await?;
        let (old, new) = tokio::try_join!(postgres.start(), successor.start())?;
        *services.standby.lock().await = Some(std::mem::replace(&mut *postgres, successor));
        self.aim_at_postgres(Some(old))?;
        Ok(new)
    }

    pub async fn kill_redis(&self) -> anyhow::Result<()> {
        self.nodes.iter().for_each(|node| node.to_redis.aim(0, None));
        self.services()?.redis.lock().await.take();
        Ok(())
    }

    /// With what it held at the last `SAVE`, if there was one.
    pub async fn start_redis(&self) -> anyhow::Result<()> {
        let redis = Redis::start(self.folder.path()).await?;
        self.nodes.iter().for_each(|node| node.to_redis.aim(0, Some(redis.address)));
        *self.services()?.redis.lock().await = Some(redis);
        Ok(())
    }

    pub async fn tell_redis(&self, command: &str) -> anyhow::Result<()> {
        let redis = self.services()?.redis.lock().await;
        redis.as_ref().context("Redis is down")?.command(command).await
    }

    fn services(&self) -> anyhow::Result<&Services> {
        self.services.as_ref().context("this cluster is on SQLite")
    }

    pub fn aim_at_postgres(&self, address: Option<SocketAddr>) -> anyhow::Result<()> {
        self.nodes.iter().for_each(|node| node.to_postgres.aim(0, address));
        self.services()?.to_postgres.aim(0, address);
        Ok(())
    }

    async fn with_process<T>(
        &self,
        node: usize,
        work: impl AsyncFnOnce(&mut Process) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        work(self.nodes[node].process.lock().await.as_mut().context("the node is down")?).await
    }

    async fn try_to_start(&self, number: usize, clock_off_by_seconds: i32) -> anyhow::Result<()> {
        let node = &self.nodes[number];
        let mut command = node.command(self.folder.path(), self.has_services())?;
        if clock_off_by_seconds != 0 {
            with_clock_off_by(clock_off_by_seconds, &mut command).await?;
        }
        let process = Process::serve(&mut command).await?;
        self.front.aim(number, Some(process.address));
        *node.process.lock().await = Some(process);
        Ok(())
    }
}

impl Node {
    fn command(&self, folder: &Path, has_services: bool) -> anyhow::Result<Command> {
        let mut command = Command::new(program("parlor")?);
        command.env_clear().env("PARLOR_OPERATOR_TOKEN", OPERATOR_TOKEN);
        command.env("PARLOR_DATA_DIR", folder);
        command.stderr(File::options().create(true).append(true).open(folder.join("log"))?);
        if has_services {
            command.env("PARLOR_DATABASE_URL", Postgres::url(self.to_postgres.address));
            command.env("PARLOR_REDIS_URL", format!("redis://{}", self.to_redis.address));
        }
        Ok(command)
    }
}

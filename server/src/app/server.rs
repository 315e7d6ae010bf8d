//! Starting and stopping a node.

use std::{net::SocketAddr, path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, anyhow};
use parlor_shared::{game::Catalog, games::CATALOG};
use tokio_util::sync::CancellationToken;

use super::cluster;
use crate::{
    features::{App, history},
    platform::{
        clock::Clock,
        db::{Sharing, Store, data_dir},
        limits::{Limiter, Limits, TrustedProxies},
        metrics::Metrics,
        node::Node,
        pubsub::Live,
        seeds::Chance,
        service_url::ServiceUrl,
        solver_pool::Workers,
        tasks::Tasks,
        tokens::{self, OperatorToken},
    },
    transport::http::{self, Assets},
};

const TIME_TO_MOVE_PLAYERS: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Config {
    pub bind: SocketAddr,
    pub data_dir: PathBuf,
    /// Postgres; without it, SQLite in the data folder.
    pub database_url: Option<ServiceUrl>,
    /// Redis; without it, the live layer is in this process.
    pub redis_url: Option<ServiceUrl>,
    /// Without it, one is made and kept in the data folder.
    pub operator_token: Option<String>,
    /// The browser client: each file with its path.
    pub web_files: &'static [(&'static str, &'static [u8])],
    /// Serves the client from this folder in place of `web_files`.
    pub web_dir: Option<PathBuf>,
    /// How long finished runs are kept, other than dailies and bests; for ever without it.
    pub keep_runs: Option<Duration>,
    pub limits: Limits,
    pub trusted_proxies: TrustedProxies,
    /// Of link previews, and of a first visit whose browser does not suggest Khmer: `en` or `km`.
    pub language: String,
    pub catalog: Catalog,
    pub clock: Clock,
    pub chance: Chance,
}

impl Config {
    /// The default back end, all games, the real time and deals that nobody can guess.
    pub fn new(bind: SocketAddr, data_dir: PathBuf) -> Self {
        Self {
            bind,
            data_dir,
            database_url: None,
            redis_url: None,
            operator_token: None,
            web_files: &[],
            web_dir: None,
            keep_runs: None,
            limits: Limits::default(),
            trusted_proxies: TrustedProxies::default(),
            language: "en".into(),
            catalog: CATALOG,
            clock: Clock::real(),
            chance: Chance::real(),
        }
    }
}

pub struct Server {
    address: SocketAddr,
    app: Arc<App>,
    stop_listening: CancellationToken,
    time_to_move_players: Duration,
    tasks: Tasks,
}

impl Server {
    /// Migrates, connects and listens. An error names what is at fault, and never a password.
    pub async fn start(config: Config) -> anyhow::Result<Self> {
        let Config {
            bind,
            data_dir,
            database_url,
            redis_url,
            operator_token,
            web_files,
            web_dir,
            keep_runs,
            limits,
            trusted_proxies,
            language,
            catalog,
            clock,
            chance,
        } = config;
        let listener = http::listen(bind).with_context(|| format!("cannot listen on {bind}"))?;
        if database_url.is_none() || operator_token.is_none() {
            let context = || format!("cannot make the data folder {}", data_dir.display());
            data_dir::make(&data_dir).with_context(context)?;
        }
        let operator_token = OperatorToken::load(operator_token.as_deref(), &data_dir)?;
        let store = Store::open(database_url.as_ref(), &data_dir).await?;
        clock.align(store.time().await?);
        let installation = store.installation(clock.today(), chance.seed()).await?;
        if let Some(url) = &database_url {
            let noted = data_dir::note_move_of_installation(&data_dir, &installation.id, url).await;
            noted.unwrap_or_else(|error| tracing::warn!(%error, "cannot check the data folder"));
        }
        let tasks = Tasks::default();
        let namespace = store.namespace().await?;
        let live = Arc::new(Live::open(redis_url.as_ref(), &namespace, &tasks).await?);
        let node = Arc::new(Node {
            id: tokens::random::<8>(),
            installation,
            catalog,
            clock,
            chance,
            store,
            live,
            workers: Workers::new(),
            metrics: Metrics::new(),
            limiter: Limiter::new(limits, trusted_proxies),
        });
        let sharing = if redis_url.is_some() { Sharing::ThroughRedis } else { Sharing::Alone };
        cluster::join(&node, sharing, &tasks).await?;
        // The database may be a copy, or may have been served without this Redis meanwhile.
        node.store.begin_generation().await?;
        let assets = Assets::new(web_files, web_dir, language);
        let app = App::start(node, operator_token, assets, &tasks).await;
        if let Some(age) = keep_runs {
            tasks.spawn(history::retire_runs_forever(app.node.clone(), age));
        }

        let (address, stop_listening) = (listener.local_addr()?, CancellationToken::new());
        tasks.spawn(http::serve(app.clone(), listener, stop_listening.clone()));
        tracing::info!(%address, node = app.node.id, "listening");
        // Without Redis there is no other node to go to, and the sooner this one is back the better.
        let time_to_move_players = redis_url.map_or(Duration::ZERO, |_| TIME_TO_MOVE_PLAYERS);
        Ok(Self { address, app, stop_listening, time_to_move_players, tasks })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Whether this start has made the database.
    pub fn is_new(&self) -> bool {
        self.app.node.installation.is_new
    }

    /// Waits until a background task dies. The node cannot be relied on after that, so stop it.
    pub async fn failure(&mut self) -> anyhow::Error {
        let cause = tokio::select! {
            cause = self.tasks.first_failure() => cause,
            () = self.app.node.store.writer_stopped() => anyhow!("SQLite's writer has died"),
        };
        self.time_to_move_players = Duration::ZERO;
        cause
    }

    /// Turns `/readyz` off, tells every client to reconnect, and saves every move.
    pub async fn stop(self) -> anyhow::Result<()> {
        // First, because every proxy tries another node when a connection is refused.
        self.stop_listening.cancel();
        self.app.sockets.close_all(self.time_to_move_players).await;
        let saved = self.app.play.stop().await;
        self.tasks.stop().await;
        let closed = self.app.node.store.close().await;
        saved.and(closed)
    }
}

//! Starting and stopping a node.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::{Context, anyhow};
use futures_util::future::BoxFuture;
use parlor_shared::protocol::Site;
use tokio_util::sync::CancellationToken;

use super::{
    cluster,
    config::Config,
    health::HealthCheck,
    overview::{Census, Overviews},
    router,
};
use crate::{
    features::{
        Features,
        erasure::store::PERSONAL_TABLES,
        history,
        leaderboards::LiveRankings,
        site::{SiteOptions, TimeZone},
    },
    platform::{
        db::{Database, Sharing, data_dir},
        error::Result,
        limits::Limiter,
        metrics::Metrics,
        node::Node,
        pubsub::PubSub,
        redis::{self, RedisConnection, check_publishing, check_subscribing},
        service_url::ServiceUrl,
        solver_pool::SolverPool,
        tasks::Tasks,
        tokens::{self, OperatorToken},
    },
    transport::{
        http::{self, Assets, Endpoint},
        socket::SocketRegistry,
        tls::Tls,
    },
};

const TIME_TO_MOVE_PLAYERS: Duration = Duration::from_secs(10);

pub struct Server {
    address: SocketAddr,
    features: Arc<Features>,
    sockets: Arc<SocketRegistry>,
    stop_listening: CancellationToken,
    time_to_move_players: Duration,
    tasks: Tasks,
}

impl Server {
    /// Migrates, connects and listens. An error names what is at fault, and never a password.
    // Boxed, so that it is compiled here and not again in each caller's crate.
    pub fn start(config: Config) -> BoxFuture<'static, anyhow::Result<Self>> {
        Box::pin(async move {
            let listener = http::listen(config.bind, "--bind")?;
            let address = listener.local_addr()?;
            let http_bind = config.tls.as_ref().and_then(|tls| tls.http_bind);
            let http_listener = http_bind.map(|it| http::listen(it, "--http-bind")).transpose()?;
            let tls = match config.tls.clone() {
                Some(options) => Some(Tls::new(options.source).await?),
                None => None,
            };
            let tasks = Tasks::default();
            let node = Arc::new(open_node(&config, &tasks).await?);
            let sharing = if node.redis.is_some() { Sharing::ThroughRedis } else { Sharing::Alone };
            cluster::join(&node, sharing, &tasks).await?;
            tasks.spawn(node.timers.clone().fire_forever(node.clock.clone()));
            tasks.spawn(node.clone().align_clock_forever());

            let public_url = config.site.public_url.or_else(|| tls.as_ref()?.url(address.port()));
            let site = SiteOptions { public_url: public_url.clone(), ..config.site };
            let features = Arc::new(Features::start(node.clone(), site, &tasks).await?);
            if let Some(age) = config.keep_runs {
                tasks.spawn(history::retire_runs_forever(node.clone(), age));
            }
            let sockets = Arc::new(SocketRegistry::new(node.metrics.sockets.clone()));
            tasks.spawn(sockets.clone().find_silent_forever());
            tasks.spawn(sockets.clone().detect_freezes_forever(node.clone()));

            let health = Arc::new(HealthCheck::new(features.clone(), sockets.clone()));
            let certificate = tls.as_ref().map(|tls| tls.certificate.clone());
            let census = Census { node: node.clone(), health: health.clone(), certificate };
            let overviews =
                Arc::new(Overviews::new(census.start(&tasks).await, features.site.clone()));
            let assets =
                Assets::new(config.web_files, config.web_dir, config.language, tls.is_some());
            let stop_listening = CancellationToken::new();
            let endpoint = Endpoint {
                node: node.clone(),
                router: router::router(&features, &sockets, &health, &overviews, assets),
                tls: tls.as_ref().map(|tls| tls.acceptor.clone()),
                stop: stop_listening.clone(),
            };
            if let Some(tls) = tls {
                if let Some(listener) = http_listener {
                    let router = tls.redirect(public_url, address.port());
                    tasks.spawn(Endpoint { router, tls: None, ..endpoint.clone() }.serve(listener));
                }
                tls.keep_fresh(&config.data_dir, &tasks)?;
            }
            tasks.spawn(endpoint.serve(listener));
            tracing::info!(%address, node = node.id, "listening");
            // Without Redis there is no other node to go to, and the sooner this one is back the better.
            let time_to_move_players =
                if node.redis.is_some() { TIME_TO_MOVE_PLAYERS } else { Duration::ZERO };
            Ok(Self { address, features, sockets, stop_listening, time_to_move_players, tasks })
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Whether this start has made the database.
    pub fn is_new(&self) -> bool {
        self.features.node.installation.is_new
    }

    pub fn site(&self) -> Arc<Site> {
        self.features.node.site()
    }

    /// The one that was set last, which may begin at a later midnight.
    pub fn time_zone(&self) -> TimeZone {
        self.features.site.time_zone()
    }

    /// A new link that makes its opener the owner, for as long as the site has none.
    pub async fn first_owner_link(&self) -> anyhow::Result<Option<String>> {
        Ok(self.features.staff.first_owner_link().await?.map(|made| made.link))
    }

    /// Waits until a background task dies. The node cannot be relied on after that, so stop it.
    pub async fn failure(&mut self) -> anyhow::Error {
        let cause = tokio::select! {
            cause = self.tasks.first_failure() => cause,
            () = self.features.node.db.writer_stopped() => anyhow!("SQLite's writer has died"),
        };
        self.time_to_move_players = Duration::ZERO;
        cause
    }

    /// Turns `/readyz` off, tells every client to reconnect, and saves every move.
    pub fn stop(self) -> BoxFuture<'static, anyhow::Result<()>> {
        Box::pin(async move {
            // First, because every proxy tries another node when a connection is refused.
            self.stop_listening.cancel();
            self.sockets.close_all(self.time_to_move_players).await;
            let saved = self.features.play.stop().await;
            self.tasks.stop().await;
            let closed = self.features.node.db.close().await;
            saved.and(closed)
        })
    }
}

async fn open_node(config: &Config, tasks: &Tasks) -> anyhow::Result<Node> {
    let Config { data_dir, database_url, clock, seeds, .. } = config;
    if database_url.is_none() || config.operator_token.is_none() {
        let context = || format!("cannot make the data folder {}", data_dir.display());
        data_dir::make(data_dir).with_context(context)?;
    }
    let operator_token = OperatorToken::load(config.operator_token.as_deref(), data_dir)?;
    let db = Database::open(database_url.as_ref(), data_dir, PERSONAL_TABLES).await?;
    clock.align(db.time().await?);
    let today = config.site.time_zone.as_ref().unwrap_or(&TimeZone::UTC).date_at(clock.now());
    let installation = db.installation(today, seeds.seed()).await?;
    if let Some(url) = database_url {
        let noted = data_dir::note_move_of_installation(data_dir, &installation.id, url).await;
        noted.unwrap_or_else(|error| tracing::warn!(%error, "cannot check the data folder"));
    }
    let redis = match &config.redis_url {
        None => None,
        Some(url) => {
            let redis = open_redis(url, &db.namespace().await?).await.map_err(redis::explain);
            Some(redis.with_context(|| format!("cannot use Redis at {url}"))?)
        }
    };
    let metrics = Metrics::new(db.waits.clone());
    Ok(Node {
        id: tokens::random::<8>(),
        installation,
        catalog: config.catalog,
        clock: clock.clone(),
        seeds: seeds.clone(),
        db,
        data_dir: data_dir.clone(),
        database_url: database_url.clone(),
        pubsub: Arc::new(PubSub::start(redis.as_ref(), tasks)),
        redis,
        solvers: SolverPool::new(),
        metrics,
        limiter: Limiter::new(config.limits.clone(), config.trusted_proxies.clone()),
        timers: Arc::default(),
        operator_token,
        language: config.language.clone(),
        site: Default::default(),
    })
}

/// Tries every command that the node will need.
async fn open_redis(url: &ServiceUrl, namespace: &str) -> Result<Arc<RedisConnection>> {
    let redis = Arc::new(RedisConnection::new(url, format!("parlor:{namespace}:"))?);
    LiveRankings::new(Some(&redis)).check().await?;
    check_publishing(&redis).await?;
    check_subscribing(&redis).await?;
    Ok(redis)
}

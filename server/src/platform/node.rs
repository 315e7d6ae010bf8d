//! What every feature of one server process builds on.

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use hmac::{Hmac, KeyInit, Mac};
use parking_lot::RwLock;
use parlor_shared::{
    day::Day,
    game::{AnyGame, Catalog},
    protocol::{ErrorCode, Site},
};
use sha2::Sha256;

use crate::platform::{
    clock::Clock,
    db::{Database, Installation},
    error::{Error, Result},
    limits::Limiter,
    metrics::Metrics,
    pubsub::PubSub,
    redis::RedisConnection,
    seeds::SeedSource,
    service_url::ServiceUrl,
    solver_pool::SolverPool,
    timers::Timers,
    tokens::OperatorToken,
};

const CLOCK_ALIGNMENT_INTERVAL: Duration = Duration::from_secs(30);
/// The time in a slower answer may be off by half of its delay.
const SLOWEST_USEFUL_ANSWER: Duration = Duration::from_millis(200);

pub struct Node {
    /// New at each start.
    pub id: String,
    pub installation: Installation,
    pub catalog: Catalog,
    pub clock: Clock,
    pub seeds: SeedSource,
    pub db: Database,
    pub data_dir: PathBuf,
    /// `None` for SQLite.
    pub database_url: Option<ServiceUrl>,
    pub redis: Option<Arc<RedisConnection>>,
    pub pubsub: Arc<PubSub>,
    pub solvers: SolverPool,
    pub metrics: Metrics,
    pub limiter: Limiter,
    pub timers: Arc<Timers>,
    pub operator_token: OperatorToken,
    /// The operator's: of link previews, and of a first visit whose browser does not suggest Khmer.
    pub language: String,
    /// As it was last read from the database.
    pub site: RwLock<Arc<Site>>,
}

impl Node {
    pub fn site(&self) -> Arc<Site> {
        self.site.read().clone()
    }

    /// Browsers do not send a fragment, so the code reaches no proxy's log and no chat's preview.
    pub fn link_with_code(&self, path: &str, code: &str) -> String {
        format!("{}{path}#{code}", self.site().public_url.as_deref().unwrap_or(""))
    }

    /// The same on every node, and beyond the guess of anyone without the installation's secret.
    pub fn sign(&self, label: &str) -> Result<[u8; 32]> {
        let keyed = Hmac::<Sha256>::new_from_slice(self.installation.secret.as_bytes());
        let keyed = keyed.map_err(|cause| Error::unreadable("secret", cause))?;
        Ok(keyed.chain_update(label).finalize().into_bytes().into())
    }

    pub fn today(&self) -> Day {
        self.site().calendar.day_at(self.clock.now())
    }

    pub fn game(&self, name: &str) -> Result<&'static dyn AnyGame> {
        self.catalog.find(name).ok_or_else(|| Error::not_found("game"))
    }

    pub fn game_names(&self) -> Vec<String> {
        self.catalog.games().map(|game| game.name().to_owned()).collect()
    }

    /// As [`game`](Self::game), for a client that predicts with `rules_version`.
    pub fn game_with_rules(
        &self,
        name: &str,
        rules_version: Option<u32>,
    ) -> Result<&'static dyn AnyGame> {
        let game = self.game(name)?;
        if rules_version.is_some_and(|version| version != game.rules_version()) {
            let message =
                format!("this server plays version {} of the rules", game.rules_version());
            return Err(Error::denied(ErrorCode::RulesChanged, message));
        }
        Ok(game)
    }

    pub async fn align_clock_forever(self: Arc<Self>) {
        loop {
            tokio::time::sleep(CLOCK_ALIGNMENT_INTERVAL).await;
            let asked = Instant::now();
            if let Ok(time) = self.db.time().await
                && asked.elapsed() <= SLOWEST_USEFUL_ANSWER
            {
                self.clock.align(time);
            }
        }
    }
}

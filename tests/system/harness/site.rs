//! An installation: its database, its clock and its first node.

use std::{net::SocketAddr, time::Duration};

use parlor_server::{Clock, Config, Health, Limits, Rate, SeedSource, ServiceUrl};
use parlor_shared::{
    day::{Day, Timestamp},
    game::Catalog,
    games::CATALOG,
    protocol::api::Guest,
};
use reqwest::Method;
use reqwest_middleware::{ClientWithMiddleware, RequestBuilder};
use tempfile::TempDir;

use super::{Api, BackEnd, Database, Node, Player, contract, redis_url};

/// Every site starts at noon of this day.
pub const DAY: &str = "2030-03-01";
pub const OPERATOR_TOKEN: &str = "operator-token-for-tests";
const HALF_A_DAY_MS: i64 = 12 * 60 * 60 * 1000;
/// Tests play far faster than people do.
const TIRELESS: Rate = Rate::per_second(1_000_000).with_burst(1_000_000);

/// Every site deals alike, so that no test passes or fails by luck. `DEALS=2` tries other deals.
fn seeds() -> SeedSource {
    let number = std::env::var("DEALS").map_or(Ok(1), |number| number.parse());
    SeedSource::numbered(number.expect("DEALS is a whole number"))
}

pub struct Site {
    pub clock: Clock,
    pub database: Database,
    /// A change takes effect at the next start.
    pub config: Config,
    node: Option<Node>,
    http: ClientWithMiddleware,
    _data_dir: TempDir,
}

impl Site {
    pub async fn start(back_end: BackEnd) -> Self {
        Self::with_games(back_end, CATALOG).await
    }

    pub async fn with_games(back_end: BackEnd, catalog: Catalog) -> Self {
        Self::configured(back_end, |config| config.catalog = catalog).await
    }

    pub async fn configured(back_end: BackEnd, adjust: impl FnOnce(&mut Config)) -> Self {
        let data_dir = TempDir::new().unwrap();
        let database = Database::create(back_end, data_dir.path()).await;
        let clock = Clock::starting_at(DAY.parse::<Day>().unwrap().starts_at() + HALF_A_DAY_MS);
        let mut config = Config {
            database_url: database.url().map(|url| ServiceUrl::postgres(url).unwrap()),
            redis_url: database.url().map(|_| ServiceUrl::redis(&redis_url()).unwrap()),
            operator_token: Some(OPERATOR_TOKEN.into()),
            clock: clock.clone(),
            seeds: seeds(),
            limits: Limits {
                frames_per_socket: TIRELESS,
                requests_per_player: TIRELESS,
                min_move_ms: 0,
                ..Limits::default()
            },
            ..Config::new(([127, 0, 0, 1], 0).into(), data_dir.path().into())
        };
        adjust(&mut config);
        let node = Node::start(config.clone()).await;
        config.bind = node.address;
        let http = contract::checked(parlor_faults::http_client().pool_max_idle_per_host(0));
        Self { clock, database, config, node: Some(node), http, _data_dir: data_dir }
    }

    pub fn address(&self) -> SocketAddr {
        self.config.bind
    }

    /// One more node on the same Postgres and Redis.
    pub async fn another_node(&self) -> Node {
        Node::start(Config { bind: ([127, 0, 0, 1], 0).into(), ..self.config.clone() }).await
    }

    pub async fn restart(&mut self) {
        self.node.take().unwrap().stop().await;
        self.revive().await;
    }

    /// The node that stops may have begun a round after the clock was moved, which would put off the next.
    pub async fn restart_with_jobs_due(&mut self) {
        self.node.take().unwrap().stop().await;
        self.database.execute("DELETE FROM due_jobs").await;
        self.revive().await;
    }

    pub async fn kill(&mut self) {
        self.node.take().unwrap().kill().await;
    }

    pub async fn revive(&mut self) {
        self.node = Some(Node::start(self.config.clone()).await);
    }

    /// In UTC, as on a site with no time zone.
    pub fn today(&self) -> Day {
        Day::containing(self.clock.now())
    }

    pub fn advance_to(&self, time: Timestamp) {
        self.clock.advance(Duration::from_millis((time - self.clock.now()).max(0).unsigned_abs()));
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("http://{}{path}", self.address()))
    }

    pub async fn new_guest(&self) -> Guest {
        self.request(Method::POST, "/api/v1/guests").send().await.unwrap().json().await.unwrap()
    }

    /// A new guest with an open socket.
    pub async fn guest(&self) -> Player {
        self.socket_for(self.new_guest().await).await
    }

    /// Another tab of the same player.
    pub async fn socket_for(&self, guest: Guest) -> Player {
        Player::connect(self.address(), guest, self.config.catalog).await
    }

    pub async fn get<T: serde::de::DeserializeOwned>(&self, player: &Player, path: &str) -> T {
        self.api(&player.guest.token).get(path).await
    }

    pub fn api(&self, token: &str) -> Api {
        Api { address: self.address(), token: token.to_owned() }
    }

    pub fn operator(&self) -> Api {
        self.api(OPERATOR_TOKEN)
    }

    /// A new guest with this role, and an open socket.
    pub async fn staff(&self, role: &str) -> Player {
        let guest = self.new_guest().await;
        let route = format!("PUT /admin/players/{}/role", guest.me.id);
        self.operator().text(&route, serde_json::json!({ "role": role })).await;
        self.socket_for(guest).await
    }

    /// The page at this address, as a stranger gets it.
    pub async fn page(&self, path: &str) -> String {
        self.request(Method::GET, path).send().await.unwrap().text().await.unwrap()
    }

    /// One after another, since all at once would queue past the database's timeout on a slow disk.
    pub async fn crowd(&self, count: usize) -> Vec<Player> {
        let mut guests = Vec::new();
        while guests.len() < count {
            guests.push(self.guest().await);
        }
        guests
    }

    /// New guests with open sockets.
    pub async fn guests<const COUNT: usize>(&self) -> [Player; COUNT] {
        let guests = self.crowd(COUNT).await;
        guests.try_into().unwrap_or_else(|_| unreachable!("there are as many as that"))
    }

    pub async fn health(&self) -> Health {
        self.operator().get("/admin/status").await
    }

    pub async fn status_of(&self, path: &str) -> u16 {
        self.request(Method::GET, path).send().await.unwrap().status().as_u16()
    }

    pub async fn metric(&self, name: &str) -> u64 {
        let request = self.request(Method::GET, "/metrics").bearer_auth(OPERATOR_TOKEN);
        let text = request.send().await.unwrap().text().await.unwrap();
        let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        value.unwrap_or_else(|| panic!("no metric {name} in {text}")).parse().unwrap()
    }
}

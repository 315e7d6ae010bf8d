//! How the whole site is doing, for the owner's page.

mod census;
mod store;

use std::{collections::HashMap, sync::Arc, time::Duration};

use aide::axum::routing::get_with;
use axum::{Extension, Json};
use parlor_shared::{
    day::{DAY_MS, Day, Timestamp},
    protocol::api::{DayCount, Overview, Trouble, TroubleKind},
};
use tokio::{sync::Mutex, time::Instant};

pub use self::census::Census;
use self::census::trouble;
use crate::{
    features::{site::SiteSettings, staff::Owner},
    platform::{
        db::backup,
        error::Result,
        http::{Answer, Routes, about},
        node::Node,
    },
};

const DAYS: i32 = 30;
/// A past day's count changes only by a ban or the like, and a large site's takes long to make.
const PAST_COUNT_LIFETIME: Duration = Duration::from_mins(10);
const OLD_BACKUP_MS: i64 = 7 * DAY_MS;
/// Or less than two more copies of the database, if that is more.
const LOW_DISK_BYTES: u64 = 500 << 20;

pub struct Overviews {
    census: Arc<Census>,
    site: Arc<SiteSettings>,
    past_counts: Mutex<HashMap<Day, (Instant, u32)>>,
}

pub fn routes(overviews: &Arc<Overviews>) -> Routes {
    Routes::new()
        .api_route("/admin/overview", get_with(overview, about("How the whole site is doing")))
        .layer(Extension(overviews.clone()))
}

async fn overview(Extension(overviews): Extension<Arc<Overviews>>, _: Owner) -> Answer<Overview> {
    Box::pin(overviews.make()).await.map(Json)
}

impl Overviews {
    pub fn new(census: Arc<Census>, site: Arc<SiteSettings>) -> Self {
        Self { census, site, past_counts: Mutex::default() }
    }

    async fn make(&self) -> Result<Overview> {
        let node = &self.census.node;
        let (reports, silent) = self.census.take().await;
        let mut overview = Overview {
            version: env!("CARGO_PKG_VERSION").into(),
            nodes: reports.len() as u32,
            players_online: reports.iter().map(|report| report.players).sum(),
            races: store::races(&node.db, node.clock.now()).await?,
            database: node.db.name().into(),
            has_redis: node.redis.is_some(),
            database_bytes: store::database_bytes(&node.db).await?,
            free_bytes: free_bytes(node),
            last_backup_at: backup::last::made_at(&node.db, &node.data_dir).await?,
            time_zone: self.site.time_zone().to_string(),
            days: self.players_by_day().await?,
            troubles: Vec::new(),
        };
        let of_nodes = reports.into_iter().flat_map(|report| report.troubles);
        let silence = (silent > 0).then(|| trouble(TroubleKind::NodeSilent, ""));
        for found in of_nodes.chain(silence).chain(troubles_of_data(&overview, node.clock.now())) {
            if !overview.troubles.contains(&found) {
                overview.troubles.push(found);
            }
        }
        Ok(overview)
    }

    async fn players_by_day(&self) -> Result<Vec<DayCount>> {
        let node = &self.census.node;
        let today = node.today();
        let games = node.game_names();
        let mut past_counts = self.past_counts.lock().await;
        past_counts.retain(|_, (at, _)| at.elapsed() < PAST_COUNT_LIFETIME);
        let mut days = Vec::new();
        for day in (1 - DAYS..=0).map(|back| today.plus(back)) {
            let players = match past_counts.get(&day) {
                Some(&(_, players)) => players,
                None => store::players_on(&node.db, games.clone(), day).await?,
            };
            if day < today.plus(-1) {
                past_counts.entry(day).or_insert((Instant::now(), players));
            }
            days.push(DayCount { day, players });
        }
        Ok(days)
    }
}

/// Postgres's disk is not this machine's to see.
fn free_bytes(node: &Node) -> Option<u64> {
    node.database_url.is_none().then(|| fs4::available_space(&node.data_dir).ok())?
}

/// A site on which nobody has played has nothing to lose yet.
fn troubles_of_data(overview: &Overview, now: Timestamp) -> impl Iterator<Item = Trouble> + use<> {
    let needed = LOW_DISK_BYTES.max(2 * overview.database_bytes);
    let disk = overview.free_bytes.filter(|&free| free < needed).map(|_| TroubleKind::DiskLow);
    let backup = match overview.last_backup_at {
        _ if overview.days.iter().all(|day| day.players == 0) => None,
        None => Some(TroubleKind::NoBackup),
        Some(at) => (now - at > OLD_BACKUP_MS).then_some(TroubleKind::OldBackup),
    };
    disk.into_iter().chain(backup).map(|kind| trouble(kind, ""))
}

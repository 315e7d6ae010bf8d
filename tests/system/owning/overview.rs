//! How the site is doing, and the backup that its owner downloads.

use std::time::Duration;

use parlor_server::backup;
use parlor_shared::protocol::api::{Act, Overview, TroubleKind};
use reqwest::Method;
use serde_json::Value;
use tempfile::TempDir;

use super::acts;
use crate::{
    harness::{BackEnd, Player, Site},
    people::win_daily,
};

on_both_back_ends!(
    the_overview_counts_players_and_races_and_names_troubles,
    a_downloaded_backup_restores_and_any_backup_is_noted,
);

async fn overview(site: &Site) -> Overview {
    site.operator().get("/admin/overview").await
}

/// How full this machine's disk is, is not the test's to say.
async fn troubles(site: &Site) -> Vec<TroubleKind> {
    let kinds = overview(site).await.troubles.into_iter().map(|trouble| trouble.kind);
    kinds.filter(|&kind| kind != TroubleKind::DiskLow).collect()
}

async fn the_overview_counts_players_and_races_and_names_troubles(site: Site) {
    assert_eq!(troubles(&site).await, []);
    let [mut ann, mut bo] = site.guests().await;
    win_daily(&site, &mut ann, "stack", 30).await;
    site.clock.advance(Duration::from_hours(48));
    win_daily(&site, &mut ann, "stack", 30).await;
    win_daily(&site, &mut ann, "pour", 30).await;
    win_daily(&site, &mut bo, "pour", 30).await;
    bo.race(&site, "blocks").await;
    let now = overview(&site).await;
    assert_eq!((now.players_online, now.races, now.nodes, now.days.len()), (2, 1, 1, 30));
    assert_eq!(Vec::from_iter(now.days[26..].iter().map(|day| day.players)), [0, 1, 0, 2]);
    assert!(now.database_bytes > 0 && now.free_bytes.is_some() == (now.database == "SQLite"));

    let proxied = site.request(Method::GET, "/healthz").header("x-forwarded-for", "192.0.2.1");
    proxied.send().await.unwrap();
    assert_eq!(troubles(&site).await, [TroubleKind::UnnamedProxy, TroubleKind::NoBackup]);
}

async fn a_downloaded_backup_restores_and_any_backup_is_noted(site: Site) {
    let mut owner = site.staff("owner").await;
    win_daily(&site, &mut owner, "stack", 30).await;
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("downloaded.db");
    let download = owner.api.send("GET /admin/backup", Value::Null).await;
    std::fs::write(&file, download.bytes().await.unwrap()).unwrap();
    let restored = backup::restore(&file, None, &folder.path().join("new")).await.unwrap();
    assert_eq!((restored.players, restored.runs), (1, 1));
    assert_eq!(acts(&site).await, [Act::MakeOwner, Act::DownloadBackup]);
    assert_eq!(troubles(&site).await, []);
    site.clock.advance(Duration::from_hours(8 * 24));
    assert_eq!(troubles(&site).await, [TroubleKind::OldBackup]);

    let before = overview(&site).await.last_backup_at;
    let url = site.config.database_url.as_ref();
    backup::back_up(url, &site.config.data_dir, &folder.path().join("nightly.db")).await.unwrap();
    assert_ne!(overview(&site).await.last_backup_at, before);
}

#[tokio::test]
async fn the_overview_is_of_all_nodes() {
    let site = Site::start(BackEnd::PostgresAndRedis).await;
    let other = site.another_node().await;
    let _here = site.guest().await;
    let _there = Player::connect(other.address, site.new_guest().await, site.config.catalog).await;
    let now = overview(&site).await;
    assert_eq!((now.nodes, now.players_online, now.has_redis), (2, 2, true));
}

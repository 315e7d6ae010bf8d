//! However nodes share a Postgres or a Redis, a fresh leaderboard is its database's.

use std::{fs, process::Stdio};

use parlor_faults::{Process, Redis};
use parlor_server::ServiceUrl;
use parlor_shared::protocol::api::Leaderboard;
use tempfile::TempDir;
use tokio::process::Command;

use super::{guest_at, output_of, parlor_on};
use crate::{
    command::{parlor, refusal},
    harness::{BackEnd, Database, Player, Site, eventually, redis_url},
};

async fn winner(site: &Site) -> Player {
    let mut player = site.guest().await;
    player.start("stack", "slide-5").await;
    player.win().await;
    player
}

/// The total on the first page that says that it is fresh.
async fn ranked(site: &Site, viewer: &Player) -> u64 {
    let mut total = 0;
    eventually("a fresh leaderboard", async || {
        let page: Leaderboard = site.get(viewer, "/leaderboards/stack/slide-5").await;
        total = page.total;
        !page.stale
    })
    .await;
    total
}

async fn site_on(redis: &str) -> Site {
    let url = ServiceUrl::redis(redis).unwrap();
    Site::configured(BackEnd::Sqlite, |config| config.redis_url = Some(url)).await
}

#[tokio::test]
async fn a_node_that_could_not_hear_the_others_is_refused() {
    let mut site = Site::start(BackEnd::PostgresAndRedis).await;
    let folder = TempDir::new().unwrap();
    let other_redis = Redis::start(folder.path()).await.unwrap();
    let second = async |site: &Site, redis: Option<String>| {
        let mut command = parlor_on(&site.database, folder.path());
        refusal(command.envs(redis.map(|url| ("PARLOR_REDIS_URL", url)))).await
    };
    let (alone, apart) = tokio::join!(
        second(&site, None),
        second(&site, Some(format!("redis://{}", other_redis.address)))
    );
    assert!(alone.contains("this one has no Redis"), "{alone}");
    assert!(apart.contains("are not on this Redis"), "{apart}");

    site.config.redis_url = None;
    site.restart().await;
    let (alone, joining) = tokio::join!(second(&site, None), second(&site, Some(redis_url())));
    assert!(alone.contains("another Parlor node is using this database"), "{alone}");
    assert!(joining.contains("a Parlor node that has no Redis"), "{joining}");
}

#[tokio::test]
async fn a_node_whose_background_task_ends_saves_its_moves_and_exits() {
    let folder = TempDir::new().unwrap();
    let database = Database::create(BackEnd::PostgresAndRedis, folder.path()).await;
    let mut command = parlor_on(&database, folder.path());
    let mut server = Process::serve(command.stderr(Stdio::null())).await.unwrap();
    let mut player = guest_at(server.address).await;
    player.start("pour", "hard").await;
    database.reject("INSERT ON actions", "NEW.seq > 0").await;
    player.play(3).await;

    // The task that keeps the node alone on its database ends when another has taken its lock.
    let link = parlor_faults::Database::Postgres(database.url().unwrap().into());
    let mut usurper = link.connect().await.unwrap();
    let take_lock = "SELECT pg_terminate_backend(pid), pg_advisory_lock(classid::int, objid::int)
        FROM pg_locks JOIN pg_database ON pg_database.oid = database
        WHERE datname = current_database() AND locktype = 'advisory' AND objsubid = 2";
    usurper.execute(take_lock).await.unwrap();
    eventually("the end of its socket", async || {
        tokio::net::TcpStream::connect(server.address).await.is_err()
    })
    .await;
    database.stop_rejecting().await;
    assert_eq!(server.ended().await.unwrap().code(), Some(1));
    assert_eq!(database.count("actions").await, 3);
}

#[tokio::test]
async fn a_result_from_a_start_without_redis_is_there_once_redis_is_back() {
    let mut site = Site::start(BackEnd::PostgresAndRedis).await;
    let first = winner(&site).await;
    assert_eq!(ranked(&site, &first).await, 1);
    let redis = site.config.redis_url.take();
    site.restart().await;
    winner(&site).await;
    assert_eq!(ranked(&site, &first).await, 2);

    site.config.redis_url = redis;
    site.restart().await;
    assert_eq!(ranked(&site, &first).await, 2);
}

#[tokio::test]
async fn a_database_that_is_restored_from_a_dump_has_only_its_own_players() {
    let mut site = Site::start(BackEnd::PostgresAndRedis).await;
    let folder = TempDir::new().unwrap();
    let url = site.database.url().unwrap().to_owned();
    let dump = folder.path().join("dump");
    let first = winner(&site).await;
    output_of(Command::new("pg_dump").args(["--format=custom", &url, "--file"]).arg(&dump)).await;
    winner(&site).await;
    assert_eq!(ranked(&site, &first).await, 2);

    site.kill().await;
    output_of(Command::new("pg_restore").args(["--clean", "--dbname", &url]).arg(&dump)).await;
    site.revive().await;
    assert_eq!(ranked(&site, &first).await, 1);
}

#[tokio::test]
async fn an_erasure_on_a_copy_of_the_data_folder_leaves_the_originals_board() {
    let mut site = site_on(&redis_url()).await;
    let player = winner(&site).await;
    site.restart().await;
    assert_eq!(ranked(&site, &player).await, 1);
    let copy = Site::configured(BackEnd::Sqlite, |config| {
        config.redis_url = site.config.redis_url.clone();
        fs::copy(site.config.data_dir.join("parlor.db"), config.data_dir.join("parlor.db"))
            .unwrap();
    })
    .await;
    assert_eq!(ranked(&copy, &player).await, 1);

    copy.api(&player.guest.token).order("DELETE /me").await;
    assert_eq!(ranked(&copy, &copy.guest().await).await, 0);
    assert_eq!(ranked(&site, &player).await, 1);
}

#[tokio::test]
async fn a_redis_that_cannot_do_the_work_is_refused_with_the_cure() {
    // The usual one is 10,000 above Redis's own, which may be past the last port.
    let bus_port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let rules = "its user needs the rules";
    for (flags, cure) in [
        ("--user default on nopass ~* &* +@all -publish", rules),
        ("--user default on nopass ~* resetchannels +@all", rules),
        ("--user default on nopass ~* &* +@all -subscribe", rules),
        ("--user default on nopass ~* &* +@all -zadd", rules),
        (&format!("--cluster-enabled yes --cluster-port {bus_port}"), "cluster mode"),
    ] {
        let folder = TempDir::new().unwrap();
        let flags: Vec<_> = flags.split(' ').collect();
        let redis = Redis::start_with(folder.path(), "--port", &flags).await.unwrap();
        let url = format!("redis://{}", redis.address);
        let said = refusal(parlor(folder.path()).args(["--redis-url", &url])).await;
        assert!(said.contains(cure), "{flags:?}: {said}");
    }
}

#[tokio::test]
async fn an_old_snapshot_is_not_trusted_where_info_is_forbidden() {
    let folder = TempDir::new().unwrap();
    let flags = "--user default on nopass ~parlor:* &parlor:* +@all -@dangerous +save";
    let flags: Vec<_> = flags.split(' ').collect();
    let start_redis = async || Redis::start_with(folder.path(), "--port", &flags).await.unwrap();
    let redis = start_redis().await;
    let proxy = parlor_faults::Proxy::to(redis.address).unwrap();
    let site = site_on(&format!("redis://{}", proxy.address)).await;
    let first = winner(&site).await;
    assert_eq!(ranked(&site, &first).await, 1);
    redis.command("SAVE").await.unwrap();
    winner(&site).await;
    assert_eq!(ranked(&site, &first).await, 2);

    proxy.aim(0, None);
    drop(redis);
    proxy.cut_all();
    let redis = start_redis().await;
    proxy.aim(0, Some(redis.address));
    assert_eq!(ranked(&site, &first).await, 2);
}

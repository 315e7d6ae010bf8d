//! Trouble with the machine that a node runs on.

use std::{fs, io::ErrorKind, time::SystemTime};

use futures_util::future::join_all;
use parlor_faults::{Cluster, Process, program};
use parlor_shared::{
    game::Ending,
    games::CATALOG,
    protocol::{Event, Request},
};
use reqwest::Method;
use tempfile::TempDir;
use tokio::process::Command;

use super::{count, player_on, racer_on};
use crate::harness::{Player, await_event};

#[tokio::test]
async fn nodes_that_start_together_migrate_once_and_agree_on_the_daily() {
    let cluster = Cluster::on_postgres(3).await.unwrap();
    let racers = join_all((0..3).map(|node| racer_on(&cluster, node))).await;
    assert!(racers.iter().all(|racer| racer.run() == racers[0].run()));
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../migrations/postgres"));
    assert_eq!(count(&cluster, "_sqlx_migrations").await, files.unwrap().count() as i64);
    assert_eq!(count(&cluster, "dailies WHERE league = 'bots'").await, 1);
}

#[tokio::test]
async fn a_node_whose_clock_is_off_keeps_the_databases_time() {
    let cluster = Cluster::on_postgres(1).await.unwrap();
    let true_ms = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64;
    // Far more than a few seconds, so that no delay in this test can be mistaken for it.
    for years in [-2, 2] {
        cluster.end(0, "KILL").await.unwrap();
        cluster.revive(0, years * 365 * 24 * 60 * 60).await.unwrap();
        let mut player = player_on(&cluster, 0).await;
        let before = true_ms();
        player.send(Request::Ping { sent: 0 }).await;
        let now = await_event!(player, Event::Pong { now, .. } => now);
        assert!((before - 2_000..true_ms() + 2_000).contains(&now), "{now} is not {before}");

        // Only what the node's libraries stamp shows its own clock.
        let response = cluster.request(Method::GET, "/me").send().await.unwrap();
        let date = &response.headers()["date"];
        let today = parlor_shared::day::Day::containing(now);
        assert!(!date.to_str().unwrap().contains(&today.to_string()[..4]), "{date:?}");
    }
}

#[tokio::test]
async fn a_full_disk_loses_nothing_and_play_is_saved_once_there_is_room() {
    let folder = TempDir::new().unwrap();
    // A small disk that only this server sees, for its data and its log.
    let on_small_disk =
        r#"mount -t tmpfs -o size=8m tmpfs "$1" && exec "$0" --data-dir "$1" 2>>"$1/log""#;
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-c", on_small_disk]);
    let server = Process::serve(command.arg(program("parlor").unwrap()).arg(folder.path())).await;
    let server = server.expect("this test needs user namespaces");
    let http = crate::harness::contract::http_client();
    let new_guest = || http.post(format!("http://{}/api/v1/guests", server.address)).send();
    let guest = new_guest().await.unwrap().json().await.unwrap();
    let mut player = Player::connect(server.address, guest, CATALOG).await;
    player.start("pour", "hard").await;
    player.play(2).await;

    let disk = format!("/proc/{}/root{}", server.id().unwrap(), folder.path().display());
    // Emptied, so that the log has no room left in a page of its own.
    fs::write(format!("{disk}/log"), "").unwrap();
    let filled = fs::write(format!("{disk}/filler"), vec![0; 8 << 20]);
    assert_eq!(filled.unwrap_err().kind(), ErrorKind::StorageFull);
    for action in player.line() {
        player.act_without_waiting(&action).await;
    }
    await_event!(player, Event::Saving);
    let refusals = join_all((0..20).map(|_| new_guest())).await;
    assert!(refusals.into_iter().all(|response| response.unwrap().status() == 503));

    fs::remove_file(format!("{disk}/filler")).unwrap();
    player.await_answers().await;
    assert_eq!(player.result().await.outcome.ending, Ending::Won);
    let played = player.run().clone();
    player.reconnect(server.address).await;
    assert_eq!(player.run(), &played);
    assert_eq!(new_guest().await.unwrap().status(), 200);
}

//! The status, the metrics, the log and the manual pages.

use std::fs::{self, File};

use parlor_faults::{Cluster, Process};
use parlor_server::Health;
use serde_json::Value;
use tempfile::TempDir;

use super::{guest_at, output_of};
use crate::{
    command::{parlor, program},
    harness::{BackEnd, OPERATOR_TOKEN, Site, eventually},
};

#[tokio::test]
async fn status_names_the_back_ends_and_fails_when_one_is_down() {
    let cluster = Cluster::on_postgres(1).await.unwrap();
    let folder = TempDir::new().unwrap();
    let mut status = parlor(folder.path());
    let url = cluster.front.address.to_string();
    status.args(["admin", "status", "--url", &url, "--token", OPERATOR_TOKEN]);
    let said = output_of(&mut status).await;
    assert!(said.contains("Postgres, up") && said.contains("Redis, up"), "{said}");

    cluster.kill_redis().await.unwrap();
    let output = status.output().await.unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stdout).unwrap().contains("Redis, DOWN"));
}

#[tokio::test]
async fn the_journals_lag_grows_while_the_database_is_held_and_then_ends() {
    let site = Site::start(BackEnd::PostgresAndRedis).await;
    let mut player = site.guest().await;
    let lag_ms = async || site.operator().get::<Health>("/admin/status").await.journal_lag_ms;
    player.start("pour", "hard").await;
    let stall = site.database.stall().await;
    player.play(17).await;
    eventually("a lag", async || lag_ms().await > 500).await;
    stall.end().await;
    eventually("no lag", async || lag_ms().await == 0).await;
    assert_eq!(site.metric("parlor_actions_saved_total").await, 17);
    assert_eq!(site.metric("parlor_move_seconds_count").await, 2);
    assert_eq!(site.metric(r#"parlor_backend_up{service="redis"}"#).await, 1);
}

#[tokio::test]
async fn a_json_log_has_one_event_a_line_with_run_and_player() {
    let folder = TempDir::new().unwrap();
    let log = folder.path().join("log");
    let mut command = parlor(folder.path());
    command.args(["--log-format", "json", "--log", "debug"]).stderr(File::create(&log).unwrap());
    let server = Process::serve(&mut command).await.unwrap();
    let mut player = guest_at(server.address).await;
    player.start("pour", "easy").await;
    player.resign().await;

    let log = fs::read_to_string(log).unwrap();
    let mut events = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let finished = events.find(|event| event["message"] == "run finished").unwrap();
    assert_eq!([&finished["run"], &finished["player"]], [player.info().id.0, player.id().0]);
}

#[tokio::test]
async fn both_programs_write_their_completions_and_man_pages() {
    let folder = TempDir::new().unwrap();
    for (name, flag) in [("parlor", "database"), ("parlor-loadtest", "spectators")] {
        let script = output_of(program(name, folder.path()).args(["completions", "bash"])).await;
        output_of(program(name, folder.path()).args(["man", "pages"])).await;
        let page = fs::read_to_string(folder.path().join(format!("pages/{name}.1"))).unwrap();
        assert!(script.contains(flag) && page.contains(flag), "{name}");
    }
}

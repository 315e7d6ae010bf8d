//! The status, the metrics, the log and the manual pages.

use std::{
    fs::{self, File},
    path::Path,
};

use parlor_faults::{Cluster, Process};
use parlor_server::Health;
use parlor_shared::protocol::Event;
use serde_json::Value;
use tempfile::TempDir;

use super::{guest_at, output_of};
use crate::{
    command::{parlor, program},
    harness::{Api, BackEnd, Database, OPERATOR_TOKEN, Site, await_event, eventually},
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

/// The first event with this message, in a log of JSON lines.
async fn logged(log: &Path, message: &str) -> Value {
    let find = || {
        let log = fs::read_to_string(log).unwrap();
        let lines = log.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        let mut events = lines.map(|line| serde_json::from_str::<Value>(line).unwrap());
        events.find(|event| event["message"] == message)
    };
    eventually(message, async || find().is_some()).await;
    find().unwrap()
}

#[tokio::test]
async fn the_default_log_has_results_acts_and_stalls_with_their_ids() {
    let folder = TempDir::new().unwrap();
    let database = Database::create(BackEnd::Sqlite, &folder.path().join("parlor-data")).await;
    let log = folder.path().join("log");
    let mut command = parlor(folder.path());
    command
        .args(["--log-format", "json", "--min-move-ms", "0"])
        .stderr(File::create(&log).unwrap());
    let server =
        Process::serve(command.env("PARLOR_OPERATOR_TOKEN", OPERATOR_TOKEN)).await.unwrap();
    let operator = Api { address: server.address, token: OPERATOR_TOKEN.into() };
    let mut player = guest_at(server.address).await;
    let run = player.start("stack", "slide-8").await.run.id.0;
    let stall = database.stall().await;
    player.play(1).await;
    let lag_ms = async || operator.get::<Health>("/admin/status").await.journal_lag_ms;
    eventually("a lag", async || lag_ms().await > 1000).await;
    stall.end().await;
    player.win().await;
    operator.refusal("PUT /admin/players/999/ban", Value::Null).await;
    operator.order(&format!("PUT /admin/runs/{run}/review")).await;

    let result = logged(&log, "ranked result").await;
    assert_eq!([&result["run"], &result["player"]], [run, player.id().0]);
    let act = logged(&log, "moderation").await;
    assert!(act["act"] == "strike" && act["run"] == run, "{act}");
    let log = fs::read_to_string(log).unwrap();
    assert!(log.contains(&format!(r#""runs":"[{run}]""#)), "{log}");
}

#[tokio::test]
async fn metrics_count_requests_joins_and_a_result_that_waits_behind_a_locked_table() {
    let site = Site::start(BackEnd::PostgresAndRedis).await;
    let mut player = site.guest().await;
    player.api.refusal("GET /runs/77", Value::Null).await;
    site.request("BREW".parse().unwrap(), "/any/page").send().await.unwrap();
    player.start("stack", "slide-5").await;
    for name in [
        r#"parlor_http_requests_total{method="GET",route="/api/v1/runs/{run}",status="404"}"#,
        r#"parlor_http_requests_total{method="other",route="other",status="405"}"#,
        concat!(r#"parlor_build_info{version=""#, env!("CARGO_PKG_VERSION"), r#""}"#),
        "parlor_join_seconds_count",
    ] {
        assert_eq!(site.metric(name).await, 1, "{name}");
    }
    assert!(site.metric("parlor_database_wait_seconds_count").await > 0);

    let slow_before = site.metric("parlor_slow_actions_total").await;
    let stall = site.database.stall().await;
    for action in &player.line() {
        player.act_without_waiting(action).await;
    }
    await_event!(player, Event::Saving);
    assert!(site.metric("parlor_slow_actions_total").await > slow_before);
    stall.end().await;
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

    let finished = logged(&log, "run finished").await;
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

//! Work that fails holds up no other, is reported, and goes on from where it stopped.

use std::time::Duration;

use parlor_server::Saving;
use parlor_shared::protocol::{RunId, api::Leaderboard};
use serde_json::Value;
use tempfile::TempDir;

use crate::{
    command::parlor,
    harness::{BackEnd, OPERATOR_TOKEN, Player, Site, eventually},
};

on_both_back_ends!(
    a_run_that_the_database_rejects_is_set_aside_and_holds_up_no_other,
    a_node_that_cannot_save_says_so_and_keeps_its_players,
    an_erasure_that_is_cut_short_goes_on_after_a_restart,
    a_long_history_is_exported_banned_and_struck_whole,
    runs_that_a_node_cannot_open_are_left_alone_and_delay_no_deadline,
);

const COPIES: i64 = 1_200;

/// Whether `parlor admin status` succeeds, and what it prints.
async fn admin_status(site: &Site) -> (bool, String) {
    let folder = TempDir::new().unwrap();
    let mut status = parlor(folder.path());
    let url = site.address().to_string();
    status.args(["admin", "status", "--url", &url, "--token", OPERATOR_TOKEN]);
    let output = status.output().await.unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

/// A player with one won run on a leaderboard, and many copies of it.
async fn veteran(site: &Site) -> (Player, RunId) {
    let mut player = site.guest().await;
    let run = player.start("stack", "slide-5").await.run.id;
    player.win().await;
    let columns = "player_id, game, mode, kind, slot, deal, rules_version, starts_at, board, \
                   is_public, epoch, owner, ended_at, result";
    let copy = format!(
        "WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {COPIES})
         INSERT INTO runs ({columns}) SELECT {columns} FROM runs, copies WHERE id = {run}"
    );
    site.database.execute(&copy).await;
    (player, run)
}

async fn a_run_that_the_database_rejects_is_set_aside_and_holds_up_no_other(site: Site) {
    let [mut unlucky, mut other] = site.guests().await;
    let run = unlucky.start("pour", "hard").await.run.id;
    other.start("stack", "slide-5").await;
    site.database.reject("INSERT ON actions", &format!("NEW.run_id = {run}")).await;
    unlucky.play(2).await;
    assert!(other.win().await.is_best);

    eventually("the report", async || site.health().await.runs_set_aside == [run]).await;
    assert_eq!(site.metric("parlor_runs_set_aside").await, 1);
    assert_eq!(site.status_of("/readyz").await, 200);
    let (is_well, said) = admin_status(&site).await;
    assert!(!is_well && said.contains(&format!("1 run set aside ({run})")), "{said}");

    site.database.stop_rejecting().await;
    unlucky.until_saved().await;
    eventually("health", async || site.health().await.saving == Saving::Up).await;
}

async fn a_node_that_cannot_save_says_so_and_keeps_its_players(site: Site) {
    let mut players: [Player; 3] = site.guests().await;
    for player in &mut players {
        player.start("pour", "hard").await;
    }
    site.database.reject("INSERT ON actions", "NEW.seq > 0").await;
    for player in &mut players {
        player.play(1).await;
    }
    eventually("the report", async || site.status_of("/readyz").await == 503).await;
    assert_eq!(site.status_of("/readyz?even_if_full=1").await, 200, "a proxy keeps the players");
    assert_eq!(site.metric("parlor_saving_up").await, 0);
    let (is_well, said) = admin_status(&site).await;
    assert!(!is_well && said.contains("DOWN") && said.contains("rejected"), "{said}");

    site.database.stop_rejecting().await;
    for player in &mut players {
        player.until_saved().await;
    }
    eventually("health", async || admin_status(&site).await.0).await;
    assert_eq!(site.status_of("/readyz").await, 200);
}

async fn an_erasure_that_is_cut_short_goes_on_after_a_restart(mut site: Site) {
    let (player, first) = veteran(&site).await;
    site.database.reject("DELETE ON runs", &format!("OLD.id = {}", first.0 + COPIES)).await;
    player.api.order("DELETE /me").await;
    assert_eq!(site.database.count("players WHERE name <> ''").await, 0);
    assert_eq!(site.database.count("bests").await, 0);
    assert!((1..COPIES / 2).contains(&site.database.count("runs").await));

    site.kill().await;
    site.database.stop_rejecting().await;
    site.revive().await;
    eventually("the rest", async || site.database.count("players").await == 0).await;
    assert_eq!(site.database.count("runs").await, 0);
}

async fn a_long_history_is_exported_banned_and_struck_whole(site: Site) {
    let (player, first) = veteran(&site).await;
    let export: Value = player.api.get("/me/export").await;
    assert_eq!(export["runs"].as_array().unwrap().len() as i64, COPIES + 1);

    let viewer = site.guest().await;
    let ranked =
        async || site.get::<Leaderboard>(&viewer, "/leaderboards/stack/slide-5").await.total;
    let ban = format!("/admin/players/{}/ban", player.id());
    site.operator().order(&format!("PUT {ban}")).await;
    assert_eq!(ranked().await, 0);
    site.operator().order(&format!("DELETE {ban}")).await;
    eventually("the recount", async || site.database.count("player_jobs").await == 0).await;
    assert_eq!(ranked().await, 1);

    // Only the last run is left to count, so the recount must reach the end.
    let last = first.0 + COPIES;
    let strike = format!("UPDATE runs SET review = 'struck' WHERE id > {first} AND id < {last}");
    site.database.execute(&strike).await;
    site.operator().order(&format!("PUT /admin/runs/{first}/review")).await;
    eventually("the recount", async || site.database.count("player_jobs").await == 0).await;
    assert_eq!(site.database.column::<i64>("SELECT run_id FROM bests").await, [last]);
}

async fn runs_that_a_node_cannot_open_are_left_alone_and_delay_no_deadline(mut site: Site) {
    let [mut newer, mut broken] = site.guests().await;
    let newer = newer.race(&site, "pour").await.run.id;
    let broken = broken.race(&site, "pour").await.run.id;
    site.kill().await;
    let spoil = format!(
        "UPDATE runs SET rules_version = 1000 WHERE id = {newer};
         UPDATE runs SET deal = substr(deal, 1, 3) WHERE id = {broken}"
    );
    site.database.execute(&spoil).await;
    site.revive().await;

    // Each of these takes a round of the sweep.
    for _ in 0..8 {
        site.guest().await.race(&site, "pour").await;
        site.clock.advance(Duration::from_mins(31));
        let open = async || site.database.count("runs WHERE ended_at IS NULL").await;
        eventually("the deadline", async || open().await == 2).await;
    }
    let epochs = "SELECT epoch FROM runs WHERE ended_at IS NULL ORDER BY id";
    let epochs: Vec<i64> = site.database.column(epochs).await;
    assert!(epochs[0] == 1 && epochs[1] <= 6, "{epochs:?}");
}

#[tokio::test]
async fn more_old_runs_than_one_step_takes_are_all_erased() {
    let week = Duration::from_hours(7 * 24);
    let mut site = Site::configured(BackEnd::Sqlite, |config| config.keep_runs = Some(week)).await;
    veteran(&site).await;
    site.clock.advance(2 * week);
    site.restart_with_jobs_due().await;
    eventually("the best and the last", async || site.database.count("runs").await == 2).await;
}

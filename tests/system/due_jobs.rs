//! Background work: packing logs and sweeping, by one node at a time.

use std::time::Duration;

use parlor_shared::{
    game::Ending,
    protocol::{
        Event, Request, RunId,
        api::{Record, RunPage},
    },
};
use serde_json::{Value, json};

use crate::harness::{BackEnd, Player, Site, await_event, eventually};

on_both_back_ends!(
    a_finished_log_is_packed_into_one_row_and_reads_the_same,
    a_damaged_log_stays_as_it_is_and_holds_up_no_other,
    an_own_board_that_is_left_for_months_is_ended_and_keeps_its_replay,
    ghosts_and_peeks_go_once_they_can_matter_no_more,
);

const HOUR: Duration = Duration::from_hours(1);
const DAY: Duration = Duration::from_hours(24);

/// A node looks for due jobs as it starts, and then only once a minute.
async fn let_time_pass(site: &mut Site, time: Duration) {
    site.clock.advance(time);
    site.restart_with_jobs_due().await;
}

async fn until_count(site: &Site, rows: &str, count: i64) {
    eventually(rows, async || site.database.count(rows).await == count).await;
}

async fn a_finished_log_is_packed_into_one_row_and_reads_the_same(mut site: Site) {
    let mut player = site.guest().await;
    let mut finished = Vec::new();
    for (game, mode) in [("pour", "hard"), ("stack", "slide-12"), ("blocks", "power")] {
        finished.push(player.start(game, mode).await.run.id);
        player.play(2).await;
        player.reconnect(site.address()).await;
        player.play(1).await;
        player.resign().await;
    }
    let last = player.run().clone();
    player.start("pour", "easy").await;
    player.play(2).await;
    player.until_saved().await;
    let runs = async |player: &Player| player.api.get::<Value>("/me/export").await["runs"].take();
    let before = runs(&player).await;

    let_time_pass(&mut site, HOUR).await;
    until_count(&site, "packed_logs", 3).await;
    assert_eq!(site.database.count("actions").await, 2, "those of the open run");
    assert_eq!(runs(&player).await, before);
    let mut tab = site.socket_for(player.guest.clone()).await;
    tab.send(Request::Resume { run: finished[2], epoch: None }).await;
    tab.snapshot().await;
    assert_eq!(tab.run(), &last);

    player.api.order("DELETE /me").await;
    until_count(&site, "packed_logs", 0).await;
}

async fn a_damaged_log_stays_as_it_is_and_holds_up_no_other(mut site: Site) {
    let mut player = site.guest().await;
    let mut runs = Vec::new();
    for _ in 0..3 {
        runs.push(player.start("pour", "hard").await.run.id);
        player.play(2).await;
        player.resign().await;
    }
    site.database
        .execute(&format!("DELETE FROM actions WHERE run_id = {} AND seq = 2", runs[0]))
        .await;
    site.database.reject("INSERT ON packed_logs", &format!("NEW.run_id = {}", runs[1])).await;
    let_time_pass(&mut site, HOUR).await;
    until_count(&site, &format!("packed_logs WHERE run_id = {}", runs[2]), 1).await;
    assert_eq!(site.database.count("actions").await, 2 + 3);
}

async fn an_own_board_that_is_left_for_months_is_ended_and_keeps_its_replay(mut site: Site) {
    let mut player = site.guest().await;
    let mut start_own = async |cups: Value| -> RunId {
        player.ask_to_start("pour", "custom", Some(json!({ "capacity": 2, "cups": cups }))).await;
        let run = player.snapshot().await.run.id;
        player.play(1).await;
        player.until_saved().await;
        run
    };
    let left = start_own(json!([[0, 1], [1, 0], []])).await;
    let kept = start_own(json!([[0, 1], [1, 2], [2, 0], []])).await;
    site.clock.advance(60 * DAY);
    player.reconnect(site.address()).await;
    player.play(1).await;
    player.until_saved().await;
    site.clock.advance(DAY);
    let backdate = "UPDATE runs SET starts_at = starts_at - 20000000000 WHERE mode = 'easy'";
    let level = player.start("pour", "easy").await.run.id;
    site.database.execute(backdate).await;

    let_time_pass(&mut site, 31 * DAY).await;
    until_count(&site, "runs WHERE ended_at IS NOT NULL", 1).await;
    let history: RunPage = player.api.get("/me/runs").await;
    let outcome = history.runs[0].result.outcome;
    assert_eq!(
        (history.runs[0].run.id, outcome.ending, outcome.moves),
        (left, Ending::Resigned, 1)
    );
    let record: Record = player.api.get("/me/games/pour").await;
    assert_eq!(Vec::from_iter(record.open.iter().map(|run| run.id)), [level, kept]);
}

async fn ghosts_and_peeks_go_once_they_can_matter_no_more(mut site: Site) {
    let [mut early, mut finisher, mut slow] = site.guests().await;
    early.race(&site, "pour").await;
    early.win().await;
    finisher.race(&site, "pour").await;
    await_event!(finisher, Event::Lanes { lanes } if lanes[1].ghost);
    finisher.resign().await;
    slow.start("stack", "slide-5").await;
    slow.win().await;
    let run = slow.info().id;
    slow.send(Request::RaceGhost { run, code: None, rules_version: None }).await;
    slow.entered().await;
    let peeks = format!(
        "INSERT INTO private_races (code, league, round, arrivals, expires_at)
         VALUES ('OPEN2345', 'people', 1, 0, {});
         INSERT INTO peeks VALUES ({id}, 'private/OPEN2345/1'), ({id}, 'private/GONE2345/1');
         INSERT INTO peeks SELECT player_id, heat FROM runs WHERE player_id = {id}",
        i64::MAX,
        id = early.id()
    );
    site.database.execute(&peeks).await;
    assert_eq!(site.database.count("ghosts").await, 2);

    let_time_pass(&mut site, 8 * DAY).await;
    until_count(&site, "peeks", 2).await;
    assert_eq!(site.database.count("peeks WHERE heat LIKE '%GONE%'").await, 0);
    let ghosts: Vec<String> = site.database.column("SELECT heat FROM ghosts").await;
    assert!(matches!(&ghosts[..], [open] if open.starts_with("ghost/")), "{ghosts:?}");
}

#[tokio::test]
async fn a_job_that_one_node_has_done_is_left_alone_by_the_next_until_it_is_due() {
    let site = Site::start(BackEnd::PostgresAndRedis).await;
    let holders = "(SELECT DISTINCT holder FROM due_jobs) AS holders";
    let done = format!("due_jobs WHERE due_at > {}", site.clock.now() + 60_000);
    until_count(&site, &done, 4).await;
    let second = site.another_node().await;

    site.clock.advance(HOUR);
    let _third = site.another_node().await;
    until_count(&site, holders, 2).await;
    second.stop().await;
    let taken = "SELECT min(name) FROM due_jobs GROUP BY holder HAVING count(*) = 1";
    assert_eq!(site.database.column::<String>(taken).await, ["pack logs"]);
}

#[tokio::test]
async fn overdue_runs_wait_while_another_node_holds_the_job_and_no_longer() {
    let site = Site::start(BackEnd::PostgresAndRedis).await;
    let mut racer = site.guest().await;
    let deadline = racer.race(&site, "blocks").await.run.starts_at + 180_000;
    racer.send(Request::Leave).await;
    racer.round_trip().await;
    let lease_ends = deadline + 4_000;
    let hold = format!("INSERT INTO due_jobs VALUES ('close overdue runs', 'other', {lease_ends})");
    site.database.execute(&hold).await;
    site.advance_to(deadline + 2_000);
    until_count(&site, "runs WHERE ended_at IS NOT NULL", 1).await;
    assert!(site.clock.now() >= lease_ends);
}

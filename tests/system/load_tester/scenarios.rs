//! Each scenario does what it says, and a sound server passes it.

use std::time::Duration;

use parlor_loadtest::{Control, Plan, Report, Scenario, Verdict};
use parlor_shared::protocol::api::Guest;
use serde_json::json;

use super::{PLAYERS, plan, start};
use crate::harness::{BackEnd, OPERATOR_TOKEN, Site, eventually, in_time};

on_both_back_ends!(
    bots_lose_nothing_when_the_server_is_killed_under_them,
    the_rush_times_joins_and_standings_and_leaves_nothing_once_purged,
    a_tournaments_table_is_the_bots_own_sums,
);

async fn passing(site: &Site, plan: Plan) -> Report {
    let report = in_time("the report", start(site, plan).await).await.unwrap();
    assert_eq!(report.verdict, Verdict::Pass, "{report}");
    report
}

async fn bots_lose_nothing_when_the_server_is_killed_under_them(mut site: Site) {
    let load = start(&site, plan(site.address(), Scenario::Free)).await;
    site.kill().await;
    site.revive().await;
    let report = in_time("the report", load).await.unwrap();
    let moves = u64::from(PLAYERS) * 100;
    assert_eq!((report.verdict, report.moves), (Verdict::Pass, moves), "{report}");
    assert!(report.reconnects >= PLAYERS.into() && report.watch_ms.count > 0, "{report}");
    assert!(report.results_checked == report.runs_finished && report.ranks_checked > 0, "{report}");
    assert_eq!(site.database.count("actions").await, moves as i64);
}

async fn the_rush_times_joins_and_standings_and_leaves_nothing_once_purged(site: Site) {
    let mut person = site.guest().await;
    person.start("stack", "slide-5").await;
    let moves = person.win().await.outcome.moves;
    // Dealt now, so that the rush does not spend its time on that.
    let bots: Vec<Guest> = site.operator().call("POST /bots", json!({ "count": 1 })).await;
    let mut early = site.socket_for(bots[0].clone()).await;
    for game in ["blocks", "pour", "stack"] {
        early.enter_race(game).await;
    }
    early.api.order("DELETE /me").await;
    drop(person);
    eventually("the end of all runs", async || site.metric("parlor_open_runs").await == 0).await;
    // Long enough for all 60 pieces of Blocks, even if the countdown runs its course.
    let rush = Plan { duration: Duration::from_secs(13), ..plan(site.address(), Scenario::Rush) };
    let endpoint = rush.endpoints[0].clone();
    let report = passing(&site, rush).await;
    assert_eq!(site.database.count("attempts").await, i64::from(PLAYERS));
    assert!(report.join_ms.count >= PLAYERS.into() && report.standings_ms.count > 0, "{report}");

    // As an erasure leaves a bot when it fails halfway.
    site.operator().call::<Vec<Guest>>("POST /bots", json!({ "count": 1 })).await;
    let blank = "UPDATE players SET name = '' WHERE id = (SELECT max(id) FROM players)";
    site.database.execute(blank).await;
    assert_eq!(parlor_loadtest::purge_bots(&endpoint, OPERATOR_TOKEN).await.unwrap(), 32);
    for (rows, kept) in [("players", 1), ("runs", 1), ("bests", 1), ("attempts", 0)] {
        assert_eq!(site.database.count(rows).await, kept, "{rows}");
    }
    assert_eq!(site.database.count("actions").await, i64::from(moves));
}

async fn a_tournaments_table_is_the_bots_own_sums(site: Site) {
    let plan =
        Plan { duration: Duration::from_secs(16), ..plan(site.address(), Scenario::Tournament) };
    let endpoint = plan.endpoints[0].clone();
    let control = Control::default();
    let report = in_time("the report", parlor_loadtest::run(plan, &control)).await.unwrap();
    assert!(report.verdict == Verdict::Pass && report.rounds_checked > 0, "{report}");
    assert_eq!(site.database.count("race_results").await, report.runs_finished as i64);
    parlor_loadtest::purge_bots(&endpoint, OPERATOR_TOKEN).await.unwrap();
    assert_eq!(site.database.count("private_races").await, 0);
}

#[tokio::test]
async fn a_crowd_watches_one_player_while_every_socket_churns() {
    let site = Site::start(BackEnd::PostgresAndRedis).await;
    let crowd = Plan {
        spectators: 30,
        reconnect_every: Some(Duration::from_secs(2)),
        ..plan(site.address(), Scenario::Crowd)
    };
    let report = passing(&site, crowd).await;
    assert!(report.reconnects >= PLAYERS.into(), "{report}");
    assert!((1..=30 * 100).contains(&report.moves_watched), "{report}");
    assert_eq!(site.database.count("actions").await, report.moves as i64);
}

#[tokio::test]
async fn a_ramp_stops_at_the_most_players_that_pass() {
    let site = Site::start(BackEnd::Sqlite).await;
    let mut ramp = Plan {
        players: 2,
        spectators: 0,
        duration: Duration::from_millis(500),
        reconnect_every: Some(Duration::ZERO),
        rate: 2.0,
        ..plan(site.address(), Scenario::Pour)
    };
    // Each player makes one move and then reconnects, so five of them pass and six do not.
    ramp.thresholds.reconnects = Some(5);
    let report = parlor_loadtest::run_ramp(ramp, 100, &Control::default()).await.unwrap();
    let steps: Vec<_> =
        report.ramp.iter().map(|it| (it.players, it.verdict == Verdict::Pass)).collect();
    assert_eq!(steps, [(2, true), (4, true), (8, false), (6, false), (5, true)], "{report}");
    assert_eq!((report.players, report.verdict), (5, Verdict::Pass));
}

/// `tests/browser/requests.spec.ts` holds the real client to the same list.
#[tokio::test]
async fn a_racing_bot_asks_for_what_a_browser_does_and_the_report_tells_the_headroom() {
    let site = Site::start(BackEnd::Sqlite).await;
    let rush = Plan {
        players: 1,
        spectators: 0,
        rate: 10.0,
        duration: Duration::from_mins(1),
        single_race: Some("pour"),
        ..plan(site.address(), Scenario::Rush)
    };
    let load = tokio::spawn(async { parlor_loadtest::run(rush, &Control::default()).await });
    eventually("the bot's run", async || site.metric("parlor_open_runs").await == 1).await;
    site.clock.advance(Duration::from_secs(6));
    let mut report = in_time("the report", load).await.unwrap().unwrap();
    assert_eq!((report.verdict, report.standings_ms.count), (Verdict::Pass, 1), "{report}");
    assert!(
        report.board_ms.count == 1 && report.to_string().contains("The server's CPU"),
        "{report}"
    );
    // A ping comes with time, and the browser is not followed off its last screen.
    report.requests.retain(|name, _| name != "ping" && name != "unfollow");
    let expected = include_str!("../../fixtures/race-requests.json");
    assert_eq!(report.requests, serde_json::from_str(expected).unwrap());
}

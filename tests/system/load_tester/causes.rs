//! A report names the cause of a failure, and a node that is lost is none.

use std::time::Duration;

use parlor_faults::{Cluster, Flow, OPERATOR_TOKEN};
use parlor_loadtest::{Control, NodeState, Plan, Report, Scenario, Status, Verdict};

use crate::harness::in_time;

/// On each node directly.
async fn plan_on(cluster: &Cluster, scenario: Scenario, seconds: u64) -> Plan {
    let mut endpoints = Vec::new();
    for node in 0..cluster.nodes.len() {
        endpoints.push(cluster.address_of(node).await.unwrap().to_string().parse().unwrap());
    }
    let usual = Plan::new(scenario, endpoints, OPERATOR_TOKEN.into());
    Plan { players: 8, rate: 5.0, duration: Duration::from_secs(seconds), ..usual }
}

/// `fault` begins once the bots are moving.
async fn run_with(plan: Plan, fault: impl AsyncFnOnce(&Control)) -> Report {
    let control = Control::default();
    let fault = async {
        await_status(&control, |status| matches!(status, Status::Playing { .. })).await;
        fault(&control).await;
    };
    tokio::join!(parlor_loadtest::run(plan, &control), fault).0.unwrap()
}

async fn await_status(control: &Control, is_reached: impl FnMut(&Status) -> bool) {
    in_time("the test's next phase", control.status().wait_for(is_reached)).await.unwrap();
}

async fn until_checking(control: &Control) {
    await_status(control, |status| *status == Status::Checking).await;
}

fn cause(report: &Report) -> &str {
    assert_eq!(report.verdict, Verdict::Fail, "{report}");
    report.cause.as_deref().unwrap()
}

#[tokio::test]
async fn a_node_that_is_stopped_fails_no_test() {
    let cluster = Cluster::on_postgres(2).await.unwrap();
    let mut free = Plan { spectators: 2, ..plan_on(&cluster, Scenario::Free, 10).await };
    free.thresholds.latency = Duration::from_secs(60);
    let browsers = Plan { scenario: Scenario::Crowd, ..free.clone() };
    let [one, other] = <[Control; 2]>::default();
    let stop = async {
        for control in [&one, &other] {
            await_status(control, |status| matches!(status, Status::Playing { .. })).await;
        }
        assert!(cluster.end(0, "TERM").await.unwrap());
    };
    let (free, browsers, ()) = tokio::join!(
        parlor_loadtest::run(free, &one),
        parlor_loadtest::run(browsers, &other),
        stop
    );
    for report in [free.unwrap(), browsers.unwrap()] {
        assert!(report.verdict == Verdict::Pass && report.results_checked > 0, "{report}");
        let lost = format!("The node {} could not be reached", report.nodes[0].url);
        assert!(report.findings.iter().any(|it| it.starts_with(&lost)), "{report}");
    }
}

#[tokio::test]
async fn a_frozen_node_is_named_and_has_the_slow_moves() {
    let cluster = Cluster::on_postgres(2).await.unwrap();
    let report = run_with(plan_on(&cluster, Scenario::Pour, 7).await, async |control| {
        cluster.signal(1, "STOP").await.unwrap();
        until_checking(control).await;
        cluster.signal(1, "CONT").await.unwrap();
    });
    let report = report.await;
    let [sound, frozen] = &report.nodes[..] else { panic!("{report}") };
    assert!(
        cause(&report).starts_with(&format!("The node {} answered nothing", frozen.url)),
        "{report}"
    );
    assert_eq!(frozen.timeline.last().unwrap().state, NodeState::Silent);
    assert!(frozen.latency_ms.p50 > sound.latency_ms.p50, "{report}");
}

#[tokio::test]
async fn a_slow_database_is_named() {
    let cluster = Cluster::on_postgres(1).await.unwrap();
    let to_postgres = &cluster.nodes[0].to_postgres;
    let report = run_with(plan_on(&cluster, Scenario::Free, 7).await, async |control| {
        to_postgres.set_flow(Flow::Slow(Duration::from_millis(100)));
        until_checking(control).await;
        to_postgres.set_flow(Flow::Free);
    });
    let report = report.await;
    assert!(cause(&report).starts_with("The database "), "{report}");
    assert!(report.timeline.iter().filter_map(|it| it.back_ends).any(|it| it.journal_lag_ms > 0));
}

#[tokio::test]
async fn a_dead_redis_is_named() {
    let cluster = Cluster::on_postgres(2).await.unwrap();
    // Each spectator is on another node than their player, so no move reaches them.
    let mut plan = Plan { players: 3, spectators: 3, ..plan_on(&cluster, Scenario::Pour, 6).await };
    plan.thresholds.latency = Duration::from_secs(60);
    plan.thresholds.watch = Some(Duration::from_secs(2));
    cluster.kill_redis().await.unwrap();
    let report = run_with(plan, async |control| {
        until_checking(control).await;
        cluster.start_redis().await.unwrap();
    });
    let report = report.await;
    assert!(cause(&report).starts_with("Redis was down for "), "{report}");
    assert!(report.to_html().contains("Likely cause: Redis was down"));
}

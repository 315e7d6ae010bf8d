//! The load tester passes a sound server, and catches an unsound one.

use std::{net::SocketAddr, time::Duration};

use parlor_loadtest::{Plan, Report, Verdict};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    task::JoinHandle,
};

use crate::harness::{BackEnd, OPERATOR_TOKEN, Site, eventually, in_time};

on_both_back_ends!(bots_lose_nothing_when_the_server_is_killed_under_them);

const PLAYERS: u32 = 24;
const MOVES_EACH: u64 = 100;

/// Returns once the bots are moving.
async fn start_load(site: &Site, address: SocketAddr) -> JoinHandle<Report> {
    let plan = Plan {
        endpoints: vec![address.to_string().parse().unwrap()],
        operator_token: OPERATOR_TOKEN.into(),
        players: PLAYERS,
        spectators: 8,
        rate: 20.0,
        duration: Duration::from_secs(5),
        max_p99: Duration::from_secs(60),
    };
    let load = tokio::spawn(async { parlor_loadtest::run(plan).await.unwrap() });
    eventually("every bot's run", async || {
        site.metric("parlor_open_runs").await == u64::from(PLAYERS)
    })
    .await;
    site.clock.advance(Duration::from_secs(8));
    eventually("saved moves", async || site.metric("parlor_actions_saved_total").await > 200).await;
    load
}

async fn bots_lose_nothing_when_the_server_is_killed_under_them(mut site: Site) {
    let load = start_load(&site, site.address()).await;
    site.kill().await;
    site.revive().await;
    let report = in_time("the report", load).await.unwrap();
    assert_eq!(
        (report.verdict, report.moves),
        (Verdict::Pass, u64::from(PLAYERS) * MOVES_EACH),
        "{report}"
    );
    assert!(
        report.reconnects >= u64::from(PLAYERS)
            && report.runs_finished > 0
            && report.moves_watched > 0,
        "{report}"
    );
    assert_eq!(site.database.count("actions").await, report.moves as i64);
}

#[tokio::test]
async fn bots_notice_when_saved_moves_are_gone() {
    let mut site = Site::start(BackEnd::Sqlite).await;
    let load = start_load(&site, site.address()).await;
    site.kill().await;
    site.database
        .execute("DELETE FROM actions WHERE run_id IN (SELECT id FROM runs WHERE result IS NULL)")
        .await;
    site.revive().await;
    let report = in_time("the report", load).await.unwrap();
    assert!(report.verdict == Verdict::Fail && report.lost_moves > 0, "{report}");
}

#[tokio::test]
async fn bots_notice_an_altered_diff() {
    let site = Site::start(BackEnd::Sqlite).await;
    let (listener, server) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), site.address());
    let proxy = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(relay_and_alter_fifth_answers(client, server));
        }
    });
    let report = in_time("the report", start_load(&site, proxy).await).await.unwrap();
    assert!(report.verdict == Verdict::Fail && report.mismatches > 0, "{report}");
}

async fn relay_and_alter_fifth_answers(
    client: TcpStream,
    server: SocketAddr,
) -> std::io::Result<()> {
    let (mut from_client, mut to_client) = client.into_split();
    let (mut from_server, mut to_server) = TcpStream::connect(server).await?.into_split();
    tokio::spawn(async move { tokio::io::copy(&mut from_client, &mut to_server).await });
    let mut buffer = [0; 4096];
    while let length @ 1.. = from_server.read(&mut buffer).await? {
        // A binary frame that holds a Pour answer, `[1, 5, time, unsaved, 0, units, from, to]`.
        if let [0x82, _, 0x98, 1, 5, .., to] = &mut buffer[..length] {
            *to ^= 1;
        }
        to_client.write_all(&buffer[..length]).await?;
    }
    Ok(())
}

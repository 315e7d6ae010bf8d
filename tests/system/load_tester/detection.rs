//! Whatever a server or the network does wrong, the load tester fails it.

use std::{
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use parlor_loadtest::{Report, Scenario, Verdict};
use tokio::{
    io::{self, AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream, tcp::OwnedReadHalf},
    sync::mpsc,
    time::{Instant, sleep_until},
};

use super::{plan, start};
use crate::harness::{BackEnd, Site, in_time};

const DELAY: Duration = Duration::from_millis(200);
/// Which of each thousand. An early one, since a watcher who falls behind is sent fewer.
const SPOILED: u32 = 200;
// The tags of flat messages.
const ANSWER: u8 = 1;
const SEEN: u8 = 2;

fn assert_failed_with(report: &Report, problem: &str) {
    assert!(report.verdict == Verdict::Fail && report.problems.contains_key(problem), "{report}");
}

#[tokio::test]
async fn bots_notice_when_saved_moves_are_gone() {
    let mut site = Site::start(BackEnd::Sqlite).await;
    let load = start(&site, plan(site.address(), Scenario::Pour)).await;
    site.kill().await;
    site.database.execute("DELETE FROM actions").await;
    site.revive().await;
    assert_failed_with(&in_time("the report", load).await.unwrap(), "a saved move was gone");
}

#[tokio::test]
async fn bots_notice_results_and_ranks_that_are_stored_wrong() {
    let site = Site::start(BackEnd::Sqlite).await;
    let damage = r#"
        CREATE TRIGGER wrong_result AFTER UPDATE OF ended_at ON runs WHEN new.game = 'pour' BEGIN
            UPDATE runs SET result = replace(result, '"coins_paid":', '"coins_paid":1') WHERE id = new.id;
        END;
        CREATE TRIGGER wrong_order AFTER INSERT ON bests BEGIN
            UPDATE bests SET rank_key = 9007199254740991 - new.rank_key
            WHERE player_id = new.player_id AND game = new.game AND board = new.board;
        END"#;
    site.database.execute(damage).await;
    let load = start(&site, plan(site.address(), Scenario::Free)).await;
    let report = in_time("the report", load).await.unwrap();
    assert_failed_with(&report, "a stored result had changed");
    assert_failed_with(&report, "a rank did not fit the results");
}

#[tokio::test]
async fn a_proxy_that_adds_200_ms_and_drops_or_alters_one_answer_in_1000_fails_the_test() {
    let test_through = async |tag, spoil: fn(&mut Vec<u8>)| {
        let site = Site::start(BackEnd::Sqlite).await;
        let mut plan = plan(bad_proxy(site.address(), tag, spoil).await, Scenario::Pour);
        plan.spectators = 12;
        plan.thresholds.latency = DELAY;
        let report = in_time("the report", start(&site, plan).await).await.unwrap();
        assert!(report.latency_ms.p50 >= 200.0 && report.watch_ms.p50 >= 200.0, "{report}");
        assert!(report.failures.iter().any(|it| it.starts_with("move latency")), "{report}");
        report
    };
    let alter: fn(&mut Vec<u8>) = |frame: &mut Vec<u8>| *frame.last_mut().unwrap() ^= 1;
    let (dropped, altered, watched) = tokio::join!(
        test_through(ANSWER, Vec::clear),
        test_through(ANSWER, alter),
        test_through(SEEN, alter)
    );
    assert_failed_with(&dropped, "a diff was out of order or did not fit the board");
    for report in [altered, watched] {
        assert!(report.verdict == Verdict::Fail && report.mismatches > 0, "{report}");
    }
}

async fn bad_proxy(server: SocketAddr, tag: u8, spoil: fn(&mut Vec<u8>)) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let answers = Arc::new(AtomicU32::new(0));
    let spoil_some = move |frame: &mut Vec<u8>| {
        // A pour is an array of eight, which begins with its tag and ends with the target cup.
        if matches!(frame[..], [0x82, _, 0x98, first, ..] if first == tag)
            && answers.fetch_add(1, Relaxed) % 1000 == SPOILED
        {
            spoil(frame);
        }
    };
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(relay(client, server, spoil_some.clone()));
        }
    });
    address
}

async fn relay(
    client: TcpStream,
    server: SocketAddr,
    spoil: impl Fn(&mut Vec<u8>),
) -> io::Result<()> {
    let (mut from_client, mut to_client) = client.into_split();
    let (from_server, mut to_server) = TcpStream::connect(server).await?.into_split();
    tokio::spawn(async move { io::copy(&mut from_client, &mut to_server).await });
    let mut from_server = BufReader::new(from_server);
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") && from_server.read_line(&mut head).await? > 0 {}
    to_client.write_all(head.as_bytes()).await?;
    if !head.starts_with("HTTP/1.1 101") {
        return io::copy(&mut from_server, &mut to_client).await.map(drop);
    }
    let (delay, mut delayed) = mpsc::unbounded_channel::<(Instant, Vec<u8>)>();
    tokio::spawn(async move {
        while let Some((due, frame)) = delayed.recv().await {
            sleep_until(due).await;
            to_client.write_all(&frame).await.ok();
        }
    });
    loop {
        let mut frame = read_frame(&mut from_server).await?;
        spoil(&mut frame);
        delay.send((Instant::now() + DELAY, frame)).ok();
    }
}

/// Of a server's, which has no mask; none of ours here reaches 64 KiB.
async fn read_frame(server: &mut BufReader<OwnedReadHalf>) -> io::Result<Vec<u8>> {
    let mut frame = server.read_u16().await?.to_be_bytes().to_vec();
    let mut length = u16::from(frame[1]);
    if length == 126 {
        length = server.read_u16().await?;
        frame.extend(length.to_be_bytes());
    }
    server.take(length.into()).read_to_end(&mut frame).await?;
    Ok(frame)
}

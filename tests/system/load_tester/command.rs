//! `parlor-loadtest`, as an operator starts it.

use std::{fs, net::SocketAddr, path::Path, process::Stdio, sync::Arc};

use serde_json::Value;
use tempfile::TempDir;
use tokio::{
    net::{TcpListener, TcpStream},
    process::Command,
};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ServerConfig,
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    },
};

use crate::{
    command::{program, refusal},
    harness::{BackEnd, OPERATOR_TOKEN, Site, eventually, in_time, make_certificates},
};

pub const SMALL_TEST: &str = "--scenario pour --players 3 --rate 10 --json";

pub fn load_tester(folder: &TempDir, arguments: &str) -> Command {
    let data = folder.path().join("parlor-data");
    fs::create_dir_all(&data).unwrap();
    fs::write(data.join("operator-token"), format!("{OPERATOR_TOKEN}\n")).unwrap();
    let mut command = program("parlor-loadtest", folder.path());
    command.args(arguments.split_whitespace()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub async fn report_of(command: &mut Command, status: i32) -> Value {
    let output = in_time("the report", command.output()).await.unwrap();
    assert_eq!(output.status.code(), Some(status), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[tokio::test]
async fn thresholds_decide_the_status() {
    let site = Site::start(BackEnd::Sqlite).await;
    let folder = TempDir::new().unwrap();
    let test = format!("--url {} {SMALL_TEST} --duration 1s", site.address());
    for (name, flags, status, failure) in [
        ("pass", "--max-p99 1m --max-join 1m --max-reconnects 0", 0, ""),
        ("fail", "--max-p99 1us", 1, "move latency: the p99 is"),
        (
            "fail",
            "--max-p99 1m --max-watch-delay 1m",
            1,
            "watch delay: it has a limit, but nothing",
        ),
    ] {
        let report = report_of(&mut load_tester(&folder, &format!("{test} {flags}")), status).await;
        assert_eq!(report["verdict"], name);
        assert!(report["failures"][0].as_str().unwrap_or("").starts_with(failure), "{report}");
        let counts = ["players", "moves", "errors", "reconnects", "mismatches", "lost_moves"];
        assert_eq!(counts.map(|name| report[name].as_u64()), [3, 30, 0, 0, 0, 0].map(Some));
        assert!(
            ["p50", "p99", "max"].iter().all(|it| report["latency_ms"][it].as_f64() > Some(0.0))
        );
    }
}

#[tokio::test]
async fn a_wrong_token_a_low_file_limit_and_a_missing_server_are_named() {
    let site = Site::start(BackEnd::Sqlite).await;
    let folder = TempDir::new().unwrap();
    let url = format!("--url {}", site.address());
    let mut limited = Command::new("sh");
    limited.args(["-c", &format!(r#"ulimit -n 100; exec "$0" {url} --token any"#)]);
    limited.arg(parlor_faults::program("parlor-loadtest").unwrap());
    for (mut command, cause) in [
        (load_tester(&folder, &format!("{url} --token wrong")), "does not accept this token"),
        (load_tester(&folder, &format!("purge {url} --token wrong")), "does not accept this token"),
        (
            load_tester(&folder, "--url 127.0.0.1:0 --html page"),
            "no Parlor server answers at 127.0.0.1:0",
        ),
        (load_tester(&folder, &format!("{url} --html no/page")), "cannot write no/page"),
        (limited, "has room for 36 bots, not 100; raise `ulimit -n`"),
    ] {
        let said = refusal(&mut command).await;
        assert!(said.contains(cause), "{said}");
    }
    assert_eq!(site.database.count("players").await, 0);
    assert!(!folder.path().join("page").exists());
}

#[tokio::test]
async fn ctrl_c_and_sigterm_end_a_test_over_tls_with_a_report_of_every_move_so_far() {
    tokio::join!(interrupt_with("INT"), interrupt_with("TERM"));
}

async fn interrupt_with(signal: &str) {
    let site = Site::start(BackEnd::Sqlite).await;
    let folder = TempDir::new().unwrap();
    let secure = add_tls(site.address(), folder.path()).await;
    let test = format!("--url wss://{secure} {SMALL_TEST} --duration 1h --max-p99 1m");
    let untrusting = refusal(load_tester(&folder, &test).env("SSL_CERT_FILE", "server.crt")).await;
    assert!(untrusting.contains("TLS failed"), "{untrusting}");

    let running = load_tester(&folder, &test).env("SSL_CERT_FILE", "ca.crt").spawn().unwrap();
    eventually("some moves", async || site.metric("parlor_actions_total").await > 9).await;
    let interrupt = format!("kill -{signal} {}", running.id().unwrap());
    Command::new("sh").args(["-c", &interrupt]).status().await.unwrap();
    let output = in_time("the report", running.wait_with_output()).await.unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(report["failures"], serde_json::json!(["the test was interrupted"]));
    assert_eq!(report["moves"], site.database.count("actions").await);
}

async fn add_tls(server: SocketAddr, folder: &Path) -> SocketAddr {
    make_certificates(folder).await;
    let certificate = CertificateDer::from_pem_file(folder.join("server.crt")).unwrap();
    let key = PrivateKeyDer::from_pem_file(folder.join("server.key")).unwrap();
    #[expect(deprecated, reason = "it takes the provider that the load tester has")]
    let config =
        ServerConfig::builder().with_no_client_auth().with_single_cert(vec![certificate], key);
    let tls = TlsAcceptor::from(Arc::new(config.unwrap()));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            let client = tls.accept(client);
            tokio::spawn(async move {
                let mut client = client.await?;
                let mut server = TcpStream::connect(server).await?;
                tokio::io::copy_bidirectional(&mut client, &mut server).await
            });
        }
    });
    address
}

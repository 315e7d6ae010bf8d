//! The `parlor` program, as an operator starts it.

use std::{net::SocketAddr, path::Path, process::Stdio};

use parlor_faults::Process;
use parlor_shared::{games::CATALOG, protocol::CloseCode};
use tempfile::TempDir;
use tokio::{net::TcpListener, process::Command};

use crate::harness::{BackEnd, Database, Player, in_time, redis_url};

pub fn program(name: &str, folder: &Path) -> Command {
    let mut command = Command::new(parlor_faults::program(name).unwrap());
    command.current_dir(folder).env_clear().kill_on_drop(true);
    command
}

pub fn parlor(folder: &Path) -> Command {
    let mut command = program("parlor", folder);
    command.env("PARLOR_BIND", "127.0.0.1:0");
    command
}

async fn serve(command: &mut Command) -> (Process, SocketAddr) {
    let server = Process::serve(command.stderr(Stdio::null())).await.unwrap();
    let address = server.address;
    (server, address)
}

/// The message of a program that must refuse to start.
pub async fn refusal(command: &mut Command) -> String {
    let output = in_time("the program to stop", command.output()).await.unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(2), "{said}");
    said
}

#[tokio::test]
async fn sigterm_saves_every_move_on_both_back_ends() {
    for back_end in [BackEnd::Sqlite, BackEnd::PostgresAndRedis] {
        let folder = TempDir::new().unwrap();
        let database = Database::create(back_end, &folder.path().join("parlor-data")).await;
        let mut command = parlor(folder.path());
        if let Some(url) = database.url() {
            command.args(["serve", "--database-url", url]).env("PARLOR_REDIS_URL", redis_url());
        }
        let (mut server, address) = serve(&mut command).await;
        let http = crate::harness::contract::http_client();
        let guest = http.post(format!("http://{address}/api/v1/guests")).send().await.unwrap();
        let mut player = Player::connect(address, guest.json().await.unwrap(), CATALOG).await;
        player.start("blocks", "classic").await;
        let stall = database.stall().await;
        player.play(5).await;

        server.signal("TERM").await.unwrap();
        assert_eq!(player.closed().await.0, CloseCode::Restarting);
        stall.end().await;
        assert!(server.ended().await.unwrap().success());
        assert_eq!(database.count("actions").await, 5);
    }
}

#[tokio::test]
async fn a_busy_port_or_data_folder_is_named() {
    let folder = TempDir::new().unwrap();
    let other_folder = TempDir::new().unwrap();
    let (_server, address) = serve(&mut parlor(folder.path())).await;
    let said = refusal(parlor(other_folder.path()).args(["--bind", &address.to_string()])).await;
    assert!(
        said.contains(&format!("cannot listen on {address}")) && said.contains("in use"),
        "{said}"
    );
    let said = refusal(&mut parlor(folder.path())).await;
    assert!(said.contains("parlor-data") && said.contains("another Parlor server"), "{said}");
}

#[tokio::test]
async fn a_wrong_url_is_named_without_its_password() {
    let folder = TempDir::new().unwrap();
    // Ours, so that nothing else can answer there; it hangs up on every caller.
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let deaf = listener.local_addr().unwrap();
    tokio::spawn(async move { while listener.accept().await.is_ok() {} });
    let mut missing = url::Url::parse(
        Database::create(BackEnd::PostgresAndRedis, folder.path()).await.url().unwrap(),
    )
    .unwrap();
    missing.set_password(Some("hunter2")).unwrap();
    missing.set_path("no_such_database");
    let cases = [
        (
            "--database-url",
            format!("postgres://ann:hunter2@{deaf}/parlor"),
            format!("Postgres at postgres://{deaf}/parlor"),
        ),
        ("--database-url", missing.into(), "\"no_such_database\" does not exist\n".into()),
        (
            "--database-url",
            format!("mysql://ann:hunter2@{deaf}"),
            "--database-url has the wrong scheme".into(),
        ),
        (
            "--database-url",
            format!("postgres://ann:hunter2/@{deaf}"),
            "--database-url is not a URL".into(),
        ),
        ("--redis-url", format!("redis://:hunter2@{deaf}"), format!("Redis at redis://{deaf}")),
        ("--trusted-proxy", "nginx".into(), "--trusted-proxy \"nginx\" is not an address".into()),
        ("--web-dir", "nowhere".into(), "--web-dir nowhere has no index.html".into()),
        ("--keep-runs", "0".into(), "invalid value '0' for '--keep-runs".into()),
        ("--bind", "8080".into(), "--bind \"8080\" is not an address".into()),
    ];
    for (flag, value, expected) in cases {
        let said = refusal(parlor(folder.path()).args([flag, &value])).await;
        assert!(said.contains(&expected) && !said.contains("hunter2"), "{said}");
    }
    let help = parlor(folder.path())
        .env("PARLOR_DATABASE_URL", "hunter2")
        .arg("--help")
        .output()
        .await
        .unwrap();
    let help = String::from_utf8(help.stdout).unwrap();
    assert!(help.contains("PARLOR_DATABASE_URL") && !help.contains("hunter2"));
}

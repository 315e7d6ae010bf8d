//! Secrets are safe on the way to Postgres and Redis, and never reach the log.

use std::fs;

use parlor_faults::{Postgres, Process, Redis, program};
use parlor_shared::{
    games::CATALOG,
    protocol::{
        Event, Format, Request, VERSION,
        api::{Guest, Key},
    },
};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

use crate::harness::{Client, Player, await_event, eventually, make_certificates};

const PASSWORD: &str = "hunter2-hunter2-hunter2";

#[tokio::test]
async fn postgres_and_redis_are_reached_by_verified_tls_and_the_fullest_log_has_no_secret() {
    let folder = TempDir::new().unwrap();
    let file = |name| folder.path().join(name);
    make_certificates(folder.path()).await;
    fs::create_dir(file("other")).unwrap();
    make_certificates(&file("other")).await;
    let postgres = Postgres::create().await.unwrap();
    postgres.require_tls(&file("server.crt"), &file("server.key")).await.unwrap();
    let postgres_address = postgres.start().await.unwrap();
    let flags = format!(
        "--port 0 --tls-cert-file server.crt --tls-key-file server.key --tls-auth-clients no \
         --requirepass {PASSWORD}"
    );
    let flags: Vec<_> = flags.split_whitespace().collect();
    let redis = Redis::start_with(folder.path(), "--tls-port", &flags).await.unwrap();
    let serve = async |postgres_query: &str, authority: Option<&str>| {
        let mut command = Command::new(program("parlor").unwrap());
        let database = format!("postgres://parlor:{PASSWORD}@{postgres_address}/postgres");
        command
            .env_clear()
            .current_dir(folder.path())
            .stderr(fs::File::create(file("log")).unwrap());
        command
            .args(["--database-url", &format!("{database}?password={PASSWORD}&{postgres_query}")]);
        command.args(["--redis-url", &format!("rediss://:{PASSWORD}@{}", redis.address)]);
        command.args(["--operator-token", PASSWORD, "--log", "trace", "--min-move-ms", "0"]);
        Process::serve(command.envs(authority.map(|file| ("SSL_CERT_FILE", file)))).await
    };
    let log = || fs::read_to_string(file("log")).unwrap();

    let verified = "sslmode=verify-full&sslrootcert=ca.crt";
    for (query, service, cause) in [
        ("sslmode=disable", "cannot use Postgres", "no encryption"),
        ("sslmode=verify-full", "cannot use Postgres", "UnknownIssuer"),
        ("sslmode=require&sslrootcert=other/ca.crt", "cannot use Postgres", "certificate"),
        ("sslrootcert=other/ca.crt", "cannot use Postgres", "certificate"),
        ("sslMode=verify-full", "--database-url", "\"sslMode\", which is not known"),
        (verified, "cannot use Redis", "UnknownIssuer"),
    ] {
        assert!(serve(query, None).await.is_err());
        assert!(
            log().contains(service) && log().contains(cause) && !log().contains(PASSWORD),
            "{}",
            log()
        );
    }

    let server = serve(verified, Some("ca.crt")).await.unwrap_or_else(|_| panic!("{}", log()));
    let http = crate::harness::contract::http_client();
    let url = |path| format!("http://{}{path}", server.address);
    let guest: Guest = http.post(url("/api/v1/guests")).send().await.unwrap().json().await.unwrap();
    let mut player = Player::connect(server.address, guest.clone(), CATALOG).await;
    player
        .send(Request::Follow { game: "stack".into(), board: "slide-5".into(), friends: false })
        .await;
    player.start("stack", "slide-5").await;
    player.win().await;
    await_event!(player, Event::Standings { total: 1, .. });
    assert_eq!(http.get(url("/metrics")).bearer_auth(PASSWORD).send().await.unwrap().status(), 200);

    let name = "\"<b>%s{}\\n";
    player.api.text("PATCH /me", json!({ "name": name })).await;
    let export: Value = player.api.get("/me/export").await;
    assert_eq!(export["account"]["me"]["name"], name);
    let key: Key = player.api.call("POST /me/recovery-code", Value::Null).await;
    let recovered: Guest = player.api.call("POST /recover", json!({ "code": key.code })).await;

    let mut script = Client::open(server.address, Format::Json, &[]).await;
    script.send(Request::Hello { protocol: VERSION, token: Some(guest.token.clone()) }).await;
    script.send_bytes(r#"{"type":"resume","run":"\nERROR forged \u001b[2J"}"#.into()).await;
    script.closed().await;
    eventually("the last line", async || log().contains("forged")).await;
    let log = log();
    assert!(!log.contains("\nERROR forged") && !log.contains('\x1b'));
    let token_in_hex: String = guest.token.bytes().map(|byte| format!("{byte:02x}")).collect();
    for secret in [PASSWORD, &guest.token, &token_in_hex, &key.code, &recovered.token] {
        assert_eq!(log.lines().find(|line| line.contains(secret)), None);
    }
}

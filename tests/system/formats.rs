//! What an earlier version stored, wrote and said must still be understood. Each folder of
//! `tests/fixtures` was recorded by `tests/fixtures/record`, and is never changed.

use std::{
    fs,
    path::{Path, PathBuf},
};

use parlor_server::ServiceUrl;
use parlor_shared::{
    games::CATALOG,
    protocol::{ClientMessage, Event, Format, Request, api::Guest},
    replay::file,
    run::Action,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::harness::{BackEnd, Client, DAY, Database, Site, eventually};

const BACK_ENDS: [(BackEnd, &str); 2] =
    [(BackEnd::Sqlite, "sqlite"), (BackEnd::PostgresAndRedis, "postgres")];
/// Values that depend on when the exchange takes place. Only their kind is compared.
const TIMES: [&str; 7] =
    ["now", "ended_at", "clock_ms", "time_ms", "rank_key", "next_at", "paused_ms"];

/// What a client asked of the stored database, and was told.
#[derive(Serialize, Deserialize)]
struct Exchange {
    token: String,
    pages: Vec<(String, Value)>,
    turns: Vec<Turn>,
}

/// MessagePack frames, in hex.
#[derive(Serialize, Deserialize)]
struct Turn {
    sent: String,
    received: Vec<String>,
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures")
}

fn versions() -> Vec<PathBuf> {
    let entries = fs::read_dir(fixtures()).unwrap().map(|entry| entry.unwrap().path());
    let versions: Vec<_> = entries.filter(|path| path.is_dir()).collect();
    assert!(!versions.is_empty());
    versions
}

#[test]
fn the_replay_files_of_every_version_pass() {
    for version in versions() {
        for game in ["blocks", "pour", "stack"] {
            let bytes = fs::read(version.join(format!("{game}.jsonl"))).unwrap();
            let replay = file::check(&bytes, CATALOG).unwrap().replay;
            assert!(replay.run.game == game && replay.steps.len() > 2);
        }
    }
}

#[tokio::test]
async fn the_databases_of_every_version_open_and_give_its_client_the_same_answers() {
    for version in versions() {
        for (back_end, name) in BACK_ENDS {
            let site = restore(back_end, &version).await;
            let recorded = fs::read(version.join(format!("{name}-exchange.json"))).unwrap();
            let Exchange { token, pages, turns } = serde_json::from_slice(&recorded).unwrap();
            for (path, then) in pages {
                assert_kept(&then, &site.api(&token).get(&path).await, &path);
            }
            let mut socket = Client::open(site.address(), Format::MessagePack, &[]).await;
            for Turn { sent, received } in turns {
                let answers = take_turn(&mut socket, hex::decode(&sent).unwrap()).await;
                for then in received {
                    let then = hex::decode(then).unwrap();
                    let is_unknown =
                        Format::MessagePack.decode_server(&then).unwrap() == Event::Unknown.into();
                    let then = document(&then);
                    let now = answers
                        .iter()
                        .map(|it| document(it))
                        .find(|now| now.get("type") == then.get("type"));
                    assert!(!is_unknown, "{then}");
                    assert_kept(&then, &now.unwrap_or_default(), &sent);
                }
            }
        }
    }
}

#[tokio::test]
async fn the_logs_of_every_version_are_packed_whole() {
    for version in versions() {
        for (back_end, name) in BACK_ENDS {
            let mut site = restore(back_end, &version).await;
            let recorded = fs::read(version.join(format!("{name}-exchange.json"))).unwrap();
            let api = site.api(&serde_json::from_slice::<Exchange>(&recorded).unwrap().token);
            // By then every run has begun, and none is old enough to be packed.
            site.clock.advance(std::time::Duration::from_mins(9));
            let before = api.get::<Value>("/me/export").await["runs"].take();
            site.clock.advance(std::time::Duration::from_hours(1));
            site.restart().await;
            let unpacked = "actions JOIN runs ON id = run_id WHERE ended_at IS NOT NULL";
            eventually("packed logs", async || site.database.count(unpacked).await == 0).await;
            assert_eq!(site.database.count("packed_logs").await, 4);
            assert_eq!(api.get::<Value>("/me/export").await["runs"], before);
        }
    }
}

/// A later version may add fields and trailing elements, and may change nothing.
fn assert_kept(then: &Value, now: &Value, at: &str) {
    match then {
        Value::Object(fields) => {
            for (name, then) in fields {
                if TIMES.contains(&name.as_str()) {
                    assert_eq!(then.is_number(), now[name].is_number(), "{at}/{name}");
                } else {
                    assert_kept(then, &now[name], &format!("{at}/{name}"));
                }
            }
        }
        Value::Array(items) => {
            (0..)
                .zip(items)
                .for_each(|(index, then): (usize, _)| assert_kept(then, &now[index], at));
        }
        _ => assert_eq!(then, now, "{at}"),
    }
}

fn document(frame: &[u8]) -> Value {
    let mut document: Value = rmp_serde::from_slice(frame).unwrap();
    // An answer is `[1, seq, time_ms, unsaved, diff…]`.
    if let Some(answer) = document.as_array_mut() {
        answer[2..4].fill(Value::Null);
    }
    document
}

/// The frames that come before the pong that follows.
async fn take_turn(socket: &mut Client, frame: Vec<u8>) -> Vec<Vec<u8>> {
    socket.send_bytes(frame).await;
    socket.drain().await;
    socket.received.pop();
    std::mem::take(&mut socket.received)
}

async fn restore(back_end: BackEnd, version: &Path) -> Site {
    if back_end == BackEnd::Sqlite {
        let copy = |to: &Path| fs::copy(version.join("sqlite.db"), to.join("parlor.db")).unwrap();
        return Site::configured(back_end, |config| assert!(copy(&config.data_dir) > 0)).await;
    }
    let database = Database::create(back_end, version).await;
    database.execute(&fs::read_to_string(version.join("postgres.sql")).unwrap()).await;
    let url = database.url().map(|url| ServiceUrl::postgres(url).unwrap());
    // Without Redis, where an earlier copy of this database may have left its rankings.
    let mut site = Site::configured(back_end, |config| {
        config.database_url = url;
        config.redis_url = None;
    })
    .await;
    site.database = database;
    site
}

#[tokio::test]
#[ignore = "it writes a new fixture: use tests/fixtures/record"]
async fn record() {
    let version = fixtures().join(std::env::var("PARLOR_FIXTURE").unwrap());
    fs::create_dir(&version).expect("a fixture is never replaced");
    for (back_end, name) in BACK_ENDS {
        let site = Site::start(back_end).await;
        let (guest, requests) = live_a_little(&site, &version).await;
        dump(&site.database, &version).await;

        let site = restore(back_end, &version).await;
        let mut exchange = Exchange { token: guest.token, pages: Vec::new(), turns: Vec::new() };
        let boards = [DAY, "week-2030-02-25"].map(|board| format!("/leaderboards/pour/{board}"));
        let own = ["/me", "/me/runs", "/me/games/pour", "/me/friends", "/me/settings", "/dailies"];
        for path in own.map(String::from).into_iter().chain(boards) {
            let answer = site.api(&exchange.token).get(&path).await;
            exchange.pages.push((path, answer));
        }
        let mut socket = Client::open(site.address(), Format::MessagePack, &[]).await;
        for request in requests {
            let sent = Format::MessagePack.encode(&request);
            let received = take_turn(&mut socket, sent.clone()).await.into_iter().map(hex::encode);
            exchange.turns.push(Turn { sent: hex::encode(sent), received: received.collect() });
        }
        let text = serde_json::to_string(&exchange).unwrap() + "\n";
        fs::write(version.join(format!("{name}-exchange.json")), text).unwrap();
    }
}

/// Leaves a result in each game, a friend and an open run. Returns the messages that finish it.
async fn live_a_little(site: &Site, version: &Path) -> (Guest, Vec<ClientMessage>) {
    let [mut player, friend] = site.guests().await;
    for (game, mode) in
        [("pour", "daily"), ("pour", "easy-1"), ("stack", "tower-flip"), ("blocks", "power")]
    {
        let snapshot = if mode == "daily" {
            player.race(site, game).await
        } else {
            player.start(game, mode).await
        };
        site.clock.advance(std::time::Duration::from_secs(100));
        if game == "blocks" {
            player.play(12).await;
            player.resign().await;
        } else {
            player.win().await;
        }
        let file =
            player.api.text(&format!("GET /runs/{}/file", snapshot.run.id), Value::Null).await;
        fs::write(version.join(format!("{game}.jsonl")), file).unwrap();
    }
    player.befriend(&friend).await;
    // The friend code is made when it is first asked for.
    player.api.order("GET /me/friends").await;
    player.api.text("PUT /me/settings", json!({ "language": "km" })).await;
    player.start("pour", "easy-2").await;
    player.play(2).await;
    player.until_saved().await;
    eventually("an empty outbox", async || site.database.count("outbox").await == 0).await;

    let hello = Request::Hello { protocol: 1, token: Some(player.guest.token.clone()) };
    let opening = [hello.into(), player.replica().tail().resume().into()];
    let refused = ClientMessage::act(3, &Action::Resign);
    let moves = (3..).zip(player.line()).map(|(seq, action)| ClientMessage::act(seq, &action));
    (player.guest.clone(), opening.into_iter().chain([refused]).chain(moves).collect())
}

async fn dump(database: &Database, version: &Path) {
    let Some(url) = database.url() else {
        let file = version.join("sqlite.db");
        let small_copy = format!("PRAGMA page_size = 512; VACUUM INTO '{}'", file.display());
        return database.execute(&small_copy).await;
    };
    let flags = ["--inserts", "--no-owner", "--no-privileges", url];
    let dump = tokio::process::Command::new("pg_dump").args(flags).output().await.unwrap();
    assert!(dump.status.success());
    let dump = String::from_utf8(dump.stdout).unwrap();
    let is_noise =
        |line: &str| line.is_empty() || ["--", "\\", "SET "].iter().any(|it| line.starts_with(it));
    let statements: Vec<_> = dump.lines().filter(|line| !is_noise(line)).collect();
    fs::write(version.join("postgres.sql"), statements.join("\n") + "\n").unwrap();
}

//! Past a limit the refusal is quick and names its cause, and nobody else is touched by it.

use std::time::Duration;

use futures_util::future::join_all;
use parlor_server::{Limits, Rate, TrustedProxies};
use parlor_shared::{
    protocol::{
        CloseCode, ErrorCode, Event, Format, Request,
        api::{BotRequest, Code, ErrorBody, Guest, Key},
    },
    run::Action,
};
use reqwest::Method;
use reqwest_middleware::RequestBuilder;
use serde_json::Value;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpSocket, TcpStream},
};

use crate::harness::{BackEnd, Client, OPERATOR_TOKEN, Site, await_event, eventually, in_time};

/// So many at once, and no more while a test lasts.
const fn only(count: u32) -> Rate {
    Rate::per_hour(1).with_burst(count)
}

pub async fn site_with(limits: Limits) -> Site {
    Site::configured(BackEnd::Sqlite, |config| config.limits = limits).await
}

async fn new_bot(site: &Site) -> Guest {
    let order = site.request(Method::POST, "/api/v1/bots").bearer_auth(OPERATOR_TOKEN);
    let response = order.json(&BotRequest { count: 1 }).send().await.unwrap();
    response.json::<Vec<Guest>>().await.unwrap().remove(0)
}

async fn status(request: RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

async fn assert_too_many(request: RequestBuilder, what: &str) {
    let response = request.send().await.unwrap();
    assert_eq!(response.status(), 429);
    let error = response.json::<ErrorBody>().await.unwrap().error;
    assert!(error.code == ErrorCode::TooFast && error.message.contains(what), "{error}");
}

async fn assert_no_socket_for(site: &Site, guest: &Guest, what: &str) {
    let bearer = format!("Bearer {}", guest.token);
    let mut socket =
        Client::open(site.address(), Format::Json, &[("authorization", &bearer)]).await;
    socket.say_hello().await;
    let (code, reason) = socket.closed().await;
    assert!(code == CloseCode::TooMany && reason.contains(what), "{code:?} {reason}");
}

#[tokio::test]
async fn a_classroom_behind_one_address_meets_no_default_limit() {
    let site = site_with(Limits::default()).await;
    let pupil = async |_| {
        assert_eq!(status(site.request(Method::POST, "/api/v1/session")).await, 200);
        let mut pupil = site.guest().await;
        let second_tab = site.socket_for(pupil.guest.clone()).await;
        site.get::<Value>(&pupil, "/dailies").await;
        pupil.start("pour", "easy-1").await;
        (pupil.win().await.coins_paid, pupil, second_tab)
    };
    assert!(join_all((0..60).map(pupil)).await.iter().all(|(coins, ..)| *coins > 0));
}

#[tokio::test]
async fn a_torrent_of_actions_closes_its_socket_and_loses_none_of_them() {
    let site = site_with(Limits { frames_per_socket: only(20), ..Limits::default() }).await;
    for (guest, is_limited) in [(site.new_guest().await, true), (new_bot(&site).await, false)] {
        let mut player = site.socket_for(guest).await;
        player.start("pour", "hard").await;
        for action in [player.line()[0].clone(), Action::Undo].iter().cycle().take(30) {
            player.act_without_waiting(action).await;
        }
        if is_limited {
            assert_eq!(
                player.closed().await,
                (CloseCode::TooMany, "too many frames a second".into())
            );
            assert_eq!(player.reconnect(site.address()).await.saved, 18, "after hello and start");
        }
        player.await_answers().await;
        assert_eq!(player.run().seq(), 30);
    }
}

#[tokio::test]
async fn a_player_who_asks_too_much_is_refused_and_can_still_move() {
    let site = site_with(Limits { requests_per_player: only(3), ..Limits::default() }).await;
    let mut player = site.guest().await;
    let other = site.guest().await;
    let me = |token: &str| site.request(Method::GET, "/api/v1/me").bearer_auth(token);
    player.start("pour", "hard").await;
    assert_eq!(status(me(&player.guest.token)).await, 200);

    assert_too_many(me(&player.guest.token), "requests of this player").await;
    player.ask_to_start("pour", "easy", None).await;
    assert_eq!(player.error().await, ErrorCode::TooFast);
    player.play(5).await;
    player.until_saved().await;
    assert_eq!(status(me(&other.guest.token)).await, 200);
}

#[tokio::test]
async fn an_address_that_asks_too_much_is_refused_but_not_for_its_bots_or_the_operator() {
    let site = site_with(Limits { requests_per_address: only(3), ..Limits::default() }).await;
    let guest = site.new_guest().await;
    let bot = new_bot(&site).await;
    let me = |token: &str| site.request(Method::GET, "/api/v1/me").bearer_auth(token);
    for _ in 0..5 {
        assert_eq!(status(me(&bot.token)).await, 200);
        site.socket_for(bot.clone()).await;
    }
    assert_eq!([status(me("a guess")).await, status(me(&guest.token)).await], [401, 200]);

    assert_too_many(me(&guest.token), "requests from this address").await;
    assert_no_socket_for(&site, &guest, "requests from this address").await;
    new_bot(&site).await;
    assert_eq!(status(site.request(Method::GET, "/readyz")).await, 200);
}

#[tokio::test]
async fn sockets_are_counted_by_player_and_by_address_until_they_close() {
    let limits = Limits { sockets_per_player: 2, sockets_per_address: 3, ..Limits::default() };
    let site = site_with(limits).await;
    let mut bots = Vec::new();
    for _ in 0..4 {
        bots.push(site.socket_for(new_bot(&site).await).await);
    }
    let first = site.guest().await;
    let second_tab = site.socket_for(first.guest.clone()).await;
    assert_no_socket_for(&site, &first.guest, "sockets of this player").await;
    eventually("the refused socket's end", async || site.metric("parlor_sockets").await == 6).await;
    let other = site.guest().await;
    assert_no_socket_for(&site, &other.guest, "sockets from this address").await;

    drop(second_tab);
    eventually("the sockets' end", async || site.metric("parlor_sockets").await == 6).await;
    site.socket_for(first.guest.clone()).await;
}

#[tokio::test]
async fn a_full_node_turns_new_players_away_and_keeps_serving_its_own() {
    let site = site_with(Limits { players: 2, ..Limits::default() }).await;
    let mut player = site.guest().await;
    let leaver = site.guest().await;
    let late = site.new_guest().await;
    player.start("pour", "hard").await;
    assert_no_socket_for(&site, &late, "players on this server").await;
    let readiness = site.request(Method::GET, "/readyz").send().await.unwrap();
    assert_eq!(readiness.status(), 503);
    assert!(readiness.text().await.unwrap().contains("full"));
    assert_eq!(status(site.request(Method::GET, "/readyz?even_if_full=1")).await, 200);

    player.reconnect(site.address()).await;
    player.win().await;
    drop(leaver);
    eventually("room", async || status(site.request(Method::GET, "/readyz")).await == 200).await;
    site.socket_for(late).await;
}

#[tokio::test]
async fn new_guests_are_limited_by_address_and_those_who_return_are_not() {
    let site = site_with(Limits { guests_per_address: only(2), ..Limits::default() }).await;
    let post = |route| site.request(Method::POST, &format!("/api/v1/{route}"));
    assert_eq!(status(post("guests").header("origin", "https://elsewhere.example")).await, 403);
    let guest = site.new_guest().await;
    assert_eq!(status(post("session")).await, 200);

    assert_too_many(post("guests"), "new guests").await;
    assert_too_many(post("session"), "new guests").await;
    assert_eq!(status(post("session").bearer_auth(guest.token)).await, 200);
    new_bot(&site).await;
}

#[tokio::test]
async fn only_wrong_recovery_codes_count_against_an_address() {
    let site =
        site_with(Limits { failed_recoveries_per_address: only(2), ..Limits::default() }).await;
    let key: Key = site.guest().await.api.call("POST /me/recovery-code", Value::Null).await;
    let recover =
        |method, path, code: &str| site.request(method, path).json(&Code { code: code.into() });
    for (code, expected) in
        [(&*key.code, 200), ("AAAA", 404), (&key.code, 200), (&key.code, 200), ("", 404)]
    {
        assert_eq!(status(recover(Method::POST, "/api/v1/recover", code)).await, expected);
    }
    assert_too_many(recover(Method::POST, "/api/v1/recover", &key.code), "recovery codes").await;
    assert_too_many(recover(Method::PUT, "/api/v1/session", &key.code), "recovery codes").await;
}

#[tokio::test]
async fn a_forwarded_address_is_believed_only_from_a_named_proxy() {
    for (proxy, second_status) in [("127.0.0.1/32", 401), ("10.0.0.0/8", 429)] {
        let site = Site::configured(BackEnd::Sqlite, |config| {
            config.limits.requests_per_address = only(1);
            config.trusted_proxies = TrustedProxies(vec![proxy.parse().unwrap()]);
        })
        .await;
        let from =
            |hops| status(site.request(Method::GET, "/api/v1/me").header("x-forwarded-for", hops));
        let statuses =
            [from("192.0.2.1").await, from("192.0.2.2").await, from("192.0.2.3, 192.0.2.1").await];
        assert_eq!(statuses, [401, second_status, 429], "behind {proxy}");
    }
}

/// All that the server says before it closes the connection.
async fn reply_to(site: &Site, sent: &str) -> String {
    let mut stream = TcpStream::connect(site.address()).await.unwrap();
    let mut reply = Vec::new();
    stream.write_all(sent.as_bytes()).await.ok();
    in_time("the connection's end", stream.read_to_end(&mut reply)).await.ok();
    String::from_utf8(reply).unwrap()
}

#[tokio::test]
async fn a_request_that_dawdles_is_ended() {
    let moment = Duration::from_millis(300);
    let site = site_with(Limits { time_for_headers: moment, ..Limits::default() }).await;
    assert_eq!(reply_to(&site, "").await, "");
    assert_eq!(reply_to(&site, "GET /healthz HTTP/1.1\r\nhost: parl").await, "");
    let site = site_with(Limits { time_for_request: moment, ..Limits::default() }).await;
    let half_a_body = format!(
        "POST /api/v1/bots HTTP/1.1\r\nauthorization: Bearer {OPERATOR_TOKEN}\r\n\
         content-type: application/json\r\ncontent-length: 99\r\n\r\n{{"
    );
    assert!(reply_to(&site, &half_a_body).await.starts_with("HTTP/1.1 503"));
}

#[tokio::test]
async fn a_named_proxy_keeps_its_idle_connection_for_longer_than_a_stranger() {
    let site = Site::configured(BackEnd::Sqlite, |config| {
        config.limits.time_for_headers = Duration::from_millis(300);
        config.trusted_proxies = TrustedProxies(vec!["127.0.0.2/32".parse().unwrap()]);
    })
    .await;
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 2], 0).into()).unwrap();
    let mut proxy = socket.connect(site.address()).await.unwrap();
    assert_eq!(reply_to(&site, "").await, "");

    proxy.write_all(b"GET /healthz HTTP/1.1\r\nconnection: close\r\n\r\n").await.unwrap();
    let mut reply = String::new();
    in_time("the answer", proxy.read_to_string(&mut reply)).await.unwrap();
    assert!(reply.starts_with("HTTP/1.1 200"), "{reply}");
}

#[tokio::test]
async fn an_address_holds_only_so_many_connections_and_so_much_header() {
    let site = site_with(Limits { connections_per_address: 2, ..Limits::default() }).await;
    let endless = format!("GET / HTTP/1.1\r\ncookie: {}", "a".repeat(64 * 1024));
    assert!(reply_to(&site, &endless).await.starts_with("HTTP/1.1 431"));

    let mut player = site.guest().await;
    let idle = join_all([(); 2].map(|()| TcpStream::connect(site.address()))).await;
    let reply = reply_to(&site, "").await;
    assert!(reply.starts_with("HTTP/1.1 429") && reply.contains("too many connections"), "{reply}");
    player.send(Request::Ping { sent: 1 }).await;
    await_event!(player, Event::Pong { sent: 1, .. });
    drop(idle);
}

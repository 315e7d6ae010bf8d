//! Identity, and the routes for operators.

use parlor_shared::protocol::{
    CloseCode, ErrorCode, Event, Format, Me, Request,
    api::{ErrorBody, Rename},
};
use reqwest::{Method, header::SET_COOKIE};
use reqwest_middleware::RequestBuilder;

use crate::harness::{Client, OPERATOR_TOKEN, Site, await_event};

on_both_back_ends!(
    a_browser_is_known_by_a_cookie_that_scripts_cannot_read,
    a_page_of_another_origin_cannot_use_or_replace_the_cookie,
    a_socket_without_a_known_token_is_told_why,
    a_name_stays_text_and_a_bad_one_is_refused,
    every_api_error_has_a_code_and_a_message,
    health_is_public_and_metrics_are_the_operators,
);

async fn failure(request: RequestBuilder) -> (u16, ErrorCode) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), response.json::<ErrorBody>().await.unwrap().error.code)
}

/// The player and the whole `Set-Cookie` header.
async fn open_session(site: &Site, cookie: &str) -> (Me, String) {
    let response = site
        .request(Method::POST, "/api/v1/session")
        .header("cookie", cookie)
        .send()
        .await
        .unwrap();
    let set_cookie = response.headers()[SET_COOKIE].to_str().unwrap().to_owned();
    (response.json().await.unwrap(), set_cookie)
}

async fn a_browser_is_known_by_a_cookie_that_scripts_cannot_read(site: Site) {
    let (first, set_cookie) = open_session(&site, "").await;
    assert!(set_cookie.contains("HttpOnly") && !set_cookie.contains("Secure"), "{set_cookie}");
    let cookie = set_cookie.split(';').next().unwrap();
    assert_eq!(open_session(&site, &format!("other=1; {cookie}")).await.0, first);

    let origin = format!("http://{}", site.address());
    let mut socket = Client::open(
        site.address(),
        Format::MessagePack,
        &[("cookie", cookie), ("origin", &origin)],
    )
    .await;
    socket.say_hello().await;
    assert_eq!(await_event!(socket, Event::Welcome { me, .. } => me), first);

    let token = cookie.split_once('=').unwrap().1.as_bytes();
    let stored: Vec<Vec<u8>> = site.database.column("SELECT hash FROM tokens").await;
    assert!(stored.len() == 1 && stored[0].len() == 32 && !token.starts_with(&stored[0]));
}

async fn a_page_of_another_origin_cannot_use_or_replace_the_cookie(site: Site) {
    let set_cookie = open_session(&site, "").await.1;
    let headers = [
        ("cookie", set_cookie.split(';').next().unwrap()),
        ("origin", "https://elsewhere.example"),
    ];
    let mut socket = Client::open(site.address(), Format::MessagePack, &headers).await;
    socket.say_hello().await;
    let (code, reason) = socket.closed().await;
    assert!(code == CloseCode::Unauthorized && reason.contains("Origin"), "{reason}");

    let session = site.request(Method::POST, "/api/v1/session").header("origin", headers[1].1);
    assert_eq!(failure(session).await, (403, ErrorCode::Forbidden));
}

async fn a_socket_without_a_known_token_is_told_why(site: Site) {
    let hellos = [
        (1, None, CloseCode::Unauthorized),
        (1, Some("guess\0".to_owned()), CloseCode::Unauthorized),
        (2, Some(site.new_guest().await.token), CloseCode::WrongVersion),
    ];
    for (protocol, token, code) in hellos {
        let mut socket = Client::open(site.address(), Format::Json, &[]).await;
        socket.send(Request::Hello { protocol, token }).await;
        assert_eq!(socket.closed().await.0, code);
    }
}

async fn a_name_stays_text_and_a_bad_one_is_refused(site: Site) {
    let player = site.guest().await;
    let rename = |name: &str| {
        let request = site.request(Method::PATCH, "/api/v1/me").bearer_auth(&player.guest.token);
        request.json(&Rename { name: name.into() })
    };
    for name in ["ខ្មែរ", "'); DROP TABLE runs;--", "<img src=x>"] {
        rename(name).send().await.unwrap().error_for_status().unwrap();
        assert_eq!(site.get::<Me>(&player, "/me").await.name, name);
    }
    for name in ["", "nul\0", "right\u{202E}to left"] {
        assert_eq!(failure(rename(name)).await, (400, ErrorCode::BadName));
    }
    assert_eq!(site.get::<Me>(&player, "/me").await.name, "<img src=x>");
    rename(&"ស្ត្រើ".repeat(30)).send().await.unwrap().error_for_status().unwrap();
    assert_eq!(site.get::<Me>(&player, "/me").await.name, "ស្ត្រើ".repeat(24));
}

async fn every_api_error_has_a_code_and_a_message(site: Site) {
    let token = site.new_guest().await.token;
    let call =
        |method, path: &str| site.request(method, &format!("/api/v1{path}")).bearer_auth(&token);
    let rename = |body: String| {
        call(Method::PATCH, "/me").header("content-type", "application/json").body(body)
    };
    let cases = [
        (site.request(Method::GET, "/api/v1/me"), 401, ErrorCode::Unauthorized),
        (site.request(Method::GET, "/ws"), 400, ErrorCode::BadRequest),
        (site.request(Method::GET, "/assets/..%2Fparlor.db"), 404, ErrorCode::NotFound),
        (call(Method::POST, "/bots"), 401, ErrorCode::Unauthorized),
        (call(Method::GET, "/nothing"), 404, ErrorCode::NotFound),
        (call(Method::DELETE, "/dailies"), 405, ErrorCode::BadRequest),
        (call(Method::GET, "/me/runs?limit=101"), 400, ErrorCode::BadRequest),
        (call(Method::GET, "/me/runs?before=x"), 400, ErrorCode::BadRequest),
        (call(Method::GET, "/me/games/%00"), 404, ErrorCode::NotFound),
        (call(Method::GET, "/me/games/%FF"), 400, ErrorCode::BadRequest),
        (call(Method::GET, "/leaderboards/pour/2030-03-02"), 404, ErrorCode::NotFound),
        (call(Method::GET, "/leaderboards/pour/easy"), 404, ErrorCode::NotFound),
        (rename("{".into()), 400, ErrorCode::BadRequest),
        (rename(" ".repeat(17_000)), 413, ErrorCode::TooLarge),
    ];
    for (request, status, code) in cases {
        let described = format!("{request:?}");
        assert_eq!(failure(request).await, (status, code), "{described}");
    }
}

async fn health_is_public_and_metrics_are_the_operators(site: Site) {
    for path in ["/healthz", "/readyz"] {
        assert_eq!(site.request(Method::GET, path).send().await.unwrap().status(), 200);
    }
    let mut player = site.guest().await;
    for token in [&player.guest.token, &OPERATOR_TOKEN[1..]] {
        let metrics = site.request(Method::GET, "/metrics").bearer_auth(token);
        assert_eq!(failure(metrics).await, (401, ErrorCode::Unauthorized));
    }
    player.start("pour", "hard").await;
    player.play(3).await;
    assert_eq!(site.metric("parlor_actions_total").await, 3);
    assert_eq!(site.metric("parlor_sockets").await, 1);
    assert_eq!(site.metric("parlor_open_runs").await, 1);
}

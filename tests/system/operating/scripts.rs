//! What a script gets: read-only keys, `today`, and the time to wait after a refusal.

use parlor_server::Rate;
use parlor_shared::protocol::{
    ClubPage, ErrorCode,
    api::{Leaderboard, ReadKey},
};
use reqwest::{Method, header::RETRY_AFTER};
use serde_json::{Value, json};
use tokio::process::Command;

use super::output_of;
use crate::{
    clubs::Club,
    harness::{Api, BackEnd, DAY, Site},
    people::win_daily,
};

on_both_back_ends!(
    a_sites_key_reads_metrics_and_todays_top_ten_until_it_is_withdrawn,
    a_key_lasts_only_while_its_maker_has_the_role,
    a_week_is_named_by_its_monday_or_by_today,
);

async fn make_key(site: &Site, maker: &Api, route: &str) -> (ReadKey, Api) {
    let key: ReadKey = maker.call(&format!("POST {route}"), json!({ "note": "A bot" })).await;
    let api = site.api(key.token.as_deref().unwrap());
    (key, api)
}

async fn scrape(site: &Site, by: &Api) -> u16 {
    let request = site.request(Method::GET, "/metrics").bearer_auth(&by.token);
    request.send().await.unwrap().status().as_u16()
}

async fn a_sites_key_reads_metrics_and_todays_top_ten_until_it_is_withdrawn(site: Site) {
    let mut winner = site.guest().await;
    let result = win_daily(&site, &mut winner, "pour", 0).await;
    let (key, script) = make_key(&site, &site.operator(), "/admin/keys").await;
    assert_eq!(scrape(&site, &script).await, 200);
    let listed: Vec<ReadKey> = site.operator().get("/admin/keys").await;
    assert_eq!(listed, [ReadKey { token: None, ..key.clone() }]);

    let mut example = Command::new("node");
    example.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/top-ten.mjs"));
    example.args([&format!("http://{}", site.address()), "pour"]).env("PARLOR_KEY", &script.token);
    let seconds = result.outcome.merit.race_time_ms.unwrap() as f64 / 1000.0;
    let expected = format!("pour, {DAY}: 1 ranked\n1. {}  {seconds} s\n", winner.guest.me.name);
    assert_eq!(output_of(&mut example).await, expected);

    site.operator().order(&format!("DELETE /admin/keys/{}", key.id)).await;
    assert_eq!(scrape(&site, &script).await, 401);
    let refusal = script.refusal("GET /leaderboards/pour/today", Value::Null).await;
    assert_eq!(refusal, ErrorCode::Unauthorized);
}

async fn a_key_lasts_only_while_its_maker_has_the_role(site: Site) {
    let owner = site.staff("owner").await;
    let (_, monitor) = make_key(&site, &owner.api, "/admin/keys").await;
    assert_eq!(scrape(&site, &monitor).await, 200);
    let demote = format!("PUT /admin/players/{}/role", owner.id());
    site.operator().text(&demote, json!({ "role": "moderator" })).await;
    assert_eq!(scrape(&site, &monitor).await, 401);

    let [founder, host] = site.guests().await;
    let club = Club::of(&[&founder, &host]).await;
    let other = Club::of(&[&host]).await;
    let keys = format!("{}/keys", club.path);
    assert_eq!(host.api.refusal(&format!("POST {keys}"), Value::Null).await, ErrorCode::Forbidden);
    club.change(&founder, &host, json!({ "role": "host" })).await;
    let (key, bot) = make_key(&site, &host.api, &keys).await;
    let page: ClubPage = bot.get(&club.path).await;
    assert_eq!((page.members.len(), &*page.code, scrape(&site, &bot).await), (2, "", 403));
    assert_eq!(bot.refusal(&format!("GET {}", other.path), Value::Null).await, ErrorCode::NotFound);
    let by_another_club = format!("DELETE {}/keys/{}", other.path, key.id);
    assert_eq!(host.api.refusal(&by_another_club, Value::Null).await, ErrorCode::NotFound);

    club.change(&founder, &host, json!({ "role": "member" })).await;
    let refusal = bot.refusal(&format!("GET {}", club.path), Value::Null).await;
    assert_eq!(
        (refusal, founder.api.get::<Vec<ReadKey>>(&keys).await),
        (ErrorCode::Unauthorized, vec![])
    );
}

async fn a_week_is_named_by_its_monday_or_by_today(site: Site) {
    let api = site.guest().await.api;
    for (name, board) in
        [("today", DAY), ("moves-today", "moves-2030-03-01"), ("week-today", "week-2030-02-25")]
    {
        assert_eq!(
            api.get::<Leaderboard>(&format!("/leaderboards/pour/{name}")).await.board,
            board
        );
    }
    let answer = api.send(&format!("GET /leaderboards/pour/week-{DAY}"), Value::Null).await;
    assert_eq!(answer.status(), 400);
    assert!(answer.text().await.unwrap().contains("that one is week-2030-02-25"));
}

#[tokio::test]
async fn a_refusal_for_haste_says_how_long_to_wait() {
    let site = Site::configured(BackEnd::Sqlite, |config| {
        config.limits.guests_per_address = Rate::per_hour(4);
    });
    let site = site.await;
    site.new_guest().await;
    let refusal = site.request(Method::POST, "/api/v1/guests").send().await.unwrap();
    assert_eq!((refusal.status().as_u16(), &refusal.headers()[RETRY_AFTER]), (429, &900.into()));
}

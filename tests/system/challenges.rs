//! A result's link: what it shows a stranger, and the race that it opens.

use std::time::Duration;

use parlor_shared::protocol::{
    Audience, ErrorCode, Event, Request, RunId, RunInfo, RunKind,
    api::{Challenge, Code, Dailies},
};
use serde_json::Value;

use crate::{
    harness::{Player, Site, await_event, eventually},
    owning::WEB_FILES,
};

on_both_back_ends!(
    a_link_shows_one_result_and_no_board_whatever_the_audience,
    todays_daily_is_the_ranked_attempt_beside_the_ghost_and_then_practice,
    home_counts_the_people_who_are_playing,
);

async fn win_daily(site: &Site, player: &mut Player) -> (RunId, String) {
    let run = player.race(site, "stack").await.run.id;
    site.clock.advance(Duration::from_secs(65));
    player.win().await;
    (run, player.api.get::<Code>(&format!("/runs/{run}/challenge")).await.code)
}

async fn take(site: &Site, player: &mut Player, code: &str) -> RunInfo {
    player.send(Request::RaceChallenge { code: code.into(), rules_version: None }).await;
    site.advance_to(player.entered().await.starts_at);
    player.snapshot().await.run
}

async fn a_link_shows_one_result_and_no_board_whatever_the_audience(mut site: Site) {
    site.config.web_files = WEB_FILES;
    site.restart().await;
    let [mut sender, stranger, blocked] = site.guests().await;
    sender.show_to(Audience::Nobody).await;
    sender.api.order(&format!("PUT /me/blocks/{}", blocked.id())).await;
    let (run, code) = win_daily(&site, &mut sender).await;
    let other = sender.start("stack", "slide-4").await.run.id;
    sender.win().await;

    let route = format!("GET /challenges/{code}");
    let answer = stranger.api.text(&route, Value::Null).await;
    assert!(!["slabs", "board", "action", "diff"].iter().any(|it| answer.contains(it)), "{answer}");
    let Challenge { ghost, is_ranked, .. } = serde_json::from_str(&answer).unwrap();
    assert_eq!((ghost.player.id, ghost.replay, is_ranked), (sender.id(), None, true));
    assert!(site.page(&format!("/beat/{code}")).await.contains(&sender.guest.me.name));

    let borrowed = code.replacen(&run.to_string(), &other.to_string(), 1);
    for (viewer, route) in [
        (&stranger, format!("GET /runs/{run}?code={code}")),
        (&stranger, format!("GET /runs/{run}/analysis?code={code}")),
        (&stranger, format!("GET /challenges/{borrowed}")),
        (&blocked, route.clone()),
    ] {
        assert_eq!(viewer.api.refusal(&route, Value::Null).await, ErrorCode::NotFound, "{route}");
    }
    sender.api.order("POST /me/watch-code").await;
    assert_eq!(stranger.api.refusal(&route, Value::Null).await, ErrorCode::NotFound);
}

async fn todays_daily_is_the_ranked_attempt_beside_the_ghost_and_then_practice(site: Site) {
    let [mut sender, mut other, mut taker, mut latecomer] = site.guests().await;
    let (_, code) = win_daily(&site, &mut sender).await;
    win_daily(&site, &mut other).await;

    let attempt = take(&site, &mut taker, &code).await;
    assert_eq!((attempt.kind, attempt.day), (RunKind::Daily, Some(site.today())));
    assert!(taker.win().await.leaderboard.is_some());
    let lanes = await_event!(taker, Event::Lanes { lanes } if lanes[0].outcome.is_some() => lanes);
    let who = lanes.iter().map(|lane| (lane.player.as_ref().unwrap().id, lane.ghost));
    assert_eq!(Vec::from_iter(who), [(taker.id(), false), (sender.id(), true)]);
    assert_eq!(take(&site, &mut taker, &code).await.kind, RunKind::Practice);

    site.clock.advance(Duration::from_hours(24));
    assert!(!latecomer.api.get::<Challenge>(&format!("/challenges/{code}")).await.is_ranked);
    assert_eq!(take(&site, &mut latecomer, &code).await.kind, RunKind::Practice);
}

async fn home_counts_the_people_who_are_playing(site: Site) {
    let [mut one, mut other, viewer] = site.guests().await;
    let mut second_tab = site.socket_for(one.guest.clone()).await;
    for (player, game, mode) in [
        (&mut one, "pour", "easy"),
        (&mut second_tab, "blocks", "wide"),
        (&mut other, "pour", "easy"),
    ] {
        player.start(game, mode).await;
    }
    eventually("two players", async || viewer.api.get::<Dailies>("/dailies").await.playing == 2)
        .await;
}

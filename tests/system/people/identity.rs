//! Recovery, devices, and a player's own data.

use std::time::Duration;

use parlor_shared::protocol::{
    CloseCode, ErrorCode, Event, FriendList, Me, Request,
    api::{Dailies, Devices, Guest, Key, Qr, Record},
};
use reqwest::Method;
use serde_json::{Value, json};

use super::{host, ranked, win_daily};
use crate::harness::{Api, DAY, Player, Site, await_event};

on_both_back_ends!(
    a_guest_who_reads_khmer_is_named_in_it,
    a_clean_browser_recovers_streak_coins_friends_and_settings,
    a_pairing_code_works_once_and_not_for_long,
    a_device_that_is_signed_out_loses_its_socket_and_its_token,
    sockets_close_even_if_the_news_of_a_sign_out_or_a_ban_is_lost,
    the_export_holds_all_that_was_played_and_no_secret,
    erasing_a_player_leaves_no_row_of_theirs,
);

async fn new_key(player: &Player, kind: &str) -> Value {
    let Key { code, .. } = player.api.call(&format!("POST /me/{kind}-code"), Value::Null).await;
    json!({ "code": code })
}

fn nobody(site: &Site) -> Api {
    site.api("")
}

async fn a_guest_who_reads_khmer_is_named_in_it(site: Site) {
    for (languages, is_khmer) in [("en-GB, km-KH;q=0.5", true), ("km", true), ("kmr, en", false)] {
        let request =
            site.request(Method::POST, "/api/v1/guests").header("accept-language", languages);
        let name = request.send().await.unwrap().json::<Guest>().await.unwrap().me.name;
        assert_eq!(name.starts_with(|letter| ('ក'..='ឳ').contains(&letter)), is_khmer, "{name}");
    }
}

async fn a_clean_browser_recovers_streak_coins_friends_and_settings(site: Site) {
    let [mut ann, bo] = site.guests().await;
    ann.befriend(&bo).await;
    ann.start("pour", "easy-1").await;
    let coins = ann.win().await.coins_paid;
    win_daily(&site, &mut ann, "stack", 20).await;
    ann.api.text("PUT /me/settings", json!({ "theme": "night\0" })).await;
    let replaced = new_key(&ann, "recovery").await;
    let key = new_key(&ann, "recovery").await;
    assert_eq!(nobody(&site).refusal("POST /recover", replaced).await, ErrorCode::NotFound);

    let typed = json!({ "code": key["code"].as_str().unwrap().to_lowercase().replace('-', " ") });
    let recover = || site.request(Method::PUT, "/api/v1/session").json(&typed);
    let forged = recover().header("origin", "http://elsewhere.test").send().await.unwrap();
    assert_eq!((forged.status().as_u16(), forged.headers().get("set-cookie")), (403, None));
    let response = recover().send().await.unwrap();
    let cookie = response.headers()["set-cookie"].to_str().unwrap().to_owned();
    assert_eq!(response.json::<Me>().await.unwrap(), ann.guest.me);

    let browser = site.api(cookie.split([';', '=']).nth(1).unwrap());
    assert!(coins > 0 && browser.token != ann.guest.token);
    assert_eq!(browser.get::<Record>("/me/games/pour").await.coins, u64::from(coins));
    assert_eq!(browser.get::<Dailies>("/dailies").await.streak, 1);
    assert_eq!(browser.get::<FriendList>("/me/friends").await.friends[0].player.id, bo.id());
    assert_eq!(browser.get::<Value>("/me/settings").await, json!({ "theme": "night\0" }));
    assert_eq!(nobody(&site).call::<Guest>("POST /recover", key).await.me, ann.guest.me);
}

async fn a_pairing_code_works_once_and_not_for_long(site: Site) {
    let player = site.guest().await;
    let key = new_key(&player, "pairing").await;
    assert_eq!(nobody(&site).call::<Guest>("POST /recover", key.clone()).await.me.id, player.id());
    let late = new_key(&player, "pairing").await;
    site.clock.advance(Duration::from_secs(601));
    for wrong in [key, late, json!({ "code": "" }), json!({ "code": "\0" })] {
        assert_eq!(nobody(&site).refusal("POST /recover", wrong).await, ErrorCode::NotFound);
    }

    let Qr { size, path } = player.api.call("POST /qr", json!({ "text": "A" })).await;
    assert!(size == 21 + 8 && path.starts_with("M4 4h1v1h-1z"));
    let too_long = json!({ "text": "A".repeat(257) });
    assert_eq!(player.api.refusal("POST /qr", too_long).await, ErrorCode::TooLarge);
}

async fn a_device_that_is_signed_out_loses_its_socket_and_its_token(site: Site) {
    let [mut phone, stranger] = site.guests().await;
    let guest = nobody(&site).call("POST /recover", new_key(&phone, "pairing").await).await;
    let mut lost = site.socket_for(guest).await;
    let made_on_it = new_key(&lost, "pairing").await;
    let Devices { devices, has_recovery_code } = phone.api.get("/me/devices").await;
    assert_eq!((devices.len(), has_recovery_code), (2, false));

    let route = format!("DELETE /me/devices/{}", devices.iter().find(|it| !it.is_this).unwrap().id);
    assert_eq!(stranger.api.refusal(&route, Value::Null).await, ErrorCode::NotFound);
    phone.api.order(&route).await;
    assert_eq!(lost.closed().await.0, CloseCode::Unauthorized);
    assert_eq!(lost.api.refusal("GET /me", Value::Null).await, ErrorCode::Unauthorized);
    assert_eq!(nobody(&site).refusal("POST /recover", made_on_it).await, ErrorCode::NotFound);

    phone.start("pour", "easy").await;
    phone.api.order("DELETE /session").await;
    assert_eq!(phone.closed().await.0, CloseCode::Unauthorized);
}

async fn sockets_close_even_if_the_news_of_a_sign_out_or_a_ban_is_lost(site: Site) {
    let [mut lost, mut banned] = site.guests().await;
    site.database.execute("UPDATE tokens SET label = 'old'").await;
    let guest = nobody(&site).call("POST /recover", new_key(&lost, "pairing").await).await;
    let mut kept = site.socket_for(guest).await;

    let sign_out = format!("DELETE FROM tokens WHERE label = 'old' AND player_id = {}", lost.id());
    let ban = format!("UPDATE players SET banned_at = 1 WHERE id = {}", banned.id());
    site.database.execute(&format!("{sign_out}; {ban}")).await;
    assert_eq!(lost.closed().await.0, CloseCode::Unauthorized);
    assert_eq!(banned.closed().await.0, CloseCode::Unauthorized);
    kept.round_trip().await;
}

async fn the_export_holds_all_that_was_played_and_no_secret(site: Site) {
    let [mut ann, bo] = site.guests().await;
    ann.befriend(&bo).await;
    ann.api.text("PATCH /me", json!({ "name": "\"}],</script>" })).await;
    for _ in 0..11 {
        ann.start("blocks", "classic").await;
        ann.play(1).await;
        ann.resign().await;
    }
    ann.start("pour", "easy-1").await;
    let coins = ann.win().await.coins_paid;
    let unbegun = ann.enter_race("pour").await;

    let text = ann.api.text("GET /me/export", Value::Null).await;
    let export: Value = serde_json::from_str(&text).unwrap();
    let account = &export["account"];
    let runs = export["runs"].as_array().unwrap();
    assert_eq!(account["me"]["name"], "\"}],</script>");
    assert_eq!(account["friends"]["friends"][0]["player"]["id"], bo.id().0);
    assert_eq!(account["ledger"][0]["coins"], coins);
    assert_eq!((runs.len(), runs[0]["steps"].as_array().unwrap().len()), (13, 2));
    assert_eq!((&runs[12]["run"]["id"], &runs[12]["board"]), (&json!(unbegun.id), &Value::Null));
    assert!(!text.contains("seed") && !text.contains(&ann.guest.token));
}

async fn erasing_a_player_leaves_no_row_of_theirs(site: Site) {
    let [mut ann, mut bo] = site.guests().await;
    ann.befriend(&bo).await;
    ann.start("pour", "easy-1").await;
    ann.win().await;
    win_daily(&site, &mut ann, "pour", 30).await;
    new_key(&ann, "recovery").await;
    let code = host(&mut ann, "stack", false).await;
    ann.api.text(&format!("POST /races/{code}/invitations"), json!({ "player": bo.id() })).await;
    ann.api.text("POST /reports", json!({ "player": bo.id() })).await;
    bo.race(&site, "pour").await;
    await_event!(bo, Event::Lanes { lanes } if lanes[1].ghost);
    assert_eq!(ranked(&bo, "pour/week-today").await, [ann.id()]);
    bo.send(Request::FollowFriends).await;
    bo.watch_by_id(&ann, false).await;
    bo.drain().await;
    ann.start("blocks", "classic").await;
    ann.play(3).await;

    ann.api.order("DELETE /me").await;
    assert_eq!(ann.closed().await.0, CloseCode::Unauthorized);
    await_event!(bo, Event::WatchEnded { player } if player == ann.id());
    await_event!(bo, Event::Friends(it) if it.friends.is_empty() && it.invitations.is_empty());
    await_event!(bo, Event::Lanes { lanes } if lanes[1].player.is_none());
    for name in [DAY.to_owned(), format!("moves-{DAY}"), "week-today".into()] {
        assert_eq!(super::board(&bo, &format!("pour/{name}")).await.total, 0);
    }
    let rows_of_bo = [("players", 1), ("tokens", 1), ("runs", 1), ("attempts", 1)];
    let emptied = "actions bests entrants ghosts invitations keys ledger packed_logs reports streak_days ties";
    for table in emptied.split(' ').map(|table| (table, 0)).chain(rows_of_bo) {
        assert_eq!((table.0, site.database.count(table.0).await), table);
    }
}

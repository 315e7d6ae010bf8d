//! No visit, sign-in or sign-out puts a player out of reach.

use std::time::Duration;

use parlor_shared::protocol::{
    CloseCode, ErrorCode, Me,
    api::{Devices, Guest, Key},
};
use serde_json::{Value, json};

use super::{
    A_DAY,
    browser::{Browser, new_code},
};
use crate::harness::{Api, Site, eventually};

on_both_back_ends!(
    a_token_that_a_backup_does_not_know_works_again_afterwards,
    a_backup_does_not_undo_a_sign_out,
    signing_out_brings_back_whoever_was_there_before,
    a_browser_that_many_sign_in_on_keeps_its_guest,
    a_cookie_that_is_no_token_is_dropped,
    ones_own_code_makes_no_second_device,
    no_number_of_pairings_signs_out_the_device_that_makes_them,
    a_device_in_regular_use_outlasts_newer_ones,
    the_server_knows_the_last_device,
    two_devices_cannot_both_leave_the_other_as_the_last,
    a_code_that_may_not_have_been_seen_replaces_none,
);

async fn recover(site: &Site, code: &str) -> Guest {
    site.api("").call("POST /recover", json!({ "code": code })).await
}

async fn works(site: &Site, code: &str) -> bool {
    site.api("").send("POST /recover", json!({ "code": code })).await.status().is_success()
}

async fn devices(api: &Api) -> Devices {
    api.get("/me/devices").await
}

/// Makes a request, and waits until the server has noted the visit.
pub async fn visit(site: &Site, api: &Api) {
    let noted = format!("tokens WHERE seen_at >= {}", site.clock.now());
    api.get::<Me>("/me").await;
    eventually("the visit", async || site.database.count(&noted).await > 0).await;
}

async fn another_device(site: &Site, api: &Api) -> Api {
    let device = site.api(&recover(site, &new_code(api, "pairing").await).await.token);
    site.clock.advance(Duration::from_secs(1));
    visit(site, &device).await;
    device
}

/// Exchanges the tokens for those in `other_tokens`, as serving another copy of the data does.
async fn swap_databases(site: &Site) {
    let swap = "CREATE TABLE moving AS SELECT * FROM tokens; DELETE FROM tokens;
        INSERT INTO tokens SELECT * FROM other_tokens; DROP TABLE other_tokens;
        ALTER TABLE moving RENAME TO other_tokens";
    site.database.execute(swap).await;
}

async fn back_up(site: &Site) {
    site.database.execute("CREATE TABLE other_tokens AS SELECT * FROM tokens").await;
}

async fn a_token_that_a_backup_does_not_know_works_again_afterwards(site: Site) {
    let (mut with_old_guest, old_guest) = Browser::with_guest(&site).await;
    back_up(&site).await;
    let (mut browser, player) = Browser::with_guest(&site).await;
    with_old_guest.sign_in_as(&site, &player).await;

    swap_databases(&site).await;
    let stand_in = browser.visit(&site).await;
    assert!(stand_in.is_new && stand_in.me != player.guest.me);
    assert_eq!(browser.visit(&site).await.me, stand_in.me);
    assert_eq!(with_old_guest.visit(&site).await.me, old_guest.guest.me);

    swap_databases(&site).await;
    for browser in [&mut browser, &mut with_old_guest] {
        assert_eq!(browser.player(&site).await.api.get::<Me>("/me").await, player.guest.me);
    }
    // Should the owner settle on the backup after all, what was played on it is not lost either.
    swap_databases(&site).await;
    assert_eq!(browser.visit(&site).await.me, stand_in.me);
}

async fn a_backup_does_not_undo_a_sign_out(site: Site) {
    let (mut browser, guest) = Browser::with_guest(&site).await;
    browser.sign_in_as(&site, &site.guest().await).await;
    back_up(&site).await;
    browser.sign_out(&site).await;
    swap_databases(&site).await;
    assert_eq!(browser.visit(&site).await.me, guest.guest.me);
}

async fn signing_out_brings_back_whoever_was_there_before(site: Site) {
    let (mut browser, guest) = Browser::with_guest(&site).await;
    let [ann, bo] = site.guests().await;
    for player in [&ann, &bo, &ann] {
        browser.sign_in_as(&site, player).await;
    }
    assert_eq!(devices(&ann.api).await.devices.len(), 2);
    browser.sign_out(&site).await;
    assert_eq!(browser.visit(&site).await.me.id, bo.id());

    let listed = devices(&bo.api).await.devices.into_iter().find(|it| !it.is_this).unwrap();
    bo.api.order(&format!("DELETE /me/devices/{}", listed.id)).await;
    assert_eq!(browser.visit(&site).await.me.id, guest.id(), "Ann has signed out for good");
}

async fn a_browser_that_many_sign_in_on_keeps_its_guest(site: Site) {
    let (mut browser, guest) = Browser::with_guest(&site).await;
    for pupil in site.crowd(20).await {
        browser.sign_in_as(&site, &pupil).await;
    }
    let mut sign_outs = 0;
    while browser.visit(&site).await.me.id != guest.id() {
        browser.sign_out(&site).await;
        sign_outs += 1;
        assert!(sign_outs < 16);
    }
}

async fn a_cookie_that_is_no_token_is_dropped(site: Site) {
    let (mut browser, guest) = Browser::with_guest(&site).await;
    let name = browser.cookies.keys().next().unwrap().clone();
    browser.cookies.insert(format!("{name}_all"), format!("..%00.\"{}", "a".repeat(9000)));
    assert_eq!(browser.visit(&site).await.me.id, guest.id());
    assert_eq!(Vec::from_iter(browser.cookies), [(name, guest.guest.token)]);
}

async fn ones_own_code_makes_no_second_device(site: Site) {
    let (mut browser, player) = Browser::with_guest(&site).await;
    let code = new_code(&player.api, "pairing").await;
    assert_eq!(browser.enter_code(&site, &code).await, Ok(player.id()));
    let listed = devices(&player.api).await.devices;
    assert!(listed.len() == 1 && listed[0].is_last, "{listed:?}");
    assert!(works(&site, &code).await, "it is still good for the other device");
}

async fn no_number_of_pairings_signs_out_the_device_that_makes_them(site: Site) {
    let phone = site.api(&site.new_guest().await.token);
    for _ in 0..19 {
        another_device(&site, &phone).await;
    }
    let newest = another_device(&site, &phone).await;
    let guest = recover(&site, &new_code(&newest, "pairing").await).await;
    let mut unlucky = site.socket_for(guest).await;
    another_device(&site, &newest).await;
    assert_eq!(unlucky.closed().await.0, CloseCode::Unauthorized);
    for kept in [phone, newest] {
        assert_eq!(devices(&kept).await.devices.len(), 20);
    }
}

async fn a_device_in_regular_use_outlasts_newer_ones(site: Site) {
    let laptop = site.api(&site.new_guest().await.token);
    let lost = another_device(&site, &laptop).await;
    let phone = another_device(&site, &laptop).await;
    let code = new_code(&laptop, "recovery").await;
    site.clock.advance(10 * A_DAY);
    visit(&site, &phone).await;
    site.clock.advance(A_DAY);
    for _ in 0..25 {
        site.clock.advance(Duration::from_secs(1));
        visit(&site, &site.api(&recover(&site, &code).await.token)).await;
    }
    assert_eq!(devices(&phone).await.devices.len(), 20);
    assert_eq!(lost.refusal("GET /me", Value::Null).await, ErrorCode::Unauthorized);
}

async fn the_server_knows_the_last_device(site: Site) {
    const CAREFULLY: &str = "DELETE /session?unless_last=true";
    let phone = site.api(&site.new_guest().await.token);
    // The answer with this token may have been lost on its way.
    recover(&site, &new_code(&phone, "pairing").await).await;
    assert_eq!(phone.refusal(CAREFULLY, Value::Null).await, ErrorCode::Forbidden);

    let laptop = another_device(&site, &phone).await;
    assert!(devices(&phone).await.devices.iter().all(|device| !device.is_last));
    laptop.order(CAREFULLY).await;
    let this = devices(&phone).await.devices.into_iter().find(|it| it.is_this).unwrap();
    let by_id = format!("DELETE /me/devices/{}?unless_last=true", this.id);
    assert!(this.is_last);
    assert_eq!(phone.refusal(&by_id, Value::Null).await, ErrorCode::Forbidden);

    new_code(&phone, "recovery").await;
    phone.order(&by_id).await;
}

async fn two_devices_cannot_both_leave_the_other_as_the_last(site: Site) {
    let phone = site.api(&site.new_guest().await.token);
    let laptop = another_device(&site, &phone).await;
    let leave = async |api: &Api| {
        api.send("DELETE /session?unless_last=true", Value::Null).await.status().as_u16()
    };
    let statuses = tokio::join!(leave(&phone), leave(&laptop));
    assert!(matches!(statuses, (204, 403) | (403, 204)), "{statuses:?}");
}

async fn a_code_that_may_not_have_been_seen_replaces_none(site: Site) {
    let [player, stranger] = site.guests().await;
    let show = async || {
        player.api.call::<Key>("POST /me/recovery-code?unconfirmed=true", Value::Null).await.code
    };
    let confirm = async |api: &Api, code: &str| {
        api.send("PUT /me/recovery-code", json!({ "code": code })).await.status().as_u16()
    };
    let first = show().await;
    let listed = devices(&player.api).await;
    assert!(!listed.has_recovery_code && listed.devices[0].is_last);
    assert_eq!(confirm(&stranger.api, &first).await, 404);
    for _ in 0..2 {
        assert_eq!(confirm(&player.api, &first).await, 204);
    }
    assert!(devices(&player.api).await.has_recovery_code);

    let codes = [first, show().await, show().await];
    for code in &codes {
        assert!(works(&site, code).await, "any of them may have been written down");
    }
    assert_eq!(confirm(&player.api, &codes[1]).await, 204);
    for (code, is_kept) in codes.iter().zip([false, true, false]) {
        assert_eq!(works(&site, code).await, is_kept);
    }
}

//! A site that lets people in only by invitation.

use std::time::Duration;

use futures_util::future::join_all;
use parlor_shared::protocol::{
    ErrorCode, Event,
    api::{Act, Guest, Key, OwnerLink, Session, SiteInvitation},
};
use reqwest::{Method, header::SET_COOKIE};
use serde_json::{Value, json};

use super::acts;
use crate::{
    harness::{BackEnd, Site, await_event},
    people::moderation::admin,
};

on_both_back_ends!(
    an_invitation_expires_is_limited_and_can_be_withdrawn,
    those_who_played_stay_in_and_the_door_stays_shut_until_it_is_opened,
    a_browser_uses_an_invitation_once_and_an_owners_link_lets_a_stranger_in,
);

async fn shut(site: &mut Site) {
    site.config.site.is_members_only = Some(true);
    site.restart().await;
}

async fn invite(site: &Site, terms: Value) -> String {
    site.operator().call::<SiteInvitation>("POST /admin/invitations", terms).await.code
}

async fn join(site: &Site, code: &str) -> u16 {
    let request =
        site.request(Method::POST, "/api/v1/guests/invited").json(&json!({ "code": code }));
    request.send().await.unwrap().status().as_u16()
}

async fn an_invitation_expires_is_limited_and_can_be_withdrawn(mut site: Site) {
    shut(&mut site).await;
    let for_three = invite(&site, json!({ "max_uses": 3, "note": " Class\n7B " })).await;
    let mut statuses = join_all((0..8).map(|_| join(&site, &for_three))).await;
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 200, 200, 404, 404, 404, 404, 404]);

    let for_a_day = invite(&site, json!({ "days": 1 })).await;
    assert_eq!(join(&site, &format!(" {}", for_a_day.to_lowercase())).await, 200);
    site.clock.advance(Duration::from_hours(24));
    assert_eq!(join(&site, &for_a_day).await, 404);

    let link = admin(&site, "invite Family").await;
    let code = link.trim().strip_prefix(&format!("http://{}/join#", site.address())).unwrap();
    let member: Guest = site.api("").call("POST /guests/invited", json!({ "code": code })).await;
    site.operator().order(&format!("DELETE /admin/invitations/{code}")).await;
    assert_eq!(join(&site, code).await, 404);
    site.api(&member.token).order("GET /dailies").await;

    assert_eq!(site.database.count("players").await, 5);
    let listed: Vec<SiteInvitation> = site.operator().get("/admin/invitations").await;
    let listed = Vec::from_iter(listed.iter().map(|it| (&*it.note, it.uses)));
    assert_eq!(listed, [("", 1), ("Class 7B", 3)]);
    assert_eq!(acts(&site).await, [Act::Invite, Act::Invite, Act::Invite, Act::WithdrawInvitation]);
    for terms in [json!({ "days": 0 }), json!({ "max_uses": 0 }), json!({ "note": "a\0" })] {
        let refusal = site.operator().refusal("POST /admin/invitations", terms).await;
        assert_eq!(refusal, ErrorCode::BadRequest);
    }
}

async fn those_who_played_stay_in_and_the_door_stays_shut_until_it_is_opened(mut site: Site) {
    let member = site.new_guest().await;
    let key: Key = site.api(&member.token).call("POST /me/recovery-code", Value::Null).await;
    shut(&mut site).await;
    site.config.site.is_members_only = None;
    site.restart().await;
    assert_eq!(site.api("").refusal("POST /guests", Value::Null).await, ErrorCode::NotInvited);
    site.socket_for(member.clone()).await.start("pour", "easy").await;
    let on_new_phone: Guest = site.api("").call("POST /recover", json!({ "code": key.code })).await;
    assert_eq!(on_new_phone.me.id, member.me.id);
    site.operator().text("POST /bots", json!({ "count": 1 })).await;

    site.config.site.is_members_only = Some(false);
    site.restart().await;
    site.guest().await;
}

async fn a_browser_uses_an_invitation_once_and_an_owners_link_lets_a_stranger_in(mut site: Site) {
    shut(&mut site).await;
    let redeem = async |route: &str, code: &str, cookie: &str| {
        let request = site.request(Method::POST, &format!("/api/v1/session/{route}"));
        let response = request.header("cookie", cookie).json(&json!({ "code": code })).send().await;
        let response = response.unwrap().error_for_status().unwrap();
        let cookie = response.headers()[SET_COOKIE].to_str().unwrap().to_owned();
        (response.json::<Session>().await.unwrap(), cookie)
    };
    let code = invite(&site, json!({ "max_uses": 2 })).await;
    let (first, cookie) = redeem("invited", &code, "").await;
    let (again, _) = redeem("invited", &code, &cookie).await;
    assert_eq!((first.is_new, again.is_new, again.me.id), (true, false, first.me.id));
    assert_eq!(join(&site, &code).await, 200);

    let link: OwnerLink = site.operator().call("POST /admin/owner-links", Value::Null).await;
    assert!(redeem("owner", &link.code, "").await.0.me.role.is_some());
    let reused = site.api("").refusal("POST /session/owner", json!({ "code": link.code })).await;
    assert_eq!((reused, site.database.count("players").await), (ErrorCode::NotFound, 3));
}

#[tokio::test]
async fn a_node_that_is_running_shuts_its_door_too() {
    let mut site = Site::start(BackEnd::PostgresAndRedis).await;
    let mut member = site.guest().await;
    site.config.site.is_members_only = Some(true);
    let _other = site.another_node().await;
    await_event!(member, Event::Site { site } if site.is_members_only);
    assert_eq!(site.api("").refusal("POST /guests", Value::Null).await, ErrorCode::NotInvited);
}

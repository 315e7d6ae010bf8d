//! Owners, moderators and the log of what they do.

use std::{process::Stdio, time::Duration};

use parlor_shared::protocol::{
    ErrorCode, Event, Me, Role,
    api::{Act, OwnerLink},
};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};

use super::log;
use crate::{
    command::parlor,
    harness::{Api, Site, await_event, in_time},
    people::moderation::admin,
};

on_both_back_ends!(
    an_owners_link_works_once_for_a_day_and_ends_the_others,
    an_owner_names_moderators_who_cannot_act_on_staff,
    the_log_says_who_did_what_and_forgets_an_erased_name,
);

#[tokio::test]
async fn a_start_prints_an_owners_link_until_there_is_an_owner() {
    let folder = TempDir::new().unwrap();
    for has_owner in [false, true] {
        let mut server =
            parlor(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        // The greeting is one write.
        let greeting = in_time("the greeting", output.fill_buf()).await.unwrap();
        let greeting = String::from_utf8_lossy(greeting);
        let link =
            greeting.lines().find_map(|line| line.strip_prefix("http://")?.split_once("/admin#"));
        assert_eq!(link.is_none(), has_owner, "{greeting}");
        if let Some((address, code)) = link {
            let stranger = Api { address: address.parse().unwrap(), token: String::new() };
            let me: Me = stranger.call("POST /session/owner", json!({ "code": code })).await;
            assert_eq!(me.role, Some(Role::Owner));
        }
        let admin = parlor(folder.path()).args(["admin", "players"]).output().await.unwrap();
        assert!(admin.stdout.starts_with(b"Player 1"), "it finds the server's port: {admin:?}");
        server.kill().await.unwrap();
    }
}

async fn an_owners_link_works_once_for_a_day_and_ends_the_others(site: Site) {
    let [mut ann, bo] = site.guests().await;
    let make = async || {
        let link: OwnerLink = site.operator().call("POST /admin/owner-links", Value::Null).await;
        json!({ "code": link.code })
    };
    let stale = make().await;
    site.clock.advance(Duration::from_hours(24));
    assert_eq!(bo.api.refusal("POST /session/owner", stale).await, ErrorCode::NotFound);

    let spare = make().await;
    let link = admin(&site, "owner").await;
    let used = json!({ "code": link.trim().split_once("/admin#").unwrap().1 });
    // A wrong code ends no link.
    bo.api.refusal("POST /session/owner", json!({ "code": "AAAA" })).await;
    ann.api.text("POST /session/owner", used.clone()).await;
    await_event!(ann, Event::Me { me } if me.role == Some(Role::Owner));
    for code in [used, spare] {
        assert_eq!(bo.api.refusal("POST /session/owner", code).await, ErrorCode::NotFound);
    }
    assert_eq!(bo.api.get::<Me>("/me").await.role, None);
}

async fn an_owner_names_moderators_who_cannot_act_on_staff(site: Site) {
    let owner = site.staff("owner").await;
    let mut helper = site.guest().await;
    let role_of = |id| format!("PUT /admin/players/{id}/role");
    owner.api.text(&role_of(helper.id()), json!({ "role": "moderator" })).await;
    await_event!(helper, Event::Me { me } if me.role == Some(Role::Moderator));
    helper.api.order("GET /admin/queue").await;

    let own_run = helper.start("stack", "slide-4").await.run.id;
    helper.win().await;
    for (caller, route) in [
        (&helper, format!("PUT /admin/players/{}/ban", owner.id())),
        (&helper, format!("PUT /admin/players/{}/name", owner.id())),
        (&helper, format!("DELETE /admin/runs/{own_run}/review")),
        (&helper, role_of(helper.id())),
        (&owner, role_of(owner.id())),
        (&owner, format!("PUT /admin/players/{}/ban", owner.id())),
    ] {
        assert_eq!(caller.api.refusal(&route, json!({})).await, ErrorCode::Forbidden, "{route}");
    }

    owner.api.text(&role_of(helper.id()), json!({ "role": null })).await;
    assert_eq!(helper.api.refusal("GET /admin/queue", Value::Null).await, ErrorCode::Forbidden);
}

async fn the_log_says_who_did_what_and_forgets_an_erased_name(site: Site) {
    let helper = site.staff("moderator").await;
    let rude = site.guest().await;
    rude.api.text("PATCH /me", json!({ "name": "Rudolph" })).await;
    helper.api.text(&format!("PUT /admin/players/{}/name", rude.id()), json!({})).await;
    // What fails is not logged.
    helper.api.refusal("DELETE /admin/barred-words/none", Value::Null).await;
    site.database.reject("INSERT ON audit_log", "TRUE").await;
    helper.api.refusal(&format!("PUT /admin/players/{}/ban", rude.id()), Value::Null).await;
    site.database.stop_rejecting().await;
    // Nor is anything done that cannot be logged.
    rude.api.order("GET /dailies").await;
    rude.api.order("DELETE /me").await;

    let log = log(&site).await;
    let told = log
        .iter()
        .map(|it| (it.by.as_ref().map(|by| by.id), it.act, it.player.clone().unwrap().id));
    let expected =
        [(None, Act::MakeModerator, helper.id()), (Some(helper.id()), Act::ReplaceName, rude.id())];
    assert_eq!(Vec::from_iter(told), expected);
    assert_eq!(log[1].player.as_ref().unwrap().name, "");
    assert_eq!(site.database.count("players WHERE replaced_name IS NOT NULL").await, 0);
}

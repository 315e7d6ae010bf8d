//! Joining a club, and what each role may do in it.

use futures_util::future::join_all;
use parlor_shared::protocol::{
    ClubRole::{Asking, Barred, Host, Member, Owner},
    ErrorCode::{BadName, Forbidden, Full, LockedName, NotFound},
    Event,
    api::{ClubSummary, Guest},
};
use serde_json::{Value, json};

use super::Club;
use crate::harness::{Site, await_event};

on_both_back_ends!(
    a_request_is_seen_by_hosts_alone_and_a_bar_outlasts_leaving,
    nobody_acts_on_an_equal_or_a_better_and_there_is_one_owner,
    a_name_is_for_the_club_alone_and_a_hosts_correction_stays,
    a_replaced_code_is_dead_and_a_closed_club_is_gone,
    the_last_place_goes_to_one_of_those_who_come_together,
    a_clubs_code_admits_to_the_site_only_while_the_sites_owner_allows,
);

async fn a_request_is_seen_by_hosts_alone_and_a_bar_outlasts_leaving(site: Site) {
    let [mut ann, bo, mut cy] = site.guests().await;
    let club = Club::of(&[&ann, &bo]).await;
    club.follow(&mut ann).await;
    ann.api.text(&format!("PATCH {}", club.path), json!({ "needs_approval": true })).await;
    assert_eq!([club.join(&cy).await, club.join(&cy).await], [Some(Asking); 2]);
    await_event!(ann, Event::Club(page) if page.members.iter().any(|it| it.role == Asking));
    assert_eq!(club.roles(&bo).await, [(ann.id(), Owner), (bo.id(), Member)]);
    assert_eq!(cy.api.refusal(&format!("GET {}", club.path), Value::Null).await, NotFound);
    let approval = json!({ "role": "member" });
    assert_eq!(cy.api.refusal(&club.about("PATCH", &cy), approval.clone()).await, NotFound);
    assert_eq!(bo.api.refusal(&club.about("PATCH", &cy), approval.clone()).await, Forbidden);

    club.change(&ann, &cy, approval.clone()).await;
    assert_eq!(club.follow(&mut cy).await.members.len(), 3);
    club.change(&ann, &cy, json!({ "role": "barred" })).await;
    assert_eq!(cy.error().await, NotFound);
    assert_eq!(club.roles(&ann).await[2], (cy.id(), Barred));
    for route in [club.about("DELETE", &cy), club.joining()] {
        assert_eq!(cy.api.refusal(&route, Value::Null).await, Forbidden, "{route}");
    }
    assert_eq!(ann.api.refusal(&club.about("PATCH", &cy), approval).await, Forbidden);
    ann.api.order(&club.about("DELETE", &cy)).await;
    assert_eq!(club.join(&cy).await, Some(Asking));
}

async fn nobody_acts_on_an_equal_or_a_better_and_there_is_one_owner(site: Site) {
    let [ann, bo, cy, di] = site.guests().await;
    let club = Club::of(&[&ann, &bo, &cy, &di]).await;
    for host in [&bo, &cy] {
        club.change(&ann, host, json!({ "role": "host" })).await;
    }
    let path = &club.path;
    for (caller, route, body) in [
        (&bo, club.about("DELETE", &cy), Value::Null),
        (&bo, club.about("PATCH", &ann), json!({ "name": "Other" })),
        (&bo, club.about("PATCH", &bo), json!({ "role": "owner" })),
        (&bo, club.about("PATCH", &di), json!({ "role": "host" })),
        (&bo, format!("DELETE {path}"), Value::Null),
        (&ann, club.about("PATCH", &di), json!({ "may_watch": true })),
        (&ann, club.about("DELETE", &ann), Value::Null),
        (&di, format!("PATCH {path}"), json!({ "name": "Mine" })),
        (&di, format!("POST {path}/code"), Value::Null),
        (&di, format!("GET {path}/results.csv"), Value::Null),
    ] {
        assert_eq!(caller.api.refusal(&route, body).await, Forbidden, "{route}");
    }
    let routes = [&bo, &cy].map(|heir| club.about("PATCH", heir));
    join_all(routes.iter().map(|route| ann.api.send(route, json!({ "role": "owner" })))).await;
    let mut roles = Vec::from_iter(club.roles(&di).await.into_iter().map(|(_, role)| role));
    assert_eq!(roles[0], Host);
    roles.sort();
    assert_eq!(roles, [Member, Host, Host, Owner]);

    site.operator().text(&format!("PUT /admin{path}/owner"), json!({ "player": di.id() })).await;
    assert_eq!(
        club.roles(&di).await,
        [(ann.id(), Host), (bo.id(), Host), (cy.id(), Host), (di.id(), Owner)]
    );
}

async fn a_name_is_for_the_club_alone_and_a_hosts_correction_stays(site: Site) {
    let [ann, bo] = site.guests().await;
    let club = Club::of(&[&ann]).await;
    assert_eq!(ann.api.refusal("POST /clubs", json!({ "name": " " })).await, BadName);
    bo.api.text(&club.joining(), json!({ "name": " Rude  Boy " })).await;
    let name = async || club.read(&ann).await.members[1].player.name.clone();
    assert_eq!(name().await, "Rude Boy");
    assert_eq!(bo.api.get::<Value>("/me").await["name"], bo.guest.me.name);
    club.change(&ann, &bo, json!({ "name": "Bo" })).await;
    assert_eq!(
        bo.api.refusal(&club.about("PATCH", &bo), json!({ "name": "Rude" })).await,
        LockedName
    );
    bo.api.text(&club.joining(), json!({ "name": "Rude" })).await;
    assert_eq!(name().await, "Bo");
    club.change(&ann, &bo, json!({ "name": "" })).await;
    assert_eq!(name().await, bo.guest.me.name);
}

async fn a_replaced_code_is_dead_and_a_closed_club_is_gone(mut site: Site) {
    let [ann, bo, late] = site.guests().await;
    let club = Club::of(&[&ann, &bo]).await;
    ann.api.order(&format!("POST {}/code", club.path)).await;
    assert_eq!(late.api.refusal(&club.joining(), Value::Null).await, NotFound);
    site.kill().await;
    site.revive().await;
    let mut bo = site.socket_for(bo.guest).await;
    assert_eq!(club.follow(&mut bo).await.members.len(), 2);
    site.api(&ann.guest.token).order(&format!("DELETE {}", club.path)).await;
    assert_eq!(bo.error().await, NotFound);
    assert_eq!(bo.api.get::<Vec<ClubSummary>>("/clubs").await, []);
    assert_eq!(site.database.count("club_members").await, 0);
}

async fn the_last_place_goes_to_one_of_those_who_come_together(site: Site) {
    let [ann, bo, cy, di] = site.guests().await;
    let club = Club::of(&[&ann]).await;
    site.operator().text("POST /bots", json!({ "count": 499 })).await;
    site.operator().text("POST /bots", json!({ "count": 499 })).await;
    club.seat_all_after(&site.database, di.id()).await;
    let route = club.joining();
    let answers = join_all([&bo, &cy, &di].map(|it| it.api.send(&route, Value::Null))).await;
    assert_eq!(answers.iter().filter(|answer| answer.status().is_success()).count(), 1);
    assert_eq!(site.guest().await.api.refusal(&route, Value::Null).await, Full);
    assert_eq!(club.read(&ann).await.members.len(), 1000);
}

async fn a_clubs_code_admits_to_the_site_only_while_the_sites_owner_allows(mut site: Site) {
    let club = Club::of(&[&site.guest().await]).await;
    site.config.site.is_members_only = Some(true);
    site.restart().await;
    let code = json!({ "code": club.page.code });
    let admission = format!("PUT /admin{}/admission", club.path);
    assert_eq!(site.api("").refusal("POST /guests/invited", code.clone()).await, NotFound);
    site.operator().text(&admission, json!({ "is_invitation": true })).await;
    let guest: Guest = site.api("").call("POST /guests/invited", code.clone()).await;
    assert_eq!(club.join(&site.socket_for(guest).await).await, Some(Member));
    site.operator().text(&admission, json!({ "is_invitation": false })).await;
    assert_eq!(site.api("").refusal("POST /guests/invited", code).await, NotFound);
}

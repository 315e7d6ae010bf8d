//! A club when a member is exported, erased, banned or merged.

use parlor_shared::protocol::ClubRole::{Barred, Host, Member, Owner};
use serde_json::{Value, json};

use super::Club;
use crate::{
    harness::{Site, eventually},
    people::{browser::Browser, win_daily},
};

on_both_back_ends!(
    an_erased_owners_club_passes_to_a_host_and_closes_with_its_last_member,
    a_banned_member_is_off_the_table_until_the_ban_is_lifted,
    a_merge_keeps_ownership_and_washes_off_no_bar,
);

async fn an_erased_owners_club_passes_to_a_host_and_closes_with_its_last_member(site: Site) {
    let [ann, bo, cy] = site.guests().await;
    let club = Club::of(&[&ann, &bo, &cy]).await;
    club.change(&ann, &cy, json!({ "role": "host", "name": "Cy" })).await;
    let exported = &cy.api.get::<Value>("/me/export").await["account"]["clubs"][0];
    assert_eq!([&exported["club"], &exported["role"], &exported["name"]], ["7B", "host", "Cy"]);
    assert_eq!(club.roles(&bo).await[2], (cy.id(), Host));
    ann.api.order("DELETE /me").await;
    assert_eq!(club.roles(&bo).await, [(bo.id(), Member), (cy.id(), Owner)]);
    cy.api.order("DELETE /me").await;
    assert_eq!(club.roles(&bo).await, [(bo.id(), Owner)]);
    bo.api.order("DELETE /me").await;
    assert_eq!(site.database.count("clubs").await, 0);
}

async fn a_banned_member_is_off_the_table_until_the_ban_is_lifted(site: Site) {
    let [mut ann, mut cheat] = site.guests().await;
    let club = Club::of(&[&ann, &cheat]).await;
    win_daily(&site, &mut cheat, "pour", 40).await;
    win_daily(&site, &mut ann, "pour", 50).await;
    let places = async || {
        let members = club.read(&ann).await.members;
        Vec::from_iter(
            members.iter().map(|it| it.today.iter().flatten().map(|it| it.place).sum::<u32>()),
        )
    };
    assert_eq!(places().await, [2, 1]);
    site.operator().order(&format!("PUT /admin/players/{}/ban", cheat.id())).await;
    assert_eq!(places().await, [1]);
    site.operator().order(&format!("DELETE /admin/players/{}/ban", cheat.id())).await;
    eventually("their result", async || places().await == [2, 1]).await;
}

async fn a_merge_keeps_ownership_and_washes_off_no_bar(site: Site) {
    let [ann, bo] = site.guests().await;
    let (mut browser, guest) = Browser::with_guest(&site).await;
    let own = Club::of(&[&guest, &ann]).await;
    let other = Club::of(&[&bo, &guest, &ann]).await;
    other.change(&bo, &guest, json!({ "role": "barred" })).await;
    browser.sign_in_as(&site, &ann).await;
    assert_eq!(browser.merge(&site, guest.id()).await, Ok(()));
    assert_eq!(own.roles(&ann).await, [(ann.id(), Owner)]);
    assert_eq!(other.roles(&bo).await, [(bo.id(), Owner), (ann.id(), Barred)]);
}

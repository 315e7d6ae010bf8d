//! What clubmates see of each other's games.

use parlor_shared::protocol::{Audience, ClubPage, ErrorCode, Event, FriendList, Request};
use serde_json::{Value, json};

use super::Club;
use crate::{
    harness::{Player, Site, await_event},
    people::win_daily,
};

on_both_back_ends!(
    a_replay_needs_its_players_leave_and_the_viewers_own_attempt,
    a_member_on_another_node_is_seen_playing_until_they_leave_the_club,
    a_clubmate_can_be_asked_to_be_a_friend,
);

async fn a_replay_needs_its_players_leave_and_the_viewers_own_attempt(site: Site) {
    let [mut ann, mut bo] = site.guests().await;
    let club = Club::of(&[&ann, &bo]).await;
    win_daily(&site, &mut ann, "pour", 50).await;
    let replay = format!("GET /runs/{}/file", ann.info().id);
    assert_eq!(bo.api.refusal(&replay, Value::Null).await, ErrorCode::NotFound);
    club.change(&ann, &ann, json!({ "may_watch": true })).await;
    assert_eq!(bo.api.refusal(&replay, Value::Null).await, ErrorCode::Spoiler);
    win_daily(&site, &mut bo, "pour", 60).await;
    bo.api.order(&replay).await;
    let profile = format!("GET /players/{}", ann.id());
    assert_eq!(bo.api.refusal(&profile, Value::Null).await, ErrorCode::NotFound);

    ann.show_to(Audience::Nobody).await;
    assert!(!club.read(&bo).await.members[0].may_watch);
    assert_eq!(bo.api.refusal(&replay, Value::Null).await, ErrorCode::NotFound);
}

async fn a_member_on_another_node_is_seen_playing_until_they_leave_the_club(site: Site) {
    let [mut ann, mut shy, bo] = site.guests().await;
    let club = Club::of(&[&ann, &shy, &bo]).await;
    club.change(&bo, &bo, json!({ "may_watch": true })).await;
    let other = match site.database.url() {
        Some(_) => Some(site.another_node().await),
        None => None,
    };
    let address = other.as_ref().map_or(site.address(), |node| node.address);
    let mut bo = Player::connect(address, bo.guest, site.config.catalog).await;
    shy.start("pour", "easy").await;
    bo.start("pour", "easy").await;
    bo.until_saved().await;
    ann.send(Request::FollowClub { club: club.page.id }).await;
    let playing = |page: &ClubPage| {
        Vec::from_iter(page.members.iter().filter(|it| it.playing.is_some()).map(|it| it.player.id))
    };
    assert_eq!(
        await_event!(ann, Event::Club(page) if !playing(&page).is_empty() => playing(&page)),
        [bo.id()]
    );
    ann.watch_by_id(&shy, false).await;
    assert_eq!(ann.error().await, ErrorCode::NotFound);

    ann.watch_by_id(&bo, false).await;
    await_event!(ann, Event::Watching(seen) if seen.player.id == bo.id());
    bo.api.order(&club.about("DELETE", &bo)).await;
    await_event!(ann, Event::WatchEnded { .. });
}

async fn a_clubmate_can_be_asked_to_be_a_friend(site: Site) {
    let [ann, bo] = site.guests().await;
    let ask = format!("PUT /me/friend-requests/{}", bo.id());
    assert_eq!(ann.api.refusal(&ask, Value::Null).await, ErrorCode::NotFound);
    Club::of(&[&ann, &bo]).await;
    ann.api.order(&ask).await;
    assert_eq!(bo.api.get::<FriendList>("/me/friends").await.asking[0].id, ann.id());
}

//! Friends, their presence, and watching them.

use parlor_shared::{
    games::CATALOG,
    protocol::{
        Audience, Cheer, ErrorCode, Event, FriendList, Request, RunKind, ServerMessage, View,
        Watched,
        api::{FriendCodeOwner, Relationship},
    },
};
use serde_json::{Value, json};

use super::{host, win_daily};
use crate::{
    harness::{BackEnd, Player, Site, await_event},
    watching::follow_to,
};

on_both_back_ends!(
    a_request_waits_for_its_answer,
    the_list_shows_who_is_online_and_what_they_play,
    a_player_sees_who_watches_and_is_cheered,
    blocking_a_watcher_ends_their_feed_link_and_presence,
    a_block_shows_only_a_name_that_the_blocker_had_seen,
    the_audience_decides_who_watches,
    the_list_of_friends_is_bounded,
);

async fn code_of(player: &Player) -> Value {
    json!({ "code": player.api.get::<FriendList>("/me/friends").await.friend_code })
}

async fn a_request_waits_for_its_answer(site: Site) {
    let [mut ann, bo, cy] = site.guests().await;
    ann.send(Request::FollowFriends).await;
    let code = code_of(&ann).await;
    let to_ann = format!("/me/friends/{}", ann.id());
    assert_eq!(ann.api.refusal("POST /me/friends", code.clone()).await, ErrorCode::BadRequest);
    assert_eq!(bo.api.refusal(&format!("PUT {to_ann}"), Value::Null).await, ErrorCode::NotFound);
    for asker in [&bo, &bo, &cy] {
        let asked: FriendCodeOwner = asker.api.call("POST /me/friends", code.clone()).await;
        assert_eq!((asked.player.id, asked.tie), (ann.id(), Relationship::Asked));
    }
    // Nobody can accept their own request.
    bo.api.order(&format!("PUT {to_ann}")).await;
    await_event!(ann, Event::Friends(it) if it.asking.len() == 2 && it.friends.is_empty());

    ann.api.order(&format!("DELETE /me/friends/{}", cy.id())).await;
    let mutual: FriendCodeOwner = ann.api.call("POST /me/friends", code_of(&bo).await).await;
    assert_eq!(mutual.tie, Relationship::Friend);
    await_event!(ann, Event::Friends(it) if it.asking.is_empty() && it.friends.len() == 1);
    assert_eq!(cy.api.get::<FriendList>("/me/friends").await.asked, []);

    ann.drain().await;
    bo.api.order(&format!("DELETE {to_ann}")).await;
    await_event!(ann, Event::Friends(it) if it.friends.is_empty());
}

async fn the_list_shows_who_is_online_and_what_they_play(site: Site) {
    let [ann, bo] = site.guests().await;
    presence_story(&site, ann, bo).await;
}

async fn presence_story(site: &Site, mut ann: Player, mut bo: Player) {
    ann.befriend(&bo).await;
    ann.send(Request::FollowFriends).await;
    await_event!(ann, Event::Friends(it) if it.friends[0].is_online);
    bo.start("stack", "slide-5").await;
    let playing = await_event!(ann, Event::Friends(it) if it.friends[0].playing.is_some() => it.friends[0].playing.clone().unwrap());
    assert_eq!((&*playing.game, &*playing.mode, playing.kind), ("stack", "slide-5", RunKind::Free));
    ann.drain().await;
    bo.win().await;
    await_event!(ann, Event::Friends(it) if it.friends[0].playing.is_none());

    bo.api.text("PATCH /me", json!({ "name": "Bo" })).await;
    let code = host(&mut bo, "pour", false).await;
    bo.api.text(&format!("POST /races/{code}/invitations"), json!({ "player": ann.id() })).await;
    await_event!(ann, Event::Friends(it) if it.invitations.iter().any(|it| it.code == code && it.from.name == "Bo"));
    ann.drain().await;
    super::join(&mut ann, &code).await;
    await_event!(ann, Event::Friends(it) if it.invitations.is_empty());

    let guest = bo.guest.clone();
    drop(bo);
    await_event!(ann, Event::Friends(it) if !it.friends[0].is_online);
    ann.drain().await;
    let _back = site.socket_for(guest).await;
    await_event!(ann, Event::Friends(it) if it.friends[0].is_online);
}

async fn a_player_sees_who_watches_and_is_cheered(site: Site) {
    let [ann, bo] = site.guests().await;
    cheering_story(&site, ann, bo).await;
}

async fn cheering_story(site: &Site, mut ann: Player, mut bo: Player) {
    ann.befriend(&bo).await;
    let cheer = Request::Cheer { player: ann.id(), cheer: Cheer::Fire };
    bo.send(cheer.clone()).await;
    assert_eq!(bo.error().await, ErrorCode::NotFound, "only a watcher can cheer");

    ann.start("pour", "hard").await;
    ann.play(2).await;
    bo.watch_by_id(&ann, false).await;
    await_event!(ann, Event::Watchers { count: 1, players } if players[0].id == bo.id());
    ann.play(2).await;
    assert_eq!(&follow_to(&mut bo, 4).await, ann.run());
    let code = ann.guest.me.watch_code.as_bytes();
    assert!(!bo.received.iter().any(|frame| frame.windows(code.len()).any(|part| part == code)));

    bo.send(cheer).await;
    await_event!(ann, Event::Cheered { from, cheer: Cheer::Fire } if from.id == bo.id());
    let mut reloaded = site.socket_for(ann.guest.clone()).await;
    await_event!(reloaded, Event::Watchers { count: 1, .. });
    bo.send(Request::UnwatchPlayer { player: ann.id() }).await;
    await_event!(ann, Event::Watchers { count: 0, .. });
}

async fn blocking_a_watcher_ends_their_feed_link_and_presence(site: Site) {
    let [ann, bo] = site.guests().await;
    blocking_story(ann, bo).await;
}

async fn blocking_story(mut ann: Player, mut bo: Player) {
    ann.befriend(&bo).await;
    ann.start("blocks", "classic").await;
    bo.send(Request::FollowFriends).await;
    bo.watch(&ann, false).await;
    await_event!(bo, Event::Friends(it) if it.friends[0].playing.is_some());
    ann.play(2).await;
    follow_to(&mut bo, 2).await;

    ann.api.order(&format!("PUT /me/blocks/{}", bo.id())).await;
    await_event!(bo, Event::WatchEnded { player } if player == ann.id());
    await_event!(bo, Event::Friends(it) if it.friends.is_empty());
    await_event!(ann, Event::Watchers { count: 0, .. });
    bo.drain().await;
    ann.play(2).await;
    ann.start("pour", "easy").await;
    ann.win().await;
    assert_eq!(bo.drain().await, []);

    bo.follow_link(&ann, false).await;
    bo.watch_by_id(&ann, false).await;
    bo.send(Request::Cheer { player: ann.id(), cheer: Cheer::Clap }).await;
    for _ in 0..3 {
        assert_eq!(bo.error().await, ErrorCode::NotFound);
    }
    assert_eq!(bo.api.refusal("POST /me/friends", code_of(&ann).await).await, ErrorCode::NotFound);
    assert_eq!(ann.api.refusal("POST /me/friends", code_of(&bo).await).await, ErrorCode::Forbidden);

    ann.api.order(&format!("DELETE /me/blocks/{}", bo.id())).await;
    bo.follow_link(&ann, false).await;
    await_event!(bo, Event::Watching(Watched { view: View::Board { .. }, .. }));
}

#[tokio::test]
async fn presence_invitations_cheers_and_blocks_cross_nodes() {
    let site = Site::start(BackEnd::PostgresAndRedis).await;
    let second = site.another_node().await;
    let there = async || Player::connect(second.address, site.new_guest().await, CATALOG).await;
    presence_story(&site, there().await, site.guest().await).await;
    cheering_story(&site, there().await, site.guest().await).await;
    blocking_story(there().await, site.guest().await).await;
}

async fn a_block_shows_only_a_name_that_the_blocker_had_seen(site: Site) {
    let [ann, first, second, friend, mut ranked, watcher] = site.guests().await;
    let everyone = [&first, &second, &friend, &ranked, &watcher];
    for (player, name) in everyone.into_iter().zip(["Zed", "Abe", "Friend", "Ranked", "Watcher"]) {
        player.api.text("PATCH /me", json!({ "name": name })).await;
    }
    ann.befriend(&friend).await;
    win_daily(&site, &mut ranked, "stack", 20).await;
    first.api.order(&format!("PUT /me/blocks/{}", ann.id())).await;
    let route = format!("PUT /me/blocks/{}", watcher.id());
    assert_eq!(ann.api.refusal(&route, json!({ "name": "\0" })).await, ErrorCode::BadName);
    ann.api.text(&route, json!({ "name": "Watcher" })).await;

    // A second block, after the names have changed, must not read them anew.
    for _ in 0..2 {
        for player in [&first, &second, &friend, &ranked, &watcher] {
            ann.api.order(&format!("PUT /me/blocks/{}", player.id())).await;
        }
        let blocked = ann.api.get::<FriendList>("/me/friends").await.blocked;
        let names = Vec::from_iter(blocked.iter().map(|player| &*player.name));
        assert_eq!(names, ["", "", "Friend", "Ranked", "Watcher"]);
        assert_eq!(blocked[0].id, first.id(), "nor does the order tell of a name");
        for player in [&friend, &watcher] {
            player.api.text("PATCH /me", json!({ "name": "Changed" })).await;
        }
    }
}

async fn the_audience_decides_who_watches(site: Site) {
    let [mut ann, mut friend, mut stranger] = site.guests().await;
    ann.befriend(&friend).await;
    ann.start("blocks", "classic").await;
    stranger.follow_link(&ann, false).await;
    assert_eq!(stranger.error().await, ErrorCode::NotFound, "the default is friends");

    stranger.watch(&ann, false).await;
    friend.watch_by_id(&ann, false).await;
    friend.send(Request::FollowFriends).await;
    await_event!(ann, Event::Watchers { count: 2, .. });
    ann.api.order("POST /me/watch-code").await;
    await_event!(stranger, Event::WatchEnded { .. });
    ann.play(1).await;
    friend.message("a move", |it| matches!(it, ServerMessage::Seen(_)).then_some(())).await;

    ann.show_to(Audience::Nobody).await;
    await_event!(friend, Event::WatchEnded { .. });
    let listed = await_event!(friend, Event::Friends(it) if !it.friends[0].can_watch => it.friends[0].clone());
    assert_eq!((listed.is_online, listed.playing), (true, None));
}

async fn the_list_of_friends_is_bounded(site: Site) {
    let [ann, bo, cy] = site.guests().await;
    site.operator().text("POST /bots", json!({ "count": 199 })).await;
    let id = ann.id();
    let fill = format!(
        "INSERT INTO ties (player_id, other_id, kind)
         SELECT id, {id}, 'asked' FROM players WHERE league = 'bots'"
    );
    site.database.execute(&fill).await;
    bo.befriend(&ann).await;
    assert_eq!(cy.api.refusal("POST /me/friends", code_of(&ann).await).await, ErrorCode::Full);
    assert_eq!(ann.api.refusal("POST /me/friends", code_of(&cy).await).await, ErrorCode::Full);
}

//! Private races, from the lobby to the rematch.

use std::time::Duration;

use parlor_shared::{
    games::CATALOG,
    protocol::{Audience, Cheer, ErrorCode, Event, Lobby, Request, RunKind, View, Watched},
};
use serde_json::{Value, json};

use super::{A_DAY, begin_round, host, join, ranked, win_daily};
use crate::harness::{BackEnd, DAY, Player, Site, await_event};

on_both_back_ends!(
    friends_race_see_the_podium_and_have_a_rematch,
    a_race_outlives_its_host_and_the_server,
    a_race_on_the_daily_waits_for_all_and_is_their_ranked_attempt,
    a_late_joiner_has_their_own_clock_and_is_unplaced_after_a_peek,
    rivals_see_each_others_boards_in_the_race_and_nothing_else,
    a_rival_who_leaves_sees_nothing_more,
    a_race_that_has_closed_shows_nothing_more,
    a_racer_who_has_finished_and_left_is_not_followed,
    a_ready_for_the_daily_does_not_outlast_an_absence,
    a_race_is_closed_to_the_blocked_and_after_a_day,
);

const READY: Request = Request::Ready { is_ready: true };

async fn friends_race_see_the_podium_and_have_a_rematch(site: Site) {
    let [ann, bo] = site.guests().await;
    rematch_story(&site, ann, bo).await;
}

#[tokio::test]
async fn a_private_race_crosses_nodes() {
    let site = Site::start(BackEnd::PostgresAndRedis).await;
    let second = site.another_node().await;
    let there = Player::connect(second.address, site.new_guest().await, CATALOG).await;
    rematch_story(&site, site.guest().await, there).await;
}

async fn rematch_story(site: &Site, mut ann: Player, mut bo: Player) {
    let code = host(&mut ann, "stack", false).await;
    let lobby = join(&mut bo, &code.to_lowercase()).await;
    assert_eq!((lobby.host, lobby.racers.len(), lobby.starts_at), (Some(ann.id()), 2, None));
    bo.send(Request::StartRace).await;
    assert_eq!(bo.error().await, ErrorCode::Forbidden);
    bo.send(Request::EnterRace { code: code.clone(), rules_version: None }).await;
    assert_eq!(bo.error().await, ErrorCode::NotReady);

    ann.send(Request::StartRace).await;
    let first = begin_round(site, 1, &mut [&mut ann, &mut bo]).await;
    assert!(first[0].state == first[1].state && first[0].run.kind == RunKind::Race);
    let won = ann.win().await;
    assert_eq!(won.leaderboard, None);
    await_event!(bo, Event::Lanes { lanes } if lanes.len() == 2 && lanes[0].outcome == Some(won.outcome));
    bo.send(Request::Rematch { round: 1 }).await;
    assert_eq!(bo.error().await, ErrorCode::NotReady, "a racer cannot call off the round");
    let outcomes = [Some(won.outcome), Some(bo.win().await.outcome)];
    await_event!(ann, Event::Lobby(it) if it.racers.iter().map(|it| it.outcome).eq(outcomes));
    bo.send(Request::EnterRace { code, rules_version: None }).await;
    assert_eq!(bo.snapshot().await.run, first[1].run, "a round is raced once");

    for racer in [&mut ann, &mut bo] {
        racer.send(Request::Rematch { round: 1 }).await;
    }
    let second = begin_round(site, 2, &mut [&mut ann, &mut bo]).await;
    assert!(second[0].state == second[1].state && second[0].state != first[0].state);
}

async fn a_race_outlives_its_host_and_the_server(mut site: Site) {
    let [mut ann, mut bo] = site.guests().await;
    let code = host(&mut ann, "blocks", false).await;
    join(&mut bo, &code).await;
    drop(ann);
    let heir = Some(bo.id());
    await_event!(bo, Event::Lobby(it) if it.host == heir && it.racers.len() == 1);
    bo.send(Request::StartRace).await;
    begin_round(&site, 1, &mut [&mut bo]).await;
    bo.play(3).await;
    bo.until_saved().await;

    site.kill().await;
    site.revive().await;
    let mut reloaded = site.socket_for(bo.guest.clone()).await;
    assert_eq!(join(&mut reloaded, &code).await.racers[0].run, Some(bo.info().id));
    reloaded.send(Request::EnterRace { code, rules_version: None }).await;
    reloaded.snapshot().await;
    assert_eq!(reloaded.run(), bo.run());
}

async fn a_race_on_the_daily_waits_for_all_and_is_their_ranked_attempt(site: Site) {
    let [mut ann, mut bo, mut veteran] = site.guests().await;
    win_daily(&site, &mut veteran, "pour", 600).await;
    let code = host(&mut ann, "pour", true).await;
    for racer in [&mut bo, &mut veteran] {
        join(racer, &code).await;
    }
    for racer in [&mut ann, &mut veteran] {
        racer.send(READY).await;
    }
    let waiting = await_event!(bo, Event::Lobby(it) if it.racers.iter().filter(|it| it.is_ready).count() == 2 => it);
    assert_eq!(waiting.starts_at, None);

    bo.send(READY).await;
    let runs = begin_round(&site, 1, &mut [&mut ann, &mut bo, &mut veteran]).await;
    let kinds: Vec<_> = runs.iter().map(|it| it.run.kind).collect();
    assert_eq!(kinds, [RunKind::Daily, RunKind::Daily, RunKind::Practice]);
    assert_eq!(veteran.win().await.leaderboard, None);
    assert_eq!(bo.win().await.leaderboard.as_deref(), Some(DAY));
    await_event!(ann, Event::Lanes { lanes } if lanes.iter().map(|it| it.unplaced).eq([false, false, true]));
    assert_eq!(ranked(&ann, &format!("pour/{DAY}")).await, [bo.id(), veteran.id()]);

    bo.send(Request::Rematch { round: 1 }).await;
    await_event!(ann, Event::Lobby(Lobby { round: 2, is_daily: false, starts_at: None, .. }));
    let won = ann.win().await;
    assert_eq!(won.leaderboard.as_deref(), Some(DAY), "her round goes on");
    let late = join(&mut site.socket_for(bo.guest.clone()).await, &code).await.last_round;
    assert_eq!((late.len(), late[0].outcome), (3, Some(won.outcome)));
}

async fn a_late_joiner_has_their_own_clock_and_is_unplaced_after_a_peek(site: Site) {
    let [mut ann, mut late, mut peeker] = site.guests().await;
    let code = host(&mut ann, "pour", false).await;
    ann.send(Request::StartRace).await;
    let board = begin_round(&site, 1, &mut [&mut ann]).await.remove(0).state.board;
    ann.play(2).await;
    site.clock.advance(Duration::from_secs(120));

    for joiner in [&mut late, &mut peeker] {
        joiner.send(Request::JoinLobby { code: code.clone() }).await;
        joiner.round_trip().await;
    }
    peeker.watch_by_id(&ann, false).await;
    await_event!(peeker, Event::Watching(Watched { view: View::Board { .. }, .. }));
    for snapshot in begin_round(&site, 1, &mut [&mut late, &mut peeker]).await {
        assert_eq!(snapshot.state.board, board);
        assert!(snapshot.run.starts_at > ann.info().starts_at + 120_000);
    }
    await_event!(ann, Event::Lanes { lanes } if lanes.iter().map(|it| it.unplaced).eq([false, false, true]));
    await_event!(ann, Event::Lobby(it) if it.racers.iter().map(|it| it.unplaced).eq([false, false, true]));
}

async fn rivals_see_each_others_boards_in_the_race_and_nothing_else(site: Site) {
    let [mut ann, mut rival] = site.guests().await;
    let code = host(&mut ann, "pour", false).await;
    join(&mut rival, &code).await;
    ann.send(Request::StartRace).await;
    begin_round(&site, 1, &mut [&mut ann, &mut rival]).await;
    rival.watch_by_id(&ann, true).await;
    await_event!(rival, Event::Watching(Watched { view: View::Progress { .. }, .. }));
    rival.win().await;
    rival.watch_by_id(&ann, false).await;
    await_event!(rival, Event::Watching(Watched { view: View::Board { .. }, .. }));
    ann.win().await;
    let in_the_race = format!("GET /runs/{}", ann.info().id);
    rival.api.order(&in_the_race).await;

    ann.start("pour", "easy").await;
    await_event!(rival, Event::Watching(Watched { view: View::Nothing, run: None, .. }));
    ann.win().await;
    let outside = format!("GET /runs/{}", ann.info().id);
    assert_eq!(rival.api.refusal(&outside, Value::Null).await, ErrorCode::NotFound);
    ann.show_to(Audience::Nobody).await;
    await_event!(rival, Event::WatchEnded { .. });
    assert_eq!(rival.api.refusal(&in_the_race, Value::Null).await, ErrorCode::NotFound);
}

/// Both have finished a round, and the rival watches Ann. Also gives the race's code.
async fn after_a_round(site: &Site) -> (Player, Player, String) {
    let [mut ann, mut rival] = site.guests().await;
    let code = host(&mut ann, "stack", false).await;
    join(&mut rival, &code).await;
    ann.send(Request::StartRace).await;
    begin_round(site, 1, &mut [&mut ann, &mut rival]).await;
    ann.win().await;
    rival.win().await;
    rival.watch_by_id(&ann, false).await;
    await_event!(rival, Event::Watching(Watched { view: View::Board { .. }, .. }));
    rival.api.order(&format!("GET /runs/{}", ann.info().id)).await;
    (ann, rival, code)
}

async fn cannot_follow(rival: &mut Player, ann: &Player) {
    await_event!(rival, Event::WatchEnded { .. });
    rival.send(Request::Cheer { player: ann.id(), cheer: Cheer::Clap }).await;
    assert_eq!(rival.error().await, ErrorCode::NotFound);
    rival.watch_by_id(ann, false).await;
    assert_eq!(rival.error().await, ErrorCode::NotFound);
}

async fn cannot_replay(rival: &mut Player, ann: &Player) {
    let run = ann.info().id;
    for route in [format!("GET /runs/{run}"), format!("GET /runs/{run}/file")] {
        assert_eq!(rival.api.refusal(&route, Value::Null).await, ErrorCode::NotFound);
    }
    rival.send(Request::RaceGhost { run, code: None, rules_version: None }).await;
    assert_eq!(rival.error().await, ErrorCode::NotFound);
}

async fn a_rival_who_leaves_sees_nothing_more(site: Site) {
    let (ann, mut rival, code) = after_a_round(&site).await;
    rival.send(Request::LeaveLobby).await;
    cannot_follow(&mut rival, &ann).await;
    cannot_replay(&mut rival, &ann).await;

    rival.drain().await;
    join(&mut rival, &code).await;
    rival.round_trip().await;
    rival.api.order(&format!("GET /runs/{}", ann.info().id)).await;
}

async fn a_race_that_has_closed_shows_nothing_more(site: Site) {
    let (ann, mut rival, _) = after_a_round(&site).await;
    site.clock.advance(A_DAY);
    cannot_follow(&mut rival, &ann).await;
    cannot_replay(&mut rival, &ann).await;
}

async fn a_racer_who_has_finished_and_left_is_not_followed(site: Site) {
    let (mut ann, mut rival, _) = after_a_round(&site).await;
    ann.send(Request::LeaveLobby).await;
    cannot_follow(&mut rival, &ann).await;
    rival.api.order(&format!("GET /runs/{}", ann.info().id)).await;
}

async fn a_ready_for_the_daily_does_not_outlast_an_absence(site: Site) {
    let [mut ann, mut bo] = site.guests().await;
    let code = host(&mut ann, "pour", true).await;
    join(&mut bo, &code).await;
    bo.send(READY).await;
    await_event!(ann, Event::Lobby(it) if it.racers.iter().any(|it| it.is_ready));
    ann.drain().await;
    bo.send(Request::LeaveLobby).await;
    await_event!(ann, Event::Lobby(it) if it.racers.len() == 1);
    ann.send(READY).await;
    site.clock.advance(Duration::from_secs(11));

    let mut reopened = site.socket_for(bo.guest.clone()).await;
    let lobby = join(&mut reopened, &code).await;
    let bo_now = lobby.racers.iter().find(|it| it.player.id == bo.id()).unwrap();
    assert_eq!((bo_now.is_ready, lobby.starts_at), (false, None));
}

async fn a_race_is_closed_to_the_blocked_and_after_a_day(site: Site) {
    let [mut ann, mut blocked, other] = site.guests().await;
    ann.api.order(&format!("PUT /me/blocks/{}", blocked.id())).await;
    let code = host(&mut ann, "pour", false).await;
    blocked.send(Request::JoinLobby { code: code.clone() }).await;
    assert_eq!(blocked.error().await, ErrorCode::NotFound);
    let invite = format!("POST /races/{code}/invitations");
    let stranger = json!({ "player": other.id() });
    assert_eq!(ann.api.refusal(&invite, stranger).await, ErrorCode::NotFound);

    let read = format!("GET /races/{code}");
    other.api.order(&read).await;
    site.clock.advance(A_DAY);
    assert_eq!(other.api.refusal(&read, Value::Null).await, ErrorCode::NotFound);
}

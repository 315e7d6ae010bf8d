//! The door, and what hosts may do that others may not.

use std::time::Duration;

use parlor_shared::protocol::{
    ClubPage, ErrorCode, Event, Lobby, RaceSummary, Request,
    api::{ClubSummary, EntrantRow},
};
use serde_json::{Value, json};

use super::{Tournament, stack_rounds, table};
use crate::{
    harness::{Site, await_event},
    people::join,
};

on_both_back_ends!(
    a_host_stops_the_break_and_lets_it_run_again,
    a_player_finds_their_tournaments_again_and_no_plain_race,
    the_door_asks_for_a_name_and_a_host_can_lock_it,
    a_host_renames_and_removes_a_racer,
    only_a_host_changes_the_race,
    a_host_who_is_idle_or_gone_leaves_nobody_stuck,
    a_host_picks_each_round_of_a_race_that_plays_on,
    a_clubs_tournament_is_on_its_page_and_run_by_its_hosts,
);

async fn the_door_asks_for_a_name_and_a_host_can_lock_it(site: Site) {
    let mut it = Tournament::open(&site, json!({ "asks_names": true })).await;
    let mut late = site.guest().await;
    let door = it.route("POST", "/entrants");
    let knocks = [
        Request::JoinLobby { code: it.code.clone() },
        Request::EnterRace { code: it.code.clone(), rules_version: None },
    ];
    for knock in knocks.clone() {
        late.send(knock).await;
        assert_eq!(late.error().await, ErrorCode::BadName);
    }
    site.operator().text("POST /admin/barred-words", json!({ "word": "rude" })).await;
    assert_eq!(late.api.refusal(&door, json!({ "name": "RUDE" })).await, ErrorCode::BarredName);
    assert_eq!(late.api.refusal(&door, json!({ "name": " " })).await, ErrorCode::BadName);

    it.host.api.text(&it.route("PATCH", ""), json!({ "is_locked": true })).await;
    assert_eq!(late.api.refusal(&door, json!({ "name": "Di" })).await, ErrorCode::Locked);
    for knock in knocks {
        late.send(knock).await;
        assert_eq!(late.error().await, ErrorCode::Locked);
    }
    it.racers[0] = site.socket_for(it.racers[0].guest.clone()).await;
    assert!(join(&mut it.racers[0], &it.code).await.is_locked);

    it.begin(&site, 1).await;
    let names = |lanes: &[parlor_shared::protocol::Lane]| {
        Vec::from_iter(lanes.iter().map(|it| it.player.clone().unwrap().name))
    };
    await_event!(it.racers[0], Event::Lanes { lanes } if names(&lanes) == ["Ann", "Bo", "Cy"]);
    it.host.send(Request::EnterRace { code: it.code.clone(), rules_version: None }).await;
    assert_eq!(it.host.error().await, ErrorCode::NotReady, "the host does not play");
}

async fn a_host_renames_and_removes_a_racer(site: Site) {
    let mut it = Tournament::open(&site, json!({})).await;
    let [ann, bo, _] = it.ids().map(|id| it.route("PATCH", &format!("/entrants/{id}")));
    it.host.api.text(&bo, json!({ "name": "Bob" })).await;
    let again =
        it.racers[1].api.refusal(&it.route("POST", "/entrants"), json!({ "name": "Bo" })).await;
    assert_eq!(again, ErrorCode::LockedName);
    it.play(&site, 1, [0, 1, 2]).await;

    it.begin(&site, 2).await;
    it.host.api.text(&ann, json!({ "is_removed": true })).await;
    assert_eq!(it.racers[0].error().await, ErrorCode::NotFound);
    await_event!(it.racers[0], Event::Finished { .. });
    it.racers[0].send(Request::JoinLobby { code: it.code.clone() }).await;
    assert_eq!(it.racers[0].error().await, ErrorCode::NotFound);
    assert_eq!(table(&it.results().await.lobby), [("Bob", 2), ("Cy", 1)]);
    assert!(!it.host.api.text(&it.route("GET", "/results.csv"), Value::Null).await.contains("Ann"));
    let all: Vec<EntrantRow> = it.host.api.call(&it.route("GET", "/entrants"), Value::Null).await;
    assert_eq!(Vec::from_iter(all.iter().map(|it| it.is_removed)), [false, true, false, false]);

    it.host.api.text(&ann, json!({ "is_removed": false })).await;
    it.racers[0].drain().await;
    await_event!(it.host, Event::Lobby(it) if it.round == 2 && it.counts.finished == 1);
    assert_eq!(table(&it.results().await.lobby)[0], ("Ann", 3));
}

async fn only_a_host_changes_the_race(site: Site) {
    let mut it = Tournament::open(&site, json!({})).await;
    let before = it.results().await;
    let body =
        json!({ "game": "pour", "is_locked": true, "shows_boards": true, "is_removed": true });
    let entrant = format!("/entrants/{}", it.ids()[1]);
    let routes = [
        ("PATCH", ""),
        ("POST", "/end"),
        ("GET", "/entrants"),
        ("PATCH", &*entrant),
        ("PUT", "/rounds/1"),
        ("POST", "/rounds/1/end"),
    ];
    let moderator = site.staff("moderator").await;
    for (method, rest) in routes {
        for caller in [&it.racers[0], &moderator] {
            assert_eq!(
                caller.api.refusal(&it.route(method, rest), body.clone()).await,
                ErrorCode::Forbidden,
                "{rest}"
            );
        }
    }
    for racer in &mut it.racers {
        racer.send(Request::Ready { is_ready: true }).await;
    }
    let ready = await_event!(it.host, Event::Lobby(it) if it.counts.ready == 3 => it);
    assert_eq!((ready.starts_at, ready.is_locked, ready.game), (None, false, before.lobby.game));
    it.racers[0].send(Request::StartRace).await;
    assert_eq!(it.racers[0].error().await, ErrorCode::Forbidden);
}

async fn a_host_who_is_idle_or_gone_leaves_nobody_stuck(site: Site) {
    let mut it = Tournament::open(&site, json!({})).await;
    for (round, patience) in [(1, 300), (2, 60)] {
        for racer in &mut it.racers[..2] {
            racer.send(Request::Ready { is_ready: true }).await;
        }
        let [ann, ..] = &mut it.racers;
        await_event!(ann, Event::Lobby(it) if it.round == round && it.counts.ready == 2 && it.host.is_some() == (round == 1));
        site.clock.advance(Duration::from_secs(patience - 20));
        ann.send(Request::StartRace).await;
        assert_eq!(ann.error().await, ErrorCode::Forbidden);
        site.clock.advance(Duration::from_secs(20));
        await_event!(ann, Event::Lobby(it) if it.round == round && it.is_overdue);
        ann.send(Request::StartRace).await;
        it.host.send(Request::LeaveLobby).await;
        crate::people::begin_round(&site, round, &mut it.racers.each_mut()).await;
        it.finish(&site, [0, 1, 2]).await;
        for racer in &mut it.racers {
            await_event!(racer, Event::Lobby(it) if it.scored == round);
        }
    }
    assert!(it.results().await.lobby.is_over);
}

async fn a_host_picks_each_round_of_a_race_that_plays_on(site: Site) {
    let mut it =
        Tournament::open(&site, json!({ "rounds": stack_rounds(1), "plays_on": true })).await;
    let next = it.play(&site, 1, [0, 1, 2]).await;
    assert_eq!(
        (next.rounds, next.round, &*next.mode, next.limit_ms),
        (None, 2, "race-slide-6", 120_000)
    );
    let plan = json!({ "game": "blocks", "mode": "classic", "limit_ms": 60_000 });
    it.host.api.text(&it.route("PUT", "/rounds/2"), plan.clone()).await;
    assert_eq!(it.begin(&site, 2).await[0].run.game, "blocks");
    assert_eq!(it.host.api.refusal(&it.route("PUT", "/rounds/2"), plan).await, ErrorCode::NotReady);
    it.racers[2].play(3).await;
    it.host.api.order(&it.route("POST", "/end")).await;
    let over = it.scored(2).await;
    assert_eq!((table(&over), over.is_over), (vec![("Cy", 4), ("Ann", 3), ("Bo", 2)], true));
}

async fn a_clubs_tournament_is_on_its_page_and_run_by_its_hosts(site: Site) {
    let [owner, mut helper, mut member, mut barred] = site.guests().await;
    let club: ClubSummary =
        owner.api.call("POST /clubs", json!({ "name": "7B", "maker": {} })).await;
    let page = format!("/clubs/{}", club.id);
    let code = owner.api.get::<ClubPage>(&page).await.code;
    for (player, role) in [(&helper, "host"), (&member, "member"), (&barred, "barred")] {
        player
            .api
            .text(&format!("POST /clubs/codes/{code}"), json!({ "name": format!("A {role}") }))
            .await;
        owner
            .api
            .text(&format!("PATCH {page}/members/{}", player.id()), json!({ "role": role }))
            .await;
    }
    let wanted = json!({ "rounds": stack_rounds(1), "pacing": "host", "club": club.id, "title": "Friday", "asks_names": true });
    assert_eq!(member.api.refusal("POST /races", wanted.clone()).await, ErrorCode::Forbidden);
    member.send(Request::FollowClub { club: club.id }).await;
    let Lobby { code, .. } = owner.api.call("POST /races", wanted).await;
    let listed =
        await_event!(member, Event::Club(it) if !it.races.is_empty() => it.races[0].clone());
    assert_eq!(
        (&listed.code, listed.title.as_deref(), listed.has_begun),
        (&code, Some("Friday"), false)
    );

    assert_eq!(join(&mut member, &code).await.racers[1].player.name, "A member");
    barred.send(Request::JoinLobby { code: code.clone() }).await;
    assert_eq!(barred.error().await, ErrorCode::NotFound);
    assert_eq!(join(&mut helper, &code).await.hosts, [owner.id(), helper.id()]);
    helper.send(Request::StartRace).await;
    await_event!(member, Event::Club(it) if it.races.iter().any(|it| it.has_begun));
    owner.api.order(&format!("DELETE {page}")).await;
    assert_eq!(member.api.get::<Lobby>(&format!("/races/{code}")).await.hosts, [owner.id()]);
}

async fn a_host_stops_the_break_and_lets_it_run_again(site: Site) {
    let mut it = Tournament::open(&site, json!({ "pacing": "auto" })).await;
    assert!(it.play(&site, 1, [0, 1, 2]).await.planned_at.is_some());
    let change = it.route("PATCH", "");
    let refusal = it.host.api.refusal(&change, json!({ "pacing": "ready" })).await;
    assert_eq!(refusal, ErrorCode::BadRequest);

    it.host.api.text(&change, json!({ "pacing": "host" })).await;
    await_event!(it.host, Event::Lobby(lobby) if lobby.planned_at.is_none());
    it.host.api.text(&change, json!({ "pacing": "auto" })).await;
    site.advance_to(await_event!(it.host, Event::Lobby(Lobby { planned_at: Some(at), .. }) => at));
    await_event!(it.host, Event::Lobby(lobby) if lobby.round == 2 && lobby.starts_at.is_some());
}

async fn a_player_finds_their_tournaments_again_and_no_plain_race(site: Site) {
    let it = Tournament::open(&site, json!({ "title": "Friday" })).await;
    let [ann, bo, _] = &it.racers;
    ann.api.text("POST /races", json!({ "game": "pour" })).await;
    let removal = it.route("PATCH", &format!("/entrants/{}", bo.id()));
    it.host.api.text(&removal, json!({ "is_removed": true })).await;
    for (player, titles) in [(&it.host, &["Friday"][..]), (ann, &["Friday"]), (bo, &[])] {
        let races: Vec<RaceSummary> = player.api.get("/me/races").await;
        assert_eq!(Vec::from_iter(races.into_iter().flat_map(|race| race.title)), titles);
    }
}

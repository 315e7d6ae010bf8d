//! How rounds are dealt, ended and added up.

use std::time::Duration;

use parlor_shared::{
    game::Ending,
    games::CATALOG,
    protocol::{ErrorCode, Event, Lobby, Request, api::RoundResults},
};
use serde_json::json;

use super::{Tournament, stack_rounds, table};
use crate::{
    harness::{BackEnd, DAY, Player, Site, await_event, eventually},
    people::{begin_round, join},
};

on_both_back_ends!(
    points_add_up_and_the_last_round_breaks_a_tie,
    rounds_start_end_and_follow_by_themselves_with_no_socket_and_across_a_kill,
    a_host_ends_a_round_and_those_who_race_are_placed_by_their_progress,
    a_round_on_the_daily_never_cuts_a_ranked_attempt_short,
    a_round_is_on_the_hosts_own_board_and_the_host_takes_no_place,
    a_racer_who_is_gone_holds_a_round_up_for_a_minute,
    rematches_add_up_too_and_a_host_can_end_them,
    a_plan_that_cannot_be_played_is_refused_with_its_cause,
);

async fn points_add_up_and_the_last_round_breaks_a_tie(site: Site) {
    let rounds = json!([{ "game": "stack", "mode": "flip-5" }, { "game": "pour", "mode": "easy", "limit_ms": 60_000 }]);
    let mut it = Tournament::open(&site, json!({ "rounds": rounds })).await;
    let first = it.play(&site, 1, [0, 1, 2]).await;
    assert_eq!(table(&first), [("Ann", 3), ("Bo", 2), ("Cy", 1)]);
    assert_eq!(
        (first.round, first.starts_at, &*first.game, first.is_over),
        (2, None, "pour", false)
    );
    it.racers[0].send(Request::Rematch { round: 2 }).await;
    assert_eq!(it.racers[0].error().await, ErrorCode::NotReady);

    let runs = it.begin(&site, 2).await;
    assert_eq!(
        (&*runs[0].run.mode, runs[0].state.terms.time_limit_ms),
        ("race-easy", Some(60_000))
    );
    assert_eq!((runs[0].state.terms.hints, &runs[0].state.board), (0, &runs[2].state.board));
    it.finish(&site, [2, 1, 0]).await;
    let last = it.scored(2).await;
    assert_eq!((table(&last), last.is_over), (vec![("Cy", 4), ("Bo", 4), ("Ann", 4)], true));
    let moves = last.table.iter().map(|row| (row.last_place, row.place, row.gained));
    assert_eq!(Vec::from_iter(moves), [(Some(3), 1, 3), (Some(2), 2, 2), (Some(1), 3, 1)]);
    assert_eq!(site.database.count("ledger").await + site.database.count("bests").await, 0);
}

async fn rounds_start_end_and_follow_by_themselves_with_no_socket_and_across_a_kill(
    mut site: Site,
) {
    let starts_at = site.clock.now() + 3_600_000;
    let mut it = Tournament::open(&site, json!({ "pacing": "auto", "starts_at": starts_at })).await;
    site.advance_to(starts_at - 5_000);
    begin_round(&site, 1, &mut it.racers.each_mut()).await;
    it.racers[1].win().await;
    it.racers[2].play(1).await;
    it.racers[2].until_saved().await;
    site.kill().await;
    site.revive().await;

    let api = site.api(&it.host.guest.token);
    let lobby = async || api.get::<Lobby>(&format!("/races/{}", it.code)).await;
    site.clock.advance(Duration::from_secs(125));
    eventually("the first round's points", async || lobby().await.scored == 1).await;
    assert_eq!(table(&lobby().await), [("Bo", 3), ("Cy", 2), ("Ann", 0)]);
    site.advance_to(lobby().await.planned_at.unwrap());
    eventually("the second round", async || lobby().await.starts_at.is_some()).await;
    site.clock.advance(Duration::from_secs(130));
    eventually("the end", async || lobby().await.is_over).await;
    assert_eq!(table(&lobby().await), [("Bo", 3), ("Cy", 2), ("Ann", 0)]);
}

async fn a_host_ends_a_round_and_those_who_race_are_placed_by_their_progress(site: Site) {
    let mut it = Tournament::open(&site, json!({})).await;
    end_early(&site, &mut it).await;
}

#[tokio::test]
async fn a_round_is_ended_on_every_node_and_scored_by_one() {
    let site = Site::start(BackEnd::PostgresAndRedis).await;
    let second = site.another_node().await;
    let mut it = Tournament::open(&site, json!({})).await;
    it.racers[0] = Player::connect(second.address, it.racers[0].guest.clone(), CATALOG).await;
    join(&mut it.racers[0], &it.code).await;
    end_early(&site, &mut it).await;
    assert_eq!(site.database.count("race_results").await, 3);
}

async fn end_early(site: &Site, it: &mut Tournament) {
    let end = it.route("POST", "/rounds/1/end");
    assert_eq!(it.host.api.refusal(&end, json!(null)).await, ErrorCode::NotReady);
    it.begin(site, 1).await;
    let [ann, bo, cy] = &mut it.racers;
    ann.play(2).await;
    bo.play(1).await;
    bo.until_saved().await;
    *bo = site.socket_for(bo.guest.clone()).await;
    cy.win().await;
    it.host.api.order(&end).await;
    let result = await_event!(ann, Event::Finished { result, .. } => result);
    assert_eq!((result.outcome.ending, result.outcome.moves), (Ending::Resigned, 2));
    assert_eq!(table(&it.scored(1).await), [("Cy", 3), ("Ann", 2), ("Bo", 1)]);

    // As a double tap would, or a request that was delayed.
    it.host.send(Request::StartRace).await;
    let called =
        await_event!(it.host, Event::Lobby(it) if it.round == 2 && it.starts_at.is_some() => it);
    it.host.api.order(&end).await;
    assert_eq!(it.results().await.lobby.ends_at, called.ends_at);
}

async fn a_round_on_the_daily_never_cuts_a_ranked_attempt_short(site: Site) {
    let rounds = json!([{ "game": "stack", "is_daily": true, "limit_ms": 60_000 }]);
    let mut it = Tournament::open(&site, json!({ "rounds": rounds })).await;
    it.begin(&site, 1).await;
    it.racers[0].win().await;
    it.racers[1].play(1).await;
    site.clock.advance(Duration::from_secs(62));
    assert_eq!(table(&it.scored(1).await), [("Ann", 3), ("Bo", 0), ("Cy", 0)]);
    assert_eq!(it.racers[1].win().await.leaderboard.as_deref(), Some(DAY));
    assert_eq!(table(&it.results().await.lobby)[1], ("Bo", 0));
}

async fn a_round_is_on_the_hosts_own_board_and_the_host_takes_no_place(site: Site) {
    let mut maker = site.guest().await;
    let cups = maker.start("pour", "easy").await.state.board["cups"].clone();
    let round =
        json!({ "game": "pour", "mode": "custom", "setup": { "capacity": 4, "cups": cups } });
    let mut it = Tournament::open(&site, json!({ "rounds": [round], "host_plays": true })).await;
    it.host.send(Request::StartRace).await;
    let [ann, bo, cy] = it.racers.each_mut();
    let runs = begin_round(&site, 1, &mut [&mut it.host, ann, bo, cy]).await;
    assert!(runs.iter().all(|run| run.state.board["cups"] == cups && run.state.terms.hints == 0));
    it.host.win().await;
    it.finish(&site, [1, 0, 2]).await;
    it.scored(1).await;
    let round: RoundResults = it.host.api.get(&format!("/races/{}/rounds/1", it.code)).await;
    let places = round.results.iter().map(|it| (it.place, it.points));
    assert_eq!(Vec::from_iter(places), [(Some(1), 3), (Some(2), 2), (Some(3), 1), (None, 0)]);
}

async fn a_racer_who_is_gone_holds_a_round_up_for_a_minute(site: Site) {
    let rounds = json!([{ "game": "stack", "mode": "slide-6" }]);
    let mut it = Tournament::open(&site, json!({ "rounds": rounds })).await;
    it.begin(&site, 1).await;
    it.racers[0].win().await;
    it.racers[1].resign().await;
    it.racers[2].play(1).await;
    it.racers[2].until_saved().await;
    it.racers[2] = site.guest().await;
    let is_gone = |it: &Lobby| it.counts.present == 2 && it.counts.racing == 1;
    assert_eq!(await_event!(it.host, Event::Lobby(it) if is_gone(&it) => it.scored), 0);
    site.clock.advance(Duration::from_secs(61));
    assert_eq!(table(&it.scored(1).await), [("Ann", 3), ("Cy", 2), ("Bo", 0)]);
}

async fn rematches_add_up_too_and_a_host_can_end_them(site: Site) {
    let wanted = json!({ "rounds": [], "game": "stack", "pacing": "ready" });
    let mut it = Tournament::open(&site, wanted).await;
    it.begin(&site, 1).await;
    it.racers[0].win().await;
    it.racers[0].send(Request::Rematch { round: 1 }).await;
    assert_eq!(await_event!(it.host, Event::Lobby(it) if it.round == 2 => it.scored), 0);
    for racer in [2, 1] {
        site.clock.advance(Duration::from_secs(1));
        it.racers[racer].win().await;
    }
    assert_eq!(table(&it.scored(1).await), [("Ann", 3), ("Cy", 2), ("Bo", 1)]);
    it.host.api.order(&it.route("POST", "/end")).await;
    let over = await_event!(it.host, Event::Lobby(it) if it.is_over => it);
    assert_eq!((over.rounds, over.scored), (Some(1), 1));
    it.host.send(Request::StartRace).await;
    assert_eq!(it.host.error().await, ErrorCode::NotReady);
}

async fn a_plan_that_cannot_be_played_is_refused_with_its_cause(site: Site) {
    let host = site.guest().await;
    let one = |round| json!({ "rounds": [round] });
    let stuck = json!({ "capacity": 4, "cups": [[0, 1, 0, 1], [1, 0, 1, 0]] });
    for (wanted, cause) in [
        (json!({}), "give either game, or 1 to 20 rounds"),
        (json!({ "rounds": stack_rounds(21) }), "1 to 20 rounds"),
        (json!({ "game": "pour", "rounds": stack_rounds(1) }), "give either"),
        (json!({ "game": "pour", "break_ms": 1 }), "break_ms must be from 5000"),
        (json!({ "game": "pour", "starts_at": 0 }), "within the next 28 days"),
        (json!({ "game": "pour", "starts_at": i64::MAX }), "within the next 28 days"),
        (json!({ "game": "pour", "club": 1 }), "only a host of a club"),
        (one(json!({ "game": "pour", "limit_ms": 9_999 })), "limit_ms must be from 10000"),
        (one(json!({ "game": "pour", "mode": "easy-1" })), "a level cannot be raced"),
        (one(json!({ "game": "pour", "mode": "huge" })), "no such mode"),
        (one(json!({ "game": "pour", "mode": "easy", "is_daily": true })), "takes no mode"),
        (one(json!({ "game": "pour", "mode": "custom" })), "needs a setup"),
        (one(json!({ "game": "pour", "mode": "custom", "setup": stuck })), "cannot be solved"),
    ] {
        let response = host.api.send("POST /races", wanted.clone()).await;
        assert!(response.status().is_client_error(), "{wanted}");
        let answer = response.text().await.unwrap();
        assert!(answer.contains(cause), "{wanted}: {answer}");
    }
    assert_eq!(site.database.count("private_races").await, 0);
}

//! Ghosts in a heat's empty lanes, and racing a replay.

use std::time::Duration;

use parlor_shared::protocol::{Audience, Event, Lane, PlayerId, Request, RunKind, api::Record};

use super::win_daily;
use crate::harness::{Site, await_event};

on_both_back_ends!(
    empty_lanes_get_todays_runs_at_their_own_pace,
    a_replay_can_be_raced_but_earns_nothing,
    no_pace_setter_takes_the_lane_of_an_erased_replay,
);

fn occupants(lanes: &[Lane]) -> Vec<(PlayerId, bool)> {
    lanes.iter().map(|lane| (lane.player.as_ref().unwrap().id, lane.ghost)).collect()
}

async fn empty_lanes_get_todays_runs_at_their_own_pace(site: Site) {
    let [mut friend, mut stranger, mut shy, mut blocker, mut ann, mut bo] = site.guests().await;
    friend.race(&site, "pour").await;
    site.clock.advance(Duration::from_secs(100));
    friend.play(12).await;
    let midway = friend.run().board().progress();
    site.clock.advance(Duration::from_secs(200));
    let outcome = friend.win().await.outcome;
    for player in [&mut stranger, &mut shy, &mut blocker] {
        win_daily(&site, player, "pour", 500).await;
    }
    ann.befriend(&friend).await;
    shy.show_to(Audience::Nobody).await;
    blocker.api.order(&format!("PUT /me/blocks/{}", ann.id())).await;

    ann.enter_race("pour").await;
    let starts_at = bo.race(&site, "pour").await.run.starts_at;
    let lanes = await_event!(bo, Event::Lanes { lanes } => lanes);
    let expected =
        [(ann.id(), false), (bo.id(), false), (stranger.id(), true), (friend.id(), true)];
    assert_eq!(occupants(&lanes), expected);
    assert_eq!((lanes[3].progress, lanes[3].outcome), (0, None));

    site.advance_to(starts_at + 200_000);
    let lanes = await_event!(ann, Event::Lanes { lanes } if lanes.len() == 4 && lanes[3].progress > 0 => lanes);
    assert_eq!((lanes[2].progress, lanes[3].progress, lanes[3].outcome), (0, midway, None));
    site.advance_to(starts_at + 400_000);
    await_event!(ann, Event::Lanes { lanes } if lanes.len() == 4 && lanes[3].outcome == Some(outcome));
}

async fn a_replay_can_be_raced_but_earns_nothing(site: Site) {
    let [mut ann, mut bo] = site.guests().await;
    ann.befriend(&bo).await;
    for (game, mode) in [("pour", "easy-1"), ("stack", "tower-slide")] {
        let dealt = ann.start(game, mode).await.state.board;
        let outcome = ann.win().await.outcome;
        bo.send(Request::RaceGhost { run: ann.info().id, code: None, rules_version: None }).await;
        let starts_at = bo.entered().await.starts_at;
        site.advance_to(starts_at + outcome.clock_ms as i64);
        let snapshot = bo.snapshot().await;
        assert_eq!((snapshot.state.board, snapshot.run.kind), (dealt, RunKind::Race));
        let lanes =
            await_event!(bo, Event::Lanes { lanes } if lanes[1].outcome == Some(outcome) => lanes);
        assert_eq!(occupants(&lanes), [(bo.id(), false), (ann.id(), true)]);

        let result = bo.win().await;
        assert_eq!(result.outcome.moves, outcome.moves, "what was hidden is the same too");
        assert_eq!((result.coins_paid, result.is_best, result.leaderboard), (0, false, None));
        assert_eq!(bo.api.get::<Record>(&format!("/me/games/{game}")).await.bests, []);
    }
}

async fn no_pace_setter_takes_the_lane_of_an_erased_replay(site: Site) {
    let [mut ann, mut bo] = site.guests().await;
    ann.befriend(&bo).await;
    ann.start("pour", "easy-1").await;
    ann.win().await;
    bo.send(Request::RaceGhost { run: ann.info().id, code: None, rules_version: None }).await;
    site.advance_to(bo.entered().await.starts_at);
    bo.snapshot().await;
    ann.api.order("DELETE /me").await;
    bo.win().await;
    let lanes = await_event!(bo, Event::Lanes { lanes } if lanes[0].outcome.is_some() => lanes);
    assert!(lanes.iter().all(|lane| lane.player.is_some()));
    assert_eq!(occupants(&lanes), [(bo.id(), false)]);
}

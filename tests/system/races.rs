//! Dailies and heats.

use std::time::Duration;

use futures_util::future::join_all;
use parlor_shared::{
    day::Day,
    game::{Ending, Refusal},
    protocol::{
        ClientMessage, ErrorCode, Event, Lane, Request, RunKind, ServerMessage,
        api::{Attempt, Dailies, Leaderboard},
    },
    run::{Action, Diff},
};

use crate::harness::{DAY, Player, Site, await_event};

on_both_back_ends!(
    those_who_press_together_share_a_heat_and_see_each_other_move,
    the_deal_is_sent_only_when_the_clock_starts,
    a_lone_racer_gets_a_pace_setter,
    fifty_racers_get_one_answer_for_each_move,
    a_reload_keeps_board_lane_and_clock,
    after_a_restart_an_absent_rival_is_never_shown_back_at_the_start,
    a_day_has_one_ranked_attempt_and_then_fresh_deals,
    two_tabs_cannot_get_two_attempts,
    a_daily_allows_no_tool_but_undo_in_pour,
    time_runs_out_for_a_racer_who_is_there,
    a_closed_tab_ends_at_its_deadline_and_the_heat_hears_of_it,
    a_deadline_outlives_the_server,
    a_run_belongs_to_the_day_on_which_it_began,
);

const BLOCKS_LIMIT_MS: i64 = 180_000;

async fn attempt(site: &Site, player: &Player, game: &str) -> Attempt {
    let dailies: Dailies = site.get(player, "/dailies").await;
    dailies.games.into_iter().find(|daily| daily.game == game).unwrap().attempt
}

fn lane_of<'a>(lanes: &'a [Lane], player: &Player) -> Option<&'a Lane> {
    lanes
        .iter()
        .find(|lane| lane.player.as_ref().is_some_and(|racer| racer.id == player.guest.me.id))
}

async fn those_who_press_together_share_a_heat_and_see_each_other_move(site: Site) {
    let mut ann = site.guest().await;
    let mut bo = site.guest().await;
    let mut late = site.guest().await;
    let pressed_at = site.clock.now();
    let starts_at = ann.enter_race("pour").await.starts_at;
    assert!(starts_at >= pressed_at + 3_000 && starts_at <= site.clock.now() + 8_000);
    assert_eq!(bo.enter_race("pour").await.starts_at, starts_at);
    site.advance_to(starts_at - 2_900);
    assert!(
        late.enter_race("pour").await.starts_at > starts_at,
        "the countdown would be under 3 s"
    );

    site.advance_to(starts_at);
    assert_eq!(ann.snapshot().await.state, bo.snapshot().await.state);
    ann.play(10).await;
    let progress = ann.run().board().progress();
    assert!(progress > 0);
    let lanes = await_event!(bo, Event::Lanes { lanes } if lanes[0].progress == progress => lanes);
    let names: Vec<_> = lanes.iter().map(|lane| &lane.player.as_ref().unwrap().name).collect();
    assert_eq!(names, [&ann.guest.me.name, &bo.guest.me.name]);

    let outcome = Some(ann.win().await.outcome);
    await_event!(bo, Event::Lanes { lanes } if lanes[0].outcome == outcome && lanes[0].progress == 1_000);
}

async fn the_deal_is_sent_only_when_the_clock_starts(site: Site) {
    let mut racer = site.guest().await;
    let mut watcher = site.guest().await;
    watcher.race(&site, "pour").await;
    watcher.resign().await;
    let run = racer.enter_race("pour").await;
    watcher.watch(&racer, false).await;
    await_event!(watcher, Event::Watching(watched) if watched.run.is_none());

    racer.send(Request::Resume { run: run.id, epoch: None }).await;
    await_event!(racer, Event::Countdown { .. });
    racer.send(ClientMessage::act(5, &Action::Resign)).await;
    await_event!(racer, Event::Refused { reason: Refusal::NotStarted, .. });
    assert!(!racer.received.iter().any(|frame| frame.windows(4).any(|bytes| bytes == b"cups")));

    site.advance_to(run.starts_at);
    assert!(racer.snapshot().await.now >= run.starts_at);
    await_event!(watcher, Event::Watching(watched) if watched.run.is_some());
}

async fn a_lone_racer_gets_a_pace_setter(site: Site) {
    for game in ["pour", "blocks"] {
        let mut racer = site.guest().await;
        racer.race(&site, game).await;
        let pace = racer.run().board().pace();
        site.clock.advance(Duration::from_millis(pace.finish_ms() / 2));
        let lanes = await_event!(racer, Event::Lanes { lanes } if lanes[1].progress > pace.goal / 3 => lanes);
        assert_eq!((&lanes[1].player, lanes[1].outcome), (&None, None));

        site.advance_to(racer.info().starts_at + pace.finish_ms() as i64);
        let lanes =
            await_event!(racer, Event::Lanes { lanes } if lanes[1].outcome.is_some() => lanes);
        assert_eq!(lanes[1].progress, pace.goal);
        assert!(lanes[1].outcome.unwrap().merit.rank_key.is_some());
    }
}

async fn fifty_racers_get_one_answer_for_each_move(site: Site) {
    let mut racers = join_all((0..50).map(|_| site.guest())).await;
    let entries = join_all(racers.iter_mut().map(|racer| racer.enter_race("pour"))).await;
    site.advance_to(entries.iter().map(|run| run.starts_at).max().unwrap());
    join_all(racers.iter_mut().map(async |racer| {
        racer.snapshot().await;
        for action in &racer.line()[..5] {
            racer.act_without_waiting(action).await;
        }
        racer.await_answers().await;
        let is_lanes = |message: &ServerMessage| {
            matches!(message, ServerMessage::Event(event) if matches!(**event, Event::Lanes { .. }))
        };
        assert!(racer.drain().await.iter().all(is_lanes), "no second answer and no refusal");
    }))
    .await;
    assert_eq!(site.database.count("(SELECT DISTINCT heat, lane FROM runs) AS seats").await, 50);
    assert_eq!(site.database.column::<i64>("SELECT max(lane) FROM runs").await, [7]);
}

async fn a_reload_keeps_board_lane_and_clock(site: Site) {
    let mut other = site.guest().await;
    let mut racer = site.guest().await;
    other.enter_race("pour").await;
    let run = racer.race(&site, "pour").await.run;
    racer.play(10).await;
    let before = racer.run().clone();
    site.clock.advance(Duration::from_secs(20));

    assert_eq!(racer.reconnect(site.address()).await.run, run);
    assert_eq!(racer.run(), &before);
    let lanes = await_event!(racer, Event::Lanes { lanes } => lanes);
    let lane = lane_of(&lanes, &racer).unwrap();
    assert_eq!((lane.number, lane.progress), (1, before.board().progress()));
    let eleventh = racer.act(&racer.line()[0]).await;
    assert!(eleventh.seq == 11 && eleventh.time_ms >= 20_000);
}

async fn after_a_restart_an_absent_rival_is_never_shown_back_at_the_start(mut site: Site) {
    let [mut rival, mut racer] = site.guests().await;
    rival.enter_race("pour").await;
    racer.race(&site, "pour").await;
    rival.snapshot().await;
    rival.play(10).await;
    site.restart().await;

    racer.reconnect(site.address()).await;
    let lanes = await_event!(racer, Event::Lanes { lanes } => lanes);
    let progress = lane_of(&lanes, &rival).unwrap().progress;
    assert!(progress > 0 && progress == rival.run().board().progress(), "{lanes:?}");
}

async fn a_day_has_one_ranked_attempt_and_then_fresh_deals(site: Site) {
    let mut racer = site.guest().await;
    assert_eq!(attempt(&site, &racer, "pour").await, Attempt::Unused);
    let daily = racer.race(&site, "pour").await;
    assert_eq!(attempt(&site, &racer, "pour").await, Attempt::Running { run: daily.run.id });
    racer.play(1).await;
    racer.act(&Action::Undo).await;
    let result = racer.win().await;
    assert_eq!(result.leaderboard.as_deref(), Some(DAY));
    let outcome = result.outcome;
    let over_par = u64::from(outcome.moves - outcome.merit.par.unwrap());
    assert!(over_par >= 1, "the undone pour counts");
    assert_eq!(outcome.merit.race_time_ms, Some(outcome.clock_ms + over_par * 3_000));

    let fresh = racer.race(&site, "pour").await;
    assert!(fresh.run.kind == RunKind::Race && fresh.state.board != daily.state.board);
    assert_eq!(racer.win().await.leaderboard, None);
    let practice = racer.start("pour", "daily").await;
    assert!(practice.run.kind == RunKind::Practice && practice.state.board == daily.state.board);
    assert_eq!(racer.win().await.leaderboard, None);

    assert_eq!(
        attempt(&site, &racer, "pour").await,
        Attempt::Finished { run: daily.run.id, outcome, review: None }
    );
    let leaderboard: Leaderboard = site.get(&racer, &format!("/leaderboards/pour/{DAY}")).await;
    assert_eq!((leaderboard.total, leaderboard.rows[0].outcome), (1, outcome));
}

async fn two_tabs_cannot_get_two_attempts(site: Site) {
    let guest = site.new_guest().await;
    let mut tabs = join_all((0..4).map(|_| site.socket_for(guest.clone()))).await;
    join_all(tabs.iter_mut().map(async |tab| {
        tab.ask_to_race("blocks").await;
        await_event!(tab, Event::Countdown { .. } | Event::Superseded { .. });
    }))
    .await;
    assert_eq!((site.database.count("runs").await, site.database.count("attempts").await), (1, 1));
}

async fn a_daily_allows_no_tool_but_undo_in_pour(site: Site) {
    for game in ["pour", "blocks", "stack"] {
        let mut racer = site.guest().await;
        racer.race(&site, game).await;
        racer.play(1).await;
        for tool in [Action::Hint, Action::Restart, Action::Extra, Action::Pause] {
            assert_eq!(racer.be_refused(&tool).await, Refusal::NotAllowed);
        }
        if game == "pour" {
            racer.act(&Action::Undo).await;
        } else {
            assert_eq!(racer.be_refused(&Action::Undo).await, Refusal::NotAllowed);
        }
    }
}

async fn time_runs_out_for_a_racer_who_is_there(site: Site) {
    let mut racer = site.guest().await;
    racer.race(&site, "pour").await;
    racer.play(3).await;
    site.clock.advance(Duration::from_secs(31 * 60));
    let (answer, _) = racer.any_answer().await;
    assert_eq!((answer.diff, answer.time_ms), (Diff::Expire, 30 * 60_000));
    let result = racer.result().await;
    assert_eq!((result.outcome.ending, result.leaderboard), (Ending::TimeUp, None));
}

async fn a_closed_tab_ends_at_its_deadline_and_the_heat_hears_of_it(site: Site) {
    let mut leaver = site.guest().await;
    let mut stayer = site.guest().await;
    leaver.enter_race("blocks").await;
    let starts_at = stayer.race(&site, "blocks").await.run.starts_at;
    leaver.snapshot().await;
    while leaver.run().board().progress() == 0 {
        leaver.play(1).await;
    }
    let score = leaver.run().board().progress();
    drop(leaver);
    stayer.resign().await;

    site.advance_to(starts_at + BLOCKS_LIMIT_MS);
    let outcome = await_event!(stayer, Event::Lanes { lanes } if lanes[0].outcome.is_some() => lanes[0].outcome.unwrap());
    assert_eq!(
        (outcome.ending, outcome.clock_ms, outcome.merit.score),
        (Ending::TimeUp, 180_000, Some(score))
    );
    let leaderboard: Leaderboard = site.get(&stayer, &format!("/leaderboards/blocks/{DAY}")).await;
    assert_eq!(leaderboard.rows[0].outcome, outcome);
}

async fn a_deadline_outlives_the_server(mut site: Site) {
    let mut racer = site.guest().await;
    let starts_at = racer.race(&site, "blocks").await.run.starts_at;
    racer.play(3).await;
    racer.until_saved().await;
    site.kill().await;
    site.advance_to(starts_at + BLOCKS_LIMIT_MS * 2);
    site.revive().await;

    let mut follower = site.guest().await;
    follower
        .send(Request::Follow { game: "blocks".into(), board: DAY.into(), friends: false })
        .await;
    let outcome = await_event!(follower, Event::Standings { total: 1, top, .. } => top[0].outcome);
    assert_eq!((outcome.ending, outcome.moves, outcome.clock_ms), (Ending::TimeUp, 3, 180_000));
}

async fn a_run_belongs_to_the_day_on_which_it_began(site: Site) {
    let day: Day = DAY.parse().unwrap();
    let midnight = day.next().starts_at();
    let mut racer = site.guest().await;
    let mut second_tab = site.socket_for(racer.guest.clone()).await;
    site.advance_to(midnight - 38_000);
    let yesterdays = racer.race(&site, "pour").await;
    assert_eq!(site.get::<Dailies>(&racer, "/dailies").await.next_at, midnight);

    site.advance_to(midnight + 60_000);
    assert_eq!(site.get::<Dailies>(&racer, "/dailies").await.day, day.next());
    let game = "pour".to_owned();
    let mode = "daily".to_owned();
    second_tab
        .send(Request::Start { game, mode, day: Some(day), setup: None, rules_version: None })
        .await;
    assert_eq!(second_tab.error().await, ErrorCode::Spoiler, "the ranked run is still open");
    assert_eq!(racer.win().await.leaderboard.as_deref(), Some(DAY));

    let todays = racer.race(&site, "pour").await;
    assert_eq!((todays.run.kind, todays.run.day), (RunKind::Daily, Some(day.next())));
    assert_ne!(todays.state.board, yesterdays.state.board);
}

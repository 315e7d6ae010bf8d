//! The other modes through the server: pauses, assisted runs, own boards and a year of dailies.

mod spoilers;

use std::time::Duration;

use futures_util::future::join_all;
use parlor_shared::{
    game::{Document, Ending, Refusal},
    games::{
        CATALOG,
        blocks::{Rules, Supply},
    },
    protocol::{
        ClientMessage, ErrorCode, Event, RunResult,
        api::{ErrorBody, Leaderboard, Puzzle, RunPage, Solution},
    },
    run::Action,
};
use reqwest::{Method, Response};
use serde_json::json;

use crate::harness::{BackEnd, Player, Site, await_event};

on_both_back_ends!(
    a_hint_or_undo_still_counts_when_another_tab_finishes,
    a_pause_stops_the_servers_clock_and_costs_the_time_bonus,
    an_own_board_is_solved_and_played,
    the_editor_will_not_solve_todays_daily_in_disguise,
);

async fn solve(site: &Site, player: &Player, setup: &Document) -> Response {
    let puzzle = Puzzle { game: "pour".into(), mode: "custom".into(), setup: setup.clone() };
    site.request(Method::POST, "/api/v1/solve")
        .bearer_auth(&player.guest.token)
        .json(&puzzle)
        .send()
        .await
        .unwrap()
}

async fn a_hint_or_undo_still_counts_when_another_tab_finishes(site: Site) {
    for help in [Action::Hint, Action::Undo] {
        let mut first = site.guest().await;
        first.start("blocks", "classic").await;
        first.play(4).await;
        first.act(&help).await;
        let mut second = site.socket_for(first.guest.clone()).await;
        second.start("blocks", "classic").await;
        second.play(1).await;
        let result = second.resign().await;
        assert!(result.outcome.merit.assisted && result.leaderboard.is_none());
        assert_eq!(site.get::<RunPage>(&first, "/me/runs").await.runs.len(), 1);
        assert_eq!(site.get::<Leaderboard>(&first, "/leaderboards/blocks/classic").await.total, 0);
    }
}

async fn a_pause_stops_the_servers_clock_and_costs_the_time_bonus(site: Site) {
    let mut pauser = site.guest().await;
    let mut other = site.guest().await;
    pauser.start("stack", "flip-8").await;
    let paused_at = pauser.act(&Action::Pause).await.time_ms;
    assert_eq!(pauser.be_refused(&pauser.line()[0]).await, Refusal::Paused);
    site.clock.advance(Duration::from_secs(3600));
    pauser.reconnect(site.address()).await;
    let resumed_at = pauser.act(&Action::Resume).await.time_ms;
    let outcome = pauser.win().await.outcome;
    assert!(resumed_at - paused_at >= 3_600_000);
    assert_eq!(outcome.clock_ms, pauser.run().tally().time_ms - (resumed_at - paused_at));
    assert_eq!(outcome.merit.score, Some(800));

    other.start("stack", "flip-8").await;
    assert!(other.win().await.outcome.merit.score > Some(800));
    for (board, total) in [("flip-8", 2), ("flip-9", 0), ("lift-8", 0)] {
        assert_eq!(
            site.get::<Leaderboard>(&other, &format!("/leaderboards/stack/{board}")).await.total,
            total
        );
    }
}

async fn an_own_board_is_solved_and_played(site: Site) {
    let mut player = site.guest().await;
    let setup = json!({ "capacity": 4, "cups": [[0, 0, 2, 1], [0, 0, 2, 1], [1, 2, 2, 1], []] });
    let solution: Solution = solve(&site, &player, &setup).await.json().await.unwrap();
    assert_eq!((solution.solvable, solution.optimal, solution.moves.len()), (Some(true), true, 9));
    player.ask_to_start("pour", "custom", Some(setup)).await;
    player.snapshot().await;
    for mv in solution.moves {
        player.act(&Action::Move(mv)).await;
    }
    let result = player.result().await;
    assert_eq!(
        (result.outcome.ending, result.coins_paid, result.leaderboard),
        (Ending::Won, 0, None)
    );

    let jammed = json!({ "capacity": 2, "cups": [[0, 1], [1, 0]] });
    assert_eq!(
        solve(&site, &player, &jammed).await.json::<Solution>().await.unwrap().solvable,
        Some(false)
    );
    let solved = json!({ "capacity": 2, "cups": [[0, 0], []] });
    let miscounted = json!({ "capacity": 2, "cups": [[0, 1], [1], []] });
    for (setup, code) in [
        (jammed, ErrorCode::Unsolvable),
        (solved, ErrorCode::BadRequest),
        (miscounted, ErrorCode::BadRequest),
    ] {
        player.ask_to_start("pour", "custom", Some(setup)).await;
        assert_eq!(player.error().await, code);
    }
}

async fn the_editor_will_not_solve_todays_daily_in_disguise(site: Site) {
    let mut racer = site.guest().await;
    let board = racer.race(&site, "pour").await.state.board;
    let cups: Vec<Vec<u8>> = serde_json::from_value(board["cups"].clone()).unwrap();
    let disguised: Vec<Vec<_>> =
        cups.iter().rev().map(|cup| cup.iter().map(|colour| (colour + 5) % 12).collect()).collect();
    let setup = json!({ "capacity": 4, "cups": disguised });

    let mut editor = site.socket_for(racer.guest.clone()).await;
    assert_eq!(
        solve(&site, &editor, &setup).await.json::<ErrorBody>().await.unwrap().error.code,
        ErrorCode::Spoiler
    );
    editor.ask_to_start("pour", "custom", Some(setup.clone())).await;
    assert_eq!(editor.error().await, ErrorCode::Spoiler);

    racer.win().await;
    assert_eq!(
        solve(&site, &editor, &setup).await.json::<Solution>().await.unwrap().solvable,
        Some(true)
    );
}

#[tokio::test]
async fn every_daily_of_a_year_is_won_through_the_server() {
    let site = Site::start(BackEnd::Sqlite).await;
    let mut racers =
        join_all(CATALOG.games().map(async |game| (game.name(), site.guest().await))).await;
    for _ in 0..365 {
        let day = site.today();
        join_all(racers.iter_mut().map(|(game, racer)| racer.enter_race(game))).await;
        site.clock.advance(Duration::from_secs(8));
        join_all(racers.iter_mut().map(async |(game, racer)| {
            racer.snapshot().await;
            let result = if *game == "blocks" {
                place_every_piece(&site, racer).await
            } else {
                racer.win().await
            };
            assert_eq!(
                (result.outcome.ending, result.leaderboard),
                (Ending::Won, Some(day.to_string())),
                "{game}"
            );
            racer.drain().await;
        }))
        .await;
        site.advance_to(day.next().starts_at() + 60_000);
    }
}

/// A player cannot see the pieces to come, so the dealer's own proof is read from the database.
async fn place_every_piece(site: &Site, racer: &mut Player) -> RunResult {
    let supply: Supply = site.database.secret(racer.info().id).await;
    for (seq, mv) in (1..).zip(supply.proof(&Rules::DAILY).unwrap()) {
        racer.send(ClientMessage::act(seq, &Action::play(&mv))).await;
    }
    await_event!(racer, Event::Finished { result, .. } => result)
}

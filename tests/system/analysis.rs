//! A run's analysis over HTTP, and who may see what of it.

use std::time::Duration;

use parlor_shared::{
    protocol::{Audience, ErrorCode, RunId, api::Analysis},
    run::{Action, Diff},
};
use serde_json::Value;

use crate::harness::{Player, Site};

on_both_back_ends!(
    it_has_left_for_each_move_once_the_run_is_over,
    a_daily_is_compared_with_the_day_and_kept_from_those_who_can_still_rank,
    practice_has_hints,
);

async fn analysis(viewer: &Player, run: RunId) -> Analysis {
    viewer.api.get(&format!("/runs/{run}/analysis")).await
}

async fn refusal(viewer: &Player, run: RunId) -> ErrorCode {
    viewer.api.refusal(&format!("GET /runs/{run}/analysis"), Value::Null).await
}

async fn it_has_left_for_each_move_once_the_run_is_over(site: Site) {
    let mut player = site.guest().await;
    let run = player.start("pour", "medium").await.run.id;
    player.play(1).await;
    player.act(&Action::Undo).await;
    assert_eq!(refusal(&player, run).await, ErrorCode::NotFound);
    let par = player.win().await.outcome.merit.par.unwrap();

    let answer: Value = player.api.get(&format!("/runs/{run}/analysis")).await;
    let read = |it: &Value| ["seq", "left", "cost"].map(|field| it[field].as_u64().unwrap() as u32);
    let wanted =
        [[1, par - 1, 1]].into_iter().chain((1..=par).map(|made| [made + 2, par - made, 0]));
    assert_eq!(
        Vec::from_iter(answer["moves"].as_array().unwrap().iter().map(read)),
        Vec::from_iter(wanted)
    );
}

async fn a_daily_is_compared_with_the_day_and_kept_from_those_who_can_still_rank(site: Site) {
    let [mut winner, mut second, mut third, friend] = site.guests().await;
    let mut runs = Vec::new();
    for (seconds, racer) in [(10, &mut winner), (20, &mut second), (40, &mut third)] {
        runs.push(racer.race(&site, "stack").await.run.id);
        site.clock.advance(Duration::from_secs(seconds));
        racer.win().await;
    }
    winner.befriend(&friend).await;
    assert_eq!(refusal(&friend, runs[0]).await, ErrorCode::Spoiler);
    assert_eq!(refusal(&second, runs[0]).await, ErrorCode::NotFound);

    let day = analysis(&second, runs[1]).await.day.unwrap();
    assert_eq!((day.total, day.beaten, day.steps.iter().sum::<u32>()), (3, 1, 3));
    let ghost = day.winner.unwrap();
    assert_eq!((ghost.player.id, ghost.replay), (winner.id(), None));
    assert_eq!(ghost.track.last().unwrap().progress, 1_000);

    winner.befriend(&second).await;
    assert_eq!(analysis(&second, runs[1]).await.day.unwrap().winner.unwrap().replay, Some(runs[0]));
    winner.api.order(&format!("PUT /me/blocks/{}", third.id())).await;
    assert_eq!(analysis(&third, runs[2]).await.day.unwrap().winner, None);
    winner.show_to(Audience::Nobody).await;
    assert_eq!(analysis(&second, runs[1]).await.day.unwrap().winner, None);
}

async fn practice_has_hints(site: Site) {
    let mut player = site.guest().await;
    assert_eq!(player.race(&site, "pour").await.state.terms.hints, 0);
    player.resign().await;
    player.start("pour", "daily").await;
    assert!(matches!(player.act(&Action::Hint).await.diff, Diff::Hint(Some(_))));
}

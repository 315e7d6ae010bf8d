//! A tournament's results last, through all that happens to its players and their runs.

use std::time::Duration;

use parlor_shared::protocol::{
    ErrorCode, Lobby, Request,
    api::{RaceResults, RoundResults},
};
use serde_json::{Value, json};

use super::{Tournament, stack_rounds, table};
use crate::{
    harness::{Site, eventually},
    people::{browser::Browser, join},
};

on_both_back_ends!(
    the_results_last_and_open_to_whoever_has_the_code,
    a_tournament_that_is_left_halfway_ends_after_a_day_and_an_unplayed_one_is_gone,
    a_ban_hides_a_racer_and_an_erasure_leaves_nothing_of_them,
    a_merge_brings_a_guests_points_along,
    old_runs_are_erased_but_for_the_winners,
);

const A_DAY: Duration = Duration::from_hours(24);

async fn played(site: &Site) -> Tournament {
    let mut it =
        Tournament::open(site, json!({ "rounds": stack_rounds(1), "title": "Friday" })).await;
    it.racers[1].api.text(&it.route("POST", "/entrants"), json!({ "name": "=សុខា" })).await;
    it.play(site, 1, [0, 1, 2]).await;
    it
}

async fn the_results_last_and_open_to_whoever_has_the_code(mut site: Site) {
    let it = Box::pin(played(&site)).await;
    site.clock.advance(400 * A_DAY);
    site.restart().await;
    let mut visitor = site.guest().await;
    visitor.api.text("POST /races", json!({ "game": "pour" })).await;
    let lobby = join(&mut visitor, &it.code).await;
    assert_eq!(
        (table(&lobby), site.database.count("entrants").await),
        (vec![("Ann", 3), ("=សុខា", 2), ("Cy", 1)], 4)
    );
    let round: RoundResults = visitor.api.call(&it.route("GET", "/rounds/1"), Value::Null).await;
    for result in &round.results {
        visitor.api.order(&format!("GET /runs/{}?code={}", result.run.unwrap(), it.code)).await;
    }
    let sheet = visitor
        .api
        .send(&it.route("GET", "/results.csv"), Value::Null)
        .await
        .bytes()
        .await
        .unwrap();
    let lines: Vec<_> = str::from_utf8(&sheet).unwrap().lines().collect();
    assert_eq!(
        lines[0],
        "\u{FEFF}final_place,total,name,player,round,game,place,points,score,seconds,moves"
    );
    let second = round.results[1].outcome.unwrap();
    let seconds = second.merit.race_time_ms.unwrap() as f64 / 1000.0;
    assert_eq!(
        lines[2],
        format!("2,2,'=សុខា,{},1,stack,2,2,,{seconds:?},{}", it.ids()[1], second.moves)
    );
    assert_eq!(lines.len(), 4);
}

async fn a_tournament_that_is_left_halfway_ends_after_a_day_and_an_unplayed_one_is_gone(
    site: Site,
) {
    let mut halfway = Tournament::open(&site, json!({})).await;
    halfway.play(&site, 1, [0, 1, 2]).await;
    let unplayed = Tournament::open(&site, json!({})).await;
    site.clock.advance(A_DAY);
    eventually("the end", async || halfway.results().await.lobby.is_over).await;
    assert_eq!(halfway.results().await.lobby.rounds, Some(1));
    assert_eq!(
        unplayed.host.api.refusal(&unplayed.route("GET", ""), Value::Null).await,
        ErrorCode::NotFound
    );
}

async fn a_ban_hides_a_racer_and_an_erasure_leaves_nothing_of_them(site: Site) {
    let it = Box::pin(played(&site)).await;
    let [ann, bo, cy] = &it.racers;
    let export: Value = cy.api.get("/me/export").await;
    let row = json!({
        "code": it.code, "title": "Friday", "name": "Cy", "is_maker": false,
        "round": 1, "place": 3, "points": 1, "run": cy.info().id,
    });
    assert_eq!(export["account"]["races"], json!([row]));

    let ban = format!("/admin/players/{}/ban", ann.id());
    site.operator().order(&format!("PUT {ban}")).await;
    assert_eq!(table(&it.results().await.lobby), [("=សុខា", 2), ("Cy", 1)]);
    let round: RoundResults = cy.api.call(&it.route("GET", "/rounds/1"), Value::Null).await;
    assert_eq!(Vec::from_iter(round.results.iter().map(|it| it.place)), [Some(1), Some(2)]);
    site.operator().order(&format!("DELETE {ban}")).await;

    bo.api.order("DELETE /me").await;
    it.host.api.order("DELETE /me").await;
    let results: RaceResults = cy.api.call(&it.route("GET", "/results"), Value::Null).await;
    assert_eq!(table(&results.lobby), [("Ann", 3), ("Cy", 1)]);
    assert_eq!(
        (site.database.count("entrants").await, site.database.count("race_results").await),
        (2, 2)
    );
    for last in [ann, cy] {
        last.api.order("DELETE /me").await;
    }
    assert_eq!(site.database.count("private_races").await, 0);
}

async fn a_merge_brings_a_guests_points_along(site: Site) {
    let mut it = Tournament::open(&site, json!({})).await;
    let (mut browser, mut guest) = Browser::with_guest(&site).await;
    join(&mut guest, &it.code).await;
    let mut ann = std::mem::replace(&mut it.racers[0], guest);
    ann.send(Request::LeaveLobby).await;
    it.play(&site, 1, [0, 1, 2]).await;
    browser.sign_in_as(&site, &ann).await;
    assert_eq!(browser.merge(&site, it.racers[0].id()).await, Ok(()));
    it.racers[0] = site.socket_for(ann.guest.clone()).await;
    join(&mut it.racers[0], &it.code).await;
    assert_eq!(table(&it.play(&site, 2, [0, 1, 2]).await), [("Ann", 6), ("Bo", 4), ("Cy", 2)]);
}

async fn old_runs_are_erased_but_for_the_winners(mut site: Site) {
    let mut it = Box::pin(played(&site)).await;
    for racer in &mut it.racers {
        racer.start("stack", "slide-4").await;
        racer.resign().await;
    }
    site.clock.advance(40 * A_DAY);
    site.config.keep_runs = Some(30 * A_DAY);
    site.restart_with_jobs_due().await;
    eventually("the sweep", async || site.database.count("runs").await == 4).await;
    let api = site.api(&it.racers[0].guest.token);
    let round: RoundResults = api.call(&it.route("GET", "/rounds/1"), Value::Null).await;
    let kept = round.results.iter().map(|it| (it.outcome.is_some(), it.run.is_some()));
    assert_eq!(Vec::from_iter(kept), [(true, true), (true, false), (true, false)]);
    assert_eq!(table(&api.call::<Lobby>(&it.route("GET", ""), Value::Null).await).len(), 3);
}

//! An operator finds out what became of a run.

use std::time::Duration;

use parlor_shared::protocol::{
    RunId,
    api::{Ranking, RunDetails},
};
use serde_json::json;
use tempfile::TempDir;

use super::output_of;
use crate::{
    command::parlor,
    harness::{OPERATOR_TOKEN, Site, eventually},
};

on_both_back_ends!(
    a_racer_who_dropped_one_move_short_is_shown_with_their_last_move,
    each_run_says_why_it_is_or_is_not_ranked,
    a_player_is_found_by_their_name_in_a_club_or_by_their_id,
);

async fn admin(site: &Site, words: String) -> String {
    let folder = TempDir::new().unwrap();
    let mut command = parlor(folder.path());
    command.args(["admin", "--url", &site.address().to_string(), "--token", OPERATOR_TOKEN]);
    output_of(command.args(words.split(' '))).await
}

async fn ranking(site: &Site, run: RunId) -> Ranking {
    site.operator().get::<RunDetails>(&format!("/admin/runs/{run}/details")).await.ranking
}

async fn a_racer_who_dropped_one_move_short_is_shown_with_their_last_move(mut site: Site) {
    site.config.site.time_zone = Some("Asia/Phnom_Penh".parse().unwrap());
    site.restart().await;
    let mut racer = site.guest().await;
    let player = racer.id();
    let run = racer.race(&site, "stack").await.run.id;
    let moves = racer.line().len() - 1;
    racer.play(moves).await;
    racer.until_saved().await;
    drop(racer);

    let said = admin(&site, format!("player {player}")).await;
    for line in [
        format!("Run {run} (stack daily, 2030-03-01)\n"),
        "  began       2030-03-01 19:0".into(),
        format!(" +07, move {moves}\n"),
        "  ended       still open, until 2030-03-01 19:".into(),
        "  ranked      not yet: it is not finished".into(),
    ] {
        assert!(said.contains(&line), "{said} lacks {line}");
    }
    site.clock.advance(Duration::from_hours(1));
    eventually("its end", async || ranking(&site, run).await == Ranking::NoPlace).await;
    let said = admin(&site, format!("run {run}")).await;
    assert!(said.contains(&format!("Out of time after {moves} moves")), "{said}");
}

async fn each_run_says_why_it_is_or_is_not_ranked(site: Site) {
    let mut player = site.guest().await;
    let operator = site.operator();
    let mut sorted = Vec::new();
    for _ in 0..2 {
        sorted.push(player.start("stack", "slide-5").await.run.id);
        player.win().await;
    }
    if ranking(&site, sorted[0]).await != Ranking::Ranked {
        sorted.reverse();
    }
    let rankings = async || [ranking(&site, sorted[0]).await, ranking(&site, sorted[1]).await];
    assert_eq!(rankings().await, [Ranking::Ranked, Ranking::Outdone]);
    operator.order(&format!("PUT /admin/runs/{}/review", sorted[0])).await;
    assert_eq!(rankings().await, [Ranking::Struck, Ranking::Ranked]);

    player.start("pour", "easy-1").await;
    for _ in 0..2 {
        player.race(&site, "pour").await;
        player.resign().await;
    }
    player.start("pour", "daily").await;
    let all: Vec<RunDetails> =
        operator.get(&format!("/admin/players/{}/details?limit=4", player.id())).await;
    assert_eq!(
        Vec::from_iter(all.iter().map(|run| run.ranking)),
        [Ranking::Practice, Ranking::UnrankedRace, Ranking::NoPlace, Ranking::NoLeaderboard]
    );
    operator.order(&format!("PUT /admin/players/{}/ban", player.id())).await;
    assert_eq!(ranking(&site, sorted[1]).await, Ranking::Banned);
}

async fn a_player_is_found_by_their_name_in_a_club_or_by_their_id(site: Site) {
    let [_, host] = site.guests().await;
    host.api.text("POST /clubs", json!({ "name": "7B", "maker": { "name": "Dara" } })).await;
    for wanted in ["dara".to_owned(), host.id().to_string()] {
        let said = admin(&site, format!("players {wanted}")).await;
        assert!(said.starts_with(&format!("Player {}\t", host.id())) && said.lines().count() == 1);
    }
}

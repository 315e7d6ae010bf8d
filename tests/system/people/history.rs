//! Streaks, profiles, the archive and replay files.

use parlor_shared::{
    day::Day,
    games::CATALOG,
    protocol::{
        Request, RunKind,
        api::{Archive, Profile, Relationship, RunPage},
    },
    replay::Replay,
    run::Action,
};
use serde_json::Value;
use tempfile::TempDir;

use super::{A_DAY, win_daily};
use crate::{
    command::program,
    harness::{BackEnd, DAY, Player, Site},
};

on_both_back_ends!(
    the_streak_counts_dailies_finished_on_their_own_day,
    a_replay_leads_to_the_final_board_in_every_game,
);

async fn practise(player: &mut Player, day: Day) {
    let game = "stack".into();
    let mode = "daily".into();
    let day = Some(day);
    player.send(Request::Start { game, mode, day, setup: None, rules_version: None }).await;
    player.snapshot().await;
    player.win().await;
}

async fn the_streak_counts_dailies_finished_on_their_own_day(site: Site) {
    let [mut ann, bo] = site.guests().await;
    let first: Day = DAY.parse().unwrap();
    let path = format!("/players/{}", ann.id());
    let ranked = win_daily(&site, &mut ann, "stack", 60).await.outcome;
    practise(&mut ann, first).await;
    site.clock.advance(A_DAY);
    ann.race(&site, "stack").await;
    ann.resign().await;
    assert_eq!(ann.api.get::<Profile>(&path).await.streak, 1, "resigning is not finishing");
    practise(&mut ann, first.next()).await;
    assert_eq!(ann.api.get::<Profile>(&path).await.streak, 2, "unranked counts too");

    site.clock.advance(A_DAY * 2);
    practise(&mut ann, first.plus(2)).await;
    ann.start("stack", "slide-4").await;
    ann.win().await;
    ann.befriend(&bo).await;
    let profile: Profile = bo.api.get(&path).await;
    assert_eq!((profile.tie, profile.streak, profile.longest_streak), (Relationship::Friend, 0, 2));
    assert_eq!(profile.days, [first, first.next()]);
    let stack = profile.games.iter().find(|it| it.game == "stack").unwrap();
    assert_eq!((stack.dailies.len(), stack.dailies[0].outcome), (2, ranked));
    assert_eq!((&*stack.bests[0].mode, stack.bests[0].run), ("slide-4", ann.info().id));
    assert_eq!(bo.api.get::<RunPage>(&format!("{path}/runs")).await.runs.len(), 6);

    let kinds = |page: &Archive| {
        Vec::from_iter(
            page.days.iter().flat_map(|it| it.played.iter().map(|run| (it.day, run.run.kind))),
        )
    };
    let page: Archive = ann.api.get("/archive?limit=2").await;
    assert_eq!(kinds(&page), [(first.plus(2), RunKind::Practice), (first.next(), RunKind::Daily)]);
    let last: Archive = ann.api.get(&format!("/archive?before={}", page.next.unwrap())).await;
    assert_eq!((kinds(&last), last.next), (vec![(first, RunKind::Daily)], None));
}

async fn a_replay_leads_to_the_final_board_in_every_game(site: Site) {
    let mut player = site.guest().await;
    for (game, mode) in [("blocks", "power"), ("pour", "medium"), ("stack", "tower-lift")] {
        let dealt = player.start(game, mode).await.state.board;
        player.play(7).await;
        player.act(&Action::Hint).await;
        let path = format!("/runs/{}", player.info().id);
        assert_eq!(player.api.send(&format!("GET {path}"), Value::Null).await.status(), 404);
        let result = player.resign().await;

        let replay: Replay = player.api.get(&path).await;
        assert_eq!((&replay.board, &replay.result), (&dealt, &result));
        assert_eq!(
            &replay.run_after(CATALOG.find(game).unwrap(), usize::MAX).unwrap(),
            player.run()
        );
    }
}

#[tokio::test]
async fn the_command_checks_a_downloaded_run_and_names_what_is_wrong() {
    let site = Site::start(BackEnd::Sqlite).await;
    let folder = TempDir::new().unwrap();
    let mut player = site.guest().await;
    let result = win_daily(&site, &mut player, "blocks", 60).await;
    let file = player.api.text(&format!("GET /runs/{}/file", player.info().id), Value::Null).await;
    assert!(!file.contains("seed") && !file.contains("secret"));
    let check = async |text: &str| {
        std::fs::write(folder.path().join("run.jsonl"), text).unwrap();
        let mut command = program("parlor", folder.path());
        let output = command.args(["replay", "run.jsonl", "--json"]).output().await.unwrap();
        let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        (output.status.code().unwrap(), answer, String::from_utf8(output.stderr).unwrap())
    };

    let (status, answer, _) = check(&file).await;
    assert_eq!((status, &answer["result"]), (0, &serde_json::json!(result)));
    let cut = &file[..file.find("{\"seq\":31,").unwrap() + 12];
    let altered = file.replace("{\"seq\":7,\"time_ms\":6", "{\"seq\":7,\"time_ms\":5");
    for (text, action, words) in
        [(cut, 31, "cut short at action 31"), (&altered, 7, "action 7 has been")]
    {
        let (status, answer, said) = check(text).await;
        assert!(status == 1 && answer["action"] == action && said.contains(words), "{said}");
    }
    let (status, _, said) = check("aacb aacb bccb -").await;
    assert!(status == 2 && said.contains("run.jsonl: this is not a Parlor replay"), "{said}");
}

//! `parlor admin`, against a running server.

use parlor_server::DEFAULT_MIN_MOVE_MS;
use parlor_shared::protocol::{
    CloseCode, ErrorCode, Event, FriendList, Me, Request, Review,
    api::{Attempt, Dailies, Daily, Profile, RunPage},
};
use serde_json::{Value, json};

use super::{ranked, win_daily};
use crate::{
    command::program,
    harness::{BackEnd, DAY, OPERATOR_TOKEN, Site, await_event},
};

on_both_back_ends!(
    a_reported_name_is_listed_and_replaced,
    a_banned_player_leaves_every_board_ghost_list_and_friend_list,
    a_struck_result_gives_way_to_the_next_best,
);

async fn try_admin(site: &Site, token: &str, arguments: &str) -> (i32, String) {
    let mut command = program("parlor", &std::env::temp_dir());
    command.arg("admin").args(arguments.split(' '));
    command.args(["--url", &site.address().to_string(), "--token", token]);
    let output = command.output().await.unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

pub async fn admin(site: &Site, arguments: &str) -> String {
    let (status, said) = try_admin(site, OPERATOR_TOKEN, arguments).await;
    assert_eq!(status, 0, "{said}");
    said
}

async fn a_reported_name_is_listed_and_replaced(site: Site) {
    let [rude, ann, bo] = site.guests().await;
    let id = rude.id();
    rude.api.text("PATCH /me", json!({ "name": "Rude 100%" })).await;
    for reporter in [&ann, &ann, &bo] {
        reporter.api.text("POST /reports", json!({ "player": id })).await;
    }
    for name in ["Polite", "Rude 100%"] {
        rude.api.text("PATCH /me", json!({ "name": name })).await;
    }
    let line = format!("Player {id}\treports: 2\tRude 100%\n");
    assert_eq!(admin(&site, "reports").await, line);
    assert_eq!(admin(&site, "players %").await, line);
    assert_eq!(admin(&site, "players --limit 2").await.lines().count(), 2);

    admin(&site, &format!("rename {id} ខ្មែរ")).await;
    assert_eq!(rude.api.get::<Me>("/me").await.name, "ខ្មែរ");
    assert_eq!(admin(&site, "reports --json").await, "[]\n");
    bo.api.text("POST /reports", json!({ "player": id })).await;
    admin(&site, &format!("dismiss {id}")).await;
    assert_eq!(admin(&site, "reports").await, "No name is reported.\n");

    let (status, said) = try_admin(&site, OPERATOR_TOKEN, "ban 999").await;
    assert!(status == 2 && said.contains("no such player"), "{said}");
    let (status, said) = try_admin(&site, &ann.guest.token, &format!("ban {id}")).await;
    assert!(status == 2 && said.contains("owner and moderators"), "{said}");
    let (status, said) = try_admin(&site, "a wrong token", &format!("ban {id}")).await;
    assert!(status == 2 && said.contains("operator token"), "{said}");
}

async fn a_banned_player_leaves_every_board_ghost_list_and_friend_list(site: Site) {
    let [mut cheat, mut ann] = site.guests().await;
    cheat.befriend(&ann).await;
    cheat.start("stack", "slide-4").await;
    cheat.win().await;
    win_daily(&site, &mut cheat, "stack", 30).await;
    let boards = [DAY.to_owned(), format!("moves-{DAY}"), "week-today".into(), "slide-4".into()];
    ann.race(&site, "stack").await;
    await_event!(ann, Event::Lanes { lanes } if lanes[1].ghost);

    admin(&site, &format!("ban {}", cheat.id())).await;
    assert_eq!(cheat.closed().await.0, CloseCode::Unauthorized);
    assert_eq!(cheat.api.refusal("GET /dailies", Value::Null).await, ErrorCode::Banned);
    cheat.api.order("GET /me/export").await;
    await_event!(ann, Event::Lanes { lanes } if !lanes[1].ghost);
    assert_eq!(ann.api.get::<FriendList>("/me/friends").await.friends, []);
    for board in &boards {
        assert_eq!(ranked(&ann, &format!("stack/{board}")).await, []);
    }

    admin(&site, &format!("unban {}", cheat.id())).await;
    for board in &boards {
        assert_eq!(ranked(&cheat, &format!("stack/{board}")).await, [cheat.id()]);
    }
}

async fn a_struck_result_gives_way_to_the_next_best(site: Site) {
    let mut player = site.guest().await;
    let mut runs = Vec::new();
    for seconds in [200, 0, 100] {
        runs.push(player.start("stack", "slide-6").await.run.id);
        site.clock.advance(std::time::Duration::from_secs(seconds));
        player.win().await;
    }
    let on_board = async || super::board(&player, "stack/slide-6").await.rows[0].run;
    assert_eq!(on_board().await, runs[1]);
    admin(&site, &format!("strike {}", runs[1])).await;
    assert_eq!(on_board().await, runs[2]);
    let history: RunPage = player.api.get("/me/runs").await;
    assert_eq!(history.runs[1].result.review, Some(Review::Struck));
    assert!(
        admin(&site, &format!("runs {}", player.id()))
            .await
            .lines()
            .nth(1)
            .unwrap()
            .contains("struck")
    );
    admin(&site, &format!("clear {}", runs[1])).await;
    assert_eq!(on_board().await, runs[1]);
}

async fn a_script_is_held_until_the_operator_clears_it(back_end: BackEnd) {
    // Far above the default, so that no machine is slow enough to pass for a person.
    const MIN_MOVE_MS: u32 = DEFAULT_MIN_MOVE_MS * 20;
    let site = Site::configured(back_end, |config| config.limits.min_move_ms = MIN_MOVE_MS).await;
    let [mut script, mut person] = site.guests().await;
    let held = win_daily(&site, &mut script, "pour", 0).await;
    assert_eq!((held.review, held.leaderboard, held.is_best), (Some(Review::Held), None, false));
    await_event!(script, Event::Lanes { lanes } if lanes[0].outcome.is_some() && lanes[0].unplaced);
    let today = script.api.get::<Dailies>("/dailies").await;
    assert_eq!(today.streak, 1);
    let is_held =
        |it: &Daily| matches!(it.attempt, Attempt::Finished { review: Some(Review::Held), .. });
    assert!(today.games.iter().any(is_held));
    let profile = script.api.get::<Profile>(&format!("/players/{}", script.id())).await;
    assert!(profile.games.iter().all(|game| game.dailies.is_empty()));
    assert_eq!(win_daily(&site, &mut person, "pour", 600).await.review, None);
    assert!(!person.drain().await.iter().any(|it| format!("{it:?}").contains("ghost: true")));
    person.send(Request::Follow { game: "pour".into(), board: DAY.into(), friends: false }).await;
    await_event!(person, Event::Standings { total: 1, .. });

    let run = script.info().id;
    let flagged = admin(&site, "flagged").await;
    assert!(
        flagged.lines().count() == 1 && flagged.starts_with(&format!("Run {run} ")),
        "{flagged}"
    );
    admin(&site, &format!("clear {run}")).await;
    await_event!(person, Event::Standings { total: 2, top, .. } if top[0].player.id == script.id());
    assert_eq!(admin(&site, "flagged").await, "No run is held.\n");
}

#[tokio::test]
async fn a_script_is_held_until_the_operator_clears_it_on_sqlite() {
    a_script_is_held_until_the_operator_clears_it(BackEnd::Sqlite).await;
}

#[tokio::test]
async fn a_script_is_held_until_the_operator_clears_it_on_postgres_and_redis() {
    a_script_is_held_until_the_operator_clears_it(BackEnd::PostgresAndRedis).await;
}

//! Backups, restores and the move to Postgres change nothing that a player can see.

use std::fs;

use parlor_loadtest::Scenario;
use parlor_server::ServiceUrl;
use parlor_shared::protocol::{Event, Lobby, PlayerId, Request, RunId};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{output_of, parlor_on};
use crate::{
    clubs::Club,
    command::refusal,
    harness::{BackEnd, DAY, Database, Player, Site, await_event},
    load_tester,
    people::{begin_round, join},
};

on_both_back_ends!(a_backup_of_a_running_server_restores_on_either_back_end);

/// Friends with a club, its tournament, coins, ranks and an open run. Also returns the id of a third, who is erased.
async fn populate(site: &Site) -> ([Player; 2], PlayerId) {
    let mut players = site.guests().await;
    players[0].befriend(&players[1]).await;
    Club::of(&[&players[0], &players[1]]).await;
    let wanted = json!({ "rounds": [{ "game": "stack", "mode": "slide-4" }], "club": 1 });
    let Lobby { code, .. } = players[0].api.call("POST /races", wanted).await;
    join(&mut players[0], &code).await;
    players[0].send(Request::StartRace).await;
    begin_round(site, 1, &mut [&mut players[0]]).await;
    players[0].win().await;
    await_event!(players[0], Event::Lobby(it) if it.is_over);
    for player in &mut players {
        player.start("pour", "easy-1").await;
        assert!(player.win().await.coins_paid > 0);
        player.race(site, "stack").await;
        player.win().await;
        player.start("blocks", "classic").await;
        player.play(4).await;
        player.until_saved().await;
    }
    let erased = site.guest().await;
    erased.api.order("DELETE /me").await;
    (players, erased.id())
}

async fn views(site: &Site, players: &[Player]) -> Vec<Value> {
    let mut views = Vec::new();
    let board = format!("/leaderboards/stack/{DAY}");
    for player in players {
        let replay = format!("/runs/{}", RunId(player.info().id.0 - 1));
        for path in [
            "/me/runs",
            "/me/games/pour",
            "/me/games/blocks",
            "/me/friends",
            "/clubs/1",
            &board,
            &replay,
        ] {
            views.push(site.get(player, path).await);
        }
        let club: Value = site.get(player, "/clubs/1").await;
        let race = format!("/races/{}", club["races"][0]["code"].as_str().unwrap());
        views.push(site.get(player, &format!("{race}/rounds/1")).await);
    }
    views
}

async fn serve(database: &Database) -> Site {
    let back_end =
        if database.url().is_some() { BackEnd::PostgresAndRedis } else { BackEnd::Sqlite };
    Site::configured(back_end, |config| match database {
        Database::Sqlite(file) => config.data_dir = file.parent().unwrap().into(),
        Database::Postgres(url) => config.database_url = Some(ServiceUrl::postgres(url).unwrap()),
    })
    .await
}

async fn assert_goes_on(copy: &Site, player: &Player, erased: PlayerId) {
    let mut returned = copy.socket_for(player.guest.clone()).await;
    returned.start("blocks", "classic").await;
    assert_eq!(returned.run(), player.run());
    returned.resign().await;
    assert!(Club::of(&[&returned]).await.page.id.0 > 1);
    assert!(copy.guest().await.id() > erased, "an id must never be used twice");
}

async fn a_backup_of_a_running_server_restores_on_either_back_end(site: Site) {
    let folder = TempDir::new().unwrap();
    let (players, erased) = populate(&site).await;
    let back_up = || parlor_on(&site.database, folder.path());
    let before = views(&site, &players).await;
    let said = output_of(back_up().args(["backup", "a.db"])).await;
    assert_eq!(said, "Backed up 2 players and 7 runs into a.db.\n");
    assert!(refusal(back_up().args(["backup", "a.db"])).await.contains("a.db exists already"));

    // Redis now knows of a result that the backup does not.
    let mut latecomer = site.guest().await;
    latecomer.race(&site, "stack").await;
    latecomer.win().await;
    assert_ne!(views(&site, &players).await, before);

    for back_end in [BackEnd::Sqlite, BackEnd::PostgresAndRedis] {
        let target = Database::create(back_end, &folder.path().join("restored")).await;
        let restore = || parlor_on(&target, folder.path());
        output_of(restore().args(["restore", "a.db"])).await;
        let said = refusal(restore().args(["restore", "a.db"])).await;
        assert!(said.contains("it has a database") || said.contains("has used this"), "{said}");
        let copy = serve(&target).await;
        assert_eq!(views(&copy, &players).await, before, "on {back_end:?}");
        assert_goes_on(&copy, &players[0], erased).await;
    }
}

#[tokio::test]
async fn a_backup_of_postgres_under_load_is_of_one_moment() {
    let site = Site::start(BackEnd::PostgresAndRedis).await;
    let folder = TempDir::new().unwrap();
    let load = load_tester::start(&site, load_tester::plan(site.address(), Scenario::Free)).await;
    output_of(parlor_on(&site.database, folder.path()).args(["backup", "a.db"])).await;
    load.await.unwrap();
    let backup = Database::Sqlite(folder.path().join("a.db"));
    assert!(backup.count("actions").await > 200);
    assert_eq!(backup.count("actions WHERE run_id NOT IN (SELECT id FROM runs)").await, 0);
    let resigned_but_open =
        "actions JOIN runs ON id = run_id WHERE action = x'9102' AND result IS NULL";
    assert_eq!(backup.count(resigned_but_open).await, 0);
}

#[tokio::test]
async fn a_stopped_installation_moves_to_postgres_whole() {
    let mut site = Site::start(BackEnd::Sqlite).await;
    let folder = TempDir::new().unwrap();
    let (players, erased) = populate(&site).await;
    let before = views(&site, &players).await;
    let target = Database::create(BackEnd::PostgresAndRedis, folder.path()).await;
    let mut command = parlor_on(&site.database, folder.path());
    command.args(["move-to-postgres", "--database-url", target.url().unwrap()]);
    assert!(refusal(&mut command).await.contains("another Parlor server is using"));

    site.kill().await;
    assert!(output_of(&mut command).await.starts_with("Copied 2 players and 7 runs"));
    for table in site
        .database
        .column::<String>(
            "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
        )
        .await
    {
        assert_eq!(target.count(&table).await, site.database.count(&table).await, "{table}");
    }
    let copy = serve(&target).await;
    assert_eq!(views(&copy, &players).await, before);
    assert_goes_on(&copy, &players[1], erased).await;

    for arguments in [&["backup", "a.db"][..], &["serve"]] {
        let said = refusal(parlor_on(&site.database, folder.path()).args(arguments)).await;
        assert!(said.contains("its data has moved to postgres://"), "{said}");
    }
}

#[tokio::test]
async fn a_file_that_is_no_whole_backup_is_refused_and_leaves_nothing_behind() {
    let site = Site::start(BackEnd::Sqlite).await;
    let folder = TempDir::new().unwrap();
    let file = |name| folder.path().join(name);
    output_of(parlor_on(&site.database, folder.path()).args(["backup", "whole"])).await;
    let whole = fs::read(file("whole")).unwrap();
    for (name, bytes) in
        [("empty", &[][..]), ("text", b"hello"), ("cut", &whole[..whole.len() / 2])]
    {
        fs::write(file(name), bytes).unwrap();
    }
    let target = Database::Sqlite(file("new/parlor.db"));
    for name in ["empty", "text", "cut", "missing"] {
        let said = refusal(parlor_on(&target, folder.path()).args(["restore", name])).await;
        assert!(said.contains(&format!("cannot copy {name}: ")), "{said}");
    }
    let left: Vec<_> =
        fs::read_dir(file("new")).unwrap().map(|it| it.unwrap().file_name()).collect();
    assert_eq!(left, ["parlor.lock"]);
}

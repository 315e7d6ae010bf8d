//! Results from before there were streaks, weeks and boards by moves gain them.

use parlor_server::{Clock, Config, ServiceUrl};
use parlor_shared::{
    day::Day,
    protocol::api::{Dailies, Guest, Leaderboard},
    run::{Ending, Finish, Merit, Outcome, Used},
};
use serde_json::{Value, json};
use sqlx::{ConnectOptions, Connection, PgConnection, sqlite::SqliteConnectOptions};
use tempfile::TempDir;

use crate::harness::{Api, BackEnd, DAY, Database, Node};

async fn make_first_schema(database: &Database) {
    match database {
        Database::Sqlite(file) => {
            let options = SqliteConnectOptions::new().filename(file).create_if_missing(true);
            let link = &mut options.connect().await.unwrap();
            sqlx::migrate!("../migrations/sqlite").run_direct(Some(1), link, false).await.unwrap();
        }
        Database::Postgres(url) => {
            let link = &mut PgConnection::connect(url).await.unwrap();
            sqlx::migrate!("../migrations/postgres")
                .run_direct(Some(1), link, false)
                .await
                .unwrap();
        }
    }
}

fn won_daily(id: u32, moves: u32, clock_ms: u64) -> String {
    let finish =
        Finish { ending: Ending::Won, moves, clock_ms, used: Used::default(), is_race: true };
    let merit = Merit::of_race(&finish, 8);
    let outcome = Outcome { ending: Ending::Won, moves, clock_ms, progress: 1000, merit };
    let result = json!({ "outcome": outcome, "ended_at": 1, "is_best": true, "coins_paid": 0 });
    // Recently enough not to be swept as an idle guest.
    let made_at = DAY.parse::<Day>().unwrap().starts_at();
    format!(
        "INSERT INTO players (league, name, watch_code, created_at)
         VALUES ('people', 'P', '{id}', {made_at});
         INSERT INTO runs (player_id, game, mode, kind, day, slot, deal, rules_version, starts_at,
             board, is_public, epoch, owner, ended_at, result)
         VALUES ({id}, 'stack', 'daily', 'daily', '{DAY}', '', '', 1, 0, '{DAY}', TRUE, 1, '', 1, '{result}');
         INSERT INTO bests VALUES ({id}, 'people', 'stack', '{DAY}', {}, {id});",
        merit.rank_key.unwrap().get()
    )
}

#[tokio::test]
async fn earlier_dailies_join_their_week_streak_and_board_by_moves() {
    for back_end in [BackEnd::Sqlite, BackEnd::PostgresAndRedis] {
        let folder = TempDir::new().unwrap();
        let database = Database::create(back_end, folder.path()).await;
        make_first_schema(&database).await;
        database.execute(&(won_daily(1, 12, 20_000) + &won_daily(2, 8, 90_000))).await;
        let node = Node::start(Config {
            database_url: database.url().map(|url| ServiceUrl::postgres(url).unwrap()),
            clock: Clock::starting_at(DAY.parse::<Day>().unwrap().starts_at()),
            ..Config::new(([127, 0, 0, 1], 0).into(), folder.path().into())
        })
        .await;
        let mut api = Api { address: node.address, token: String::new() };
        api.token = api.call::<Guest>("POST /guests", Value::Null).await.token;
        database.execute("UPDATE tokens SET player_id = 1").await;

        let rows = async |board: &str| {
            let Leaderboard { rows, .. } =
                api.get(&format!("/leaderboards/stack/{board}-{DAY}")).await;
            Vec::from_iter(rows.iter().map(|row| (row.player.id.0, row.points)))
        };
        assert_eq!(rows("week").await, [(1, Some(100)), (2, Some(99))]);
        assert_eq!(rows("moves").await, [(2, None), (1, None)]);
        assert_eq!(api.get::<Dailies>("/dailies").await.streak, 1);
    }
}

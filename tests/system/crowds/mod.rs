//! What a crowd costs: statements for each batch and not for each player, and few messages.

mod statement_log;

use std::{collections::HashMap, sync::Arc};

use futures_util::future::join_all;
use parlor_server::ServiceUrl;
use parlor_shared::{
    protocol::{
        ClubPage, Event, Request, ServerMessage,
        api::{Dailies, Guest, Record},
    },
    run::Action,
};
use serde_json::json;

use self::statement_log::StatementLog;
use crate::{
    clubs::Club,
    harness::{BackEnd, DAY, Database, Player, Site, await_event, eventually},
    people::win_daily,
};

on_both_back_ends!(the_last_heat_of_a_start_gets_ghosts_and_the_full_ones_take_none);

/// Enough that the node counts as crowded.
const CROWD: usize = 256;

async fn logged_site() -> (Site, Arc<StatementLog>, Database) {
    let database = Database::create(BackEnd::PostgresAndRedis, "".as_ref()).await;
    let (log, url) = StatementLog::before(database.url().unwrap()).await;
    let url = ServiceUrl::postgres(&url).unwrap();
    let site =
        Site::configured(BackEnd::PostgresAndRedis, |config| config.database_url = Some(url)).await;
    (site, log, database)
}

async fn make_bots(site: &Site, count: usize) -> Vec<Guest> {
    site.operator().call("POST /bots", json!({ "count": count })).await
}

async fn bots(site: &Site, count: usize) -> Vec<Player> {
    join_all(make_bots(site, count).await.into_iter().map(|bot| site.socket_for(bot))).await
}

fn follow_the_daily(game: &str) -> Request {
    Request::Follow { game: game.into(), board: DAY.into(), friends: false }
}

#[track_caller]
fn assert_batched(statements: &[String], expected: &str) {
    assert!(statements.iter().any(|it| it.contains(expected)), "{expected}: {statements:#?}");
    let mut counts = HashMap::<_, usize>::new();
    statements.iter().for_each(|statement| *counts.entry(statement).or_default() += 1);
    counts.retain(|_, count| *count > CROWD / 4);
    assert!(counts.is_empty(), "{counts:#?}");
}

#[tokio::test]
async fn five_hundred_bots_take_as_many_statements_as_one() {
    let (site, log, _) = logged_site().await;
    let statements_for = async |count| {
        log.take();
        make_bots(&site, count).await;
        log.take().into_iter().filter(|statement| statement.starts_with("INSERT INTO")).count()
    };
    assert_eq!([statements_for(1).await, statements_for(500).await], [2, 2]);
}

#[tokio::test]
async fn a_crowd_races_with_no_statement_for_each_player_and_sees_every_lane_and_rank() {
    let (site, log, database) = logged_site().await;
    let mut racers = bots(&site, CROWD).await;
    log.take();

    let held = log.hold().await;
    for racer in &mut racers {
        racer.ask_to_race("blocks").await;
        racer.send(follow_the_daily("blocks")).await;
        racer.send(Request::FollowFriends).await;
    }
    drop(held);
    let runs = join_all(racers.iter_mut().map(|racer| racer.entered())).await;
    join_all(racers.iter_mut().map(async |racer| {
        await_event!(racer, Event::Friends(_));
        await_event!(racer, Event::Neighbours { .. });
    }))
    .await;
    assert_batched(&log.take(), "INSERT INTO attempts");
    assert_eq!(
        database.count("(SELECT DISTINCT heat, lane FROM runs) AS seats").await,
        CROWD as i64
    );

    site.advance_to(runs.iter().map(|run| run.starts_at).max().unwrap());
    join_all(racers.iter_mut().map(Player::snapshot)).await;
    let (first, others) = racers.split_first_mut().unwrap();
    let mut moves = Vec::new();
    while first.run().board().progress() == 0 {
        moves.push(first.line().remove(0));
        first.act(moves.last().unwrap()).await;
    }
    // No answer is coming that the lanes could go out with.
    await_event!(first, Event::Lanes { lanes } if lanes.iter().any(|lane| lane.progress > 0));
    for racer in others {
        for action in &moves {
            racer.act_without_waiting(action).await;
        }
    }
    join_all(racers.iter_mut().map(Player::await_answers)).await;

    log.take();
    let held = log.hold().await;
    for racer in &mut racers {
        racer.act_without_waiting(&Action::Resign).await;
    }
    drop(held);
    join_all(racers.iter_mut().map(async |racer| {
        let id = racer.id();
        await_event!(racer, Event::Neighbours { rows, .. } if rows.iter().any(|row| row.player.id == id));
        await_event!(racer, Event::Lanes { lanes } if lanes.iter().all(|lane| lane.outcome.is_some()));
    }))
    .await;
    eventually("the week's table", async || database.count("outbox").await == 0).await;
    assert_eq!(database.count("bests WHERE board LIKE 'week-%'").await, CROWD as i64);
    assert_batched(&log.take(), "INSERT INTO day_leaders");

    let dailies = join_all(racers.iter().map(|racer| racer.api.get::<Dailies>("/dailies"))).await;
    let rank = |it: &Dailies| it.games.iter().find_map(|daily| daily.rank).unwrap();
    let mut ranks: Vec<_> = dailies.iter().map(rank).collect();
    ranks.sort_unstable();
    assert_eq!(ranks, Vec::from_iter(1..=CROWD as u64));
    assert!(dailies.iter().all(|it| it.recent_days == [it.day]));
}

#[tokio::test]
async fn each_of_a_batch_gets_their_own_record() {
    let site = Site::start(BackEnd::PostgresAndRedis).await;
    let mut players = bots(&site, 30).await;
    let games = [("pour", "easy"), ("stack", "slide-5")].into_iter().cycle();
    join_all(players.iter_mut().zip(games).map(|(player, (game, mode))| player.start(game, mode)))
        .await;
    for game in ["pour", "stack"] {
        join_all(players.iter().map(async |player| {
            let record: Record = player.api.get(&format!("/me/games/{game}")).await;
            assert_eq!(
                record.open,
                Vec::from_iter(Some(player.info()).filter(|it| it.game == game))
            );
        }))
        .await;
    }
}

#[tokio::test]
async fn a_move_is_answered_while_its_socket_s_leaderboard_cannot_be_read() {
    let (site, log, _) = logged_site().await;
    let mut player = site.guest().await;
    player.start("pour", "hard").await;
    let held = log.hold().await;
    player.send(follow_the_daily("pour")).await;
    player.play(1).await;
    // `saving` would show that the socket had waited.
    player.round_trip().await;
    assert!(!player.received.iter().any(|frame| frame.ends_with(b"saving")));
    drop(held);
    await_event!(player, Event::Standings { total: 0, .. });
}

#[tokio::test]
async fn a_friend_list_gathers_the_changes_of_many_friends() {
    let site = Site::start(BackEnd::Sqlite).await;
    let mut guests = make_bots(&site, 101).await;
    let mut hub = site.socket_for(guests.remove(0)).await;
    let id = hub.id();
    let befriend = format!(
        "INSERT INTO ties (player_id, other_id, kind) SELECT {id}, id, 'friend' FROM players
         WHERE id <> {id} UNION SELECT id, {id}, 'friend' FROM players WHERE id <> {id}"
    );
    site.database.execute(&befriend).await;
    hub.send(Request::FollowFriends).await;
    await_event!(hub, Event::Friends(list) if list.friends.len() == 100);

    let mut friends = join_all(guests.into_iter().map(|guest| site.socket_for(guest))).await;
    join_all(friends.iter_mut().map(|friend| friend.start("stack", "slide-5"))).await;
    await_event!(hub, Event::Friends(list) if list.friends.iter().all(|it| it.playing.is_some()));
    let is_list = |message: &&ServerMessage| matches!(message, ServerMessage::Event(event) if matches!(**event, Event::Friends(_)));
    let lists = hub.drain().await.iter().filter(is_list).count();
    assert!(lists < 30, "{lists} lists for 200 changes");
}

async fn the_last_heat_of_a_start_gets_ghosts_and_the_full_ones_take_none(site: Site) {
    let mut racers = bots(&site, 18).await;
    let mut early = racers.pop().unwrap();
    early.race(&site, "pour").await;
    early.win().await;
    let runs = join_all(racers.iter_mut().map(|racer| racer.enter_race("pour"))).await;
    site.advance_to(runs[0].starts_at - 3_000);

    let last: Vec<i64> =
        site.database.column("SELECT player_id FROM runs WHERE heat LIKE '%/2'").await;
    let last = racers.iter_mut().find(|racer| racer.id().0 == last[0]).unwrap();
    await_event!(last, Event::Lanes { lanes } if lanes[1].ghost);
    assert_eq!(site.database.count("ghosts WHERE heat LIKE '%/1'").await, 0);
}

#[tokio::test]
async fn a_clubs_page_takes_as_many_statements_for_a_thousand_members_as_for_twenty() {
    let (site, log, database) = logged_site().await;
    let mut host = bots(&site, 1).await.remove(0);
    let club = Club::of(&[&host]).await;
    win_daily(&site, &mut host, "pour", 60).await;
    let mut statements = Vec::new();
    for (batches, size) in [(&[19][..], 20), (&[490, 490], 1000)] {
        for &count in batches {
            make_bots(&site, count).await;
        }
        club.seat_all_after(&database, host.id()).await;
        log.take();
        assert_eq!(host.api.get::<ClubPage>(&club.path).await.members.len(), size);
        // The bots' own rankings and sign-ins go on beside it.
        let marks = ["club_", "FROM clubs", "SELECT id, result FROM runs"];
        statements.push(
            log.take().iter().filter(|it| marks.iter().any(|mark| it.contains(mark))).count(),
        );
    }
    assert_eq!(statements, [7, 7]);
}

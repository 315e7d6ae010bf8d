//! Live standings, their order, and their rebuilding.

use std::time::Duration;

use parlor_shared::protocol::{
    ErrorCode, Event, PlayerId, Request, Standing,
    api::{BotRequest, Dailies, Guest, Leaderboard, Record},
};
use reqwest::Method;

use crate::harness::{BackEnd, DAY, OPERATOR_TOKEN, Player, Site, await_event, redis_url};

on_both_back_ends!(
    standings_and_neighbours_move_as_racers_finish,
    equal_results_keep_one_order_on_every_page,
    only_a_better_run_replaces_a_personal_best,
    bots_have_leaderboards_of_their_own,
);

fn ranks(rows: &[Standing]) -> Vec<(u64, PlayerId)> {
    rows.iter().map(|row| (row.rank, row.player.id)).collect()
}

async fn finish_pour_in(site: &Site, racer: &mut Player, seconds: u64) {
    racer.race(site, "pour").await;
    site.clock.advance(Duration::from_secs(seconds));
    racer.win().await;
}

async fn standings_and_neighbours_move_as_racers_finish(site: Site) {
    let mut slow = site.guest().await;
    let mut quick = site.guest().await;
    let slow_id = slow.guest.me.id;
    let quick_id = quick.guest.me.id;
    slow.send(Request::Follow { game: "pour".into(), board: DAY.into(), friends: false }).await;
    await_event!(slow, Event::Standings { total: 0, .. });
    await_event!(slow, Event::Neighbours { rows, .. } if rows.is_empty());

    finish_pour_in(&site, &mut slow, 300).await;
    await_event!(slow, Event::Neighbours { rows, .. } if ranks(&rows) == [(1, slow_id)]);
    finish_pour_in(&site, &mut quick, 100).await;
    let overtaken = [(1, quick_id), (2, slow_id)];
    await_event!(slow, Event::Standings { total: 2, top, .. } if ranks(&top) == overtaken);
    await_event!(slow, Event::Neighbours { rows, .. } if ranks(&rows) == overtaken);

    let dailies: Dailies = site.get(&slow, "/dailies").await;
    let pour = dailies.games.iter().find(|daily| daily.game == "pour").unwrap();
    assert_eq!((pour.rank, pour.finishers), (Some(2), Some(2)));
}

async fn equal_results_keep_one_order_on_every_page(mut site: Site) {
    let mut players = Vec::new();
    // Past sixteen, where unpadded ids would sort wrongly as text.
    for _ in 0..18 {
        players.push(site.guest().await);
    }
    for player in players.iter_mut().rev() {
        player.start("blocks", "classic").await;
        player.play(1).await;
        player.resign().await;
    }
    let all: Vec<_> = (1..).zip(players.iter().map(|player| player.guest.me.id)).collect();
    for _ in ["as applied", "after a restart"] {
        for (viewer, neighbours) in [(0, 0..3), (9, 7..12), (17, 15..18)] {
            let page: Leaderboard =
                site.get(&players[viewer], "/leaderboards/blocks/classic?offset=14&limit=10").await;
            assert_eq!((page.total, &ranks(&page.rows)[..]), (18, &all[14..]));
            assert_eq!(ranks(&page.neighbours), all[neighbours]);
        }
        site.restart().await;
    }
}

async fn only_a_better_run_replaces_a_personal_best(site: Site) {
    let mut player = site.guest().await;
    let mut outcomes = Vec::new();
    for (moves, is_best) in [(1, true), (18, true), (1, false)] {
        player.start("blocks", "classic").await;
        player.play(moves).await;
        let result = player.resign().await;
        assert_eq!(result.is_best, is_best);
        outcomes.push(result.outcome);
        site.get::<Leaderboard>(&player, "/leaderboards/blocks/classic").await;
    }
    let leaderboard: Leaderboard = site.get(&player, "/leaderboards/blocks/classic").await;
    assert_eq!((leaderboard.total, leaderboard.rows[0].outcome), (1, outcomes[1]));
    let record: Record = site.get(&player, "/me/games/blocks").await;
    assert_eq!((&*record.bests[0].mode, record.bests[0].outcome), ("classic", outcomes[1]));
}

async fn bots_have_leaderboards_of_their_own(site: Site) {
    let order = site
        .request(Method::POST, "/api/v1/bots")
        .bearer_auth(OPERATOR_TOKEN)
        .json(&BotRequest { count: 1 });
    let bots: Vec<Guest> = order.send().await.unwrap().json().await.unwrap();
    let mut bot = site.socket_for(bots[0].clone()).await;
    let mut person = site.guest().await;
    bot.enter_race("pour").await;
    let persons_deal = person.race(&site, "pour").await.state.board;
    assert_ne!(bot.snapshot().await.state.board, persons_deal);
    assert_eq!(site.database.count("(SELECT DISTINCT heat FROM runs) AS heats").await, 2);

    bot.win().await;
    for (viewer, total) in [(&bot, 1), (&person, 0)] {
        assert_eq!(
            site.get::<Leaderboard>(viewer, &format!("/leaderboards/pour/{DAY}")).await.total,
            total
        );
    }
    bot.watch(&person, true).await;
    assert_eq!(bot.error().await, ErrorCode::NotFound);
}

#[tokio::test]
async fn a_ranking_that_redis_has_lost_is_rebuilt_whole() {
    let site = Site::start(BackEnd::PostgresAndRedis).await;
    let mut first = site.guest().await;
    let mut second = site.guest().await;
    let path = format!("/leaderboards/pour/{DAY}");
    finish_pour_in(&site, &mut first, 100).await;
    assert_eq!(site.get::<Leaderboard>(&first, &path).await.total, 1);

    let generation: Vec<String> =
        site.database.column("SELECT generation FROM ranking_state").await;
    let pattern = format!("parlor:*:{}:ranking:people/pour/{DAY}", generation[0]);
    let mut redis = redis::Client::open(redis_url()).unwrap();
    let keys: Vec<String> = redis::cmd("KEYS").arg(pattern).query(&mut redis).unwrap();
    assert_eq!(redis::cmd("DEL").arg(keys).query(&mut redis), Ok(1));

    // This result makes a new set that holds only itself.
    finish_pour_in(&site, &mut second, 200).await;
    let rows = site.get::<Leaderboard>(&first, &path).await.rows;
    assert_eq!(ranks(&rows), [(1, first.guest.me.id), (2, second.guest.me.id)]);
}

//! Leaderboards among friends, by moves and by week.

use std::collections::BTreeMap;

use parlor_shared::{
    day::Day,
    protocol::{Event, PlayerId, Request, api::Leaderboard},
    run::Action,
};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::json;

use super::{A_DAY, board, ranked, win_daily};
use crate::harness::{DAY, Player, Site, await_event};

on_both_back_ends!(
    a_board_filters_to_friends_and_sorts_by_moves,
    the_week_follows_every_overtake,
    the_week_equals_a_count_from_scratch,
);

async fn a_board_filters_to_friends_and_sorts_by_moves(site: Site) {
    let [mut ann, mut friend, mut stranger] = site.guests().await;
    ann.befriend(&friend).await;
    win_daily(&site, &mut ann, "pour", 300).await;
    ann.send(Request::Follow { game: "pour".into(), board: DAY.into(), friends: true }).await;
    win_daily(&site, &mut stranger, "pour", 200).await;
    friend.race(&site, "pour").await;
    friend.play(1).await;
    friend.act(&Action::Undo).await;
    friend.win().await;

    await_event!(ann, Event::Standings { total: 2, top, .. } if top[0].player.id == friend.id());
    await_event!(ann, Event::Neighbours { rows, .. } if rows.len() == 2 && rows[1].rank == 2);
    let a = ann.id();
    let f = friend.id();
    let s = stranger.id();
    assert_eq!(ranked(&ann, &format!("pour/{DAY}")).await, [f, s, a]);
    assert_eq!(ranked(&ann, &format!("pour/moves-{DAY}")).await, [s, a, f]);
    assert_eq!(ranked(&ann, &format!("pour/moves-{DAY}?friends=true")).await, [a, f]);
    assert_eq!(ranked(&ann, &format!("pour/{DAY}?friends=true&offset=1")).await, [a]);
}

fn points(week: &Leaderboard) -> Vec<(PlayerId, u32)> {
    week.rows.iter().map(|row| (row.player.id, row.points.unwrap())).collect()
}

async fn the_week_follows_every_overtake(site: Site) {
    let [mut ann, mut bo] = site.guests().await;
    // The first day is a Friday.
    let week = "stack/week-2030-02-25";
    win_daily(&site, &mut ann, "stack", 200).await;
    assert_eq!(points(&board(&ann, week).await), [(ann.id(), 100)]);
    win_daily(&site, &mut bo, "stack", 100).await;
    assert_eq!(points(&board(&ann, week).await), [(bo.id(), 100), (ann.id(), 99)]);

    site.clock.advance(A_DAY * 2);
    win_daily(&site, &mut ann, "stack", 100).await;
    site.clock.advance(A_DAY);
    win_daily(&site, &mut bo, "stack", 100).await;
    assert_eq!(points(&board(&ann, week).await), [(ann.id(), 199), (bo.id(), 100)]);
    assert_eq!(points(&board(&ann, "stack/week-2030-03-04").await), [(bo.id(), 100)]);
    assert_eq!(ranked(&ann, &format!("stack/{DAY}")).await, [bo.id(), ann.id()]);
}

async fn whole_board(viewer: &Player, name: &str) -> Leaderboard {
    let mut first = board(viewer, &format!("stack/{name}?limit=100")).await;
    first.rows.extend(board(viewer, &format!("stack/{name}?limit=100&offset=100")).await.rows);
    first
}

/// More players than earn by rank, on more days than count, arriving and being removed by chance.
async fn the_week_equals_a_count_from_scratch(site: Site) {
    site.clock.advance(A_DAY * 9);
    let mut viewer = site.guest().await;
    viewer.start("stack", "slide-4").await;
    viewer.win().await;
    site.operator().text("POST /bots", json!({ "count": 130 })).await;
    site.database.execute("UPDATE players SET league = 'people'").await;
    let monday: Day = "2030-03-04".parse().unwrap();
    let run = viewer.info().id;
    let mut rng = StdRng::seed_from_u64(1);
    for _ in 0..14 {
        let day = monday.plus(rng.random_range(0..7));
        let mut changes = String::from("BEGIN;");
        for player in 2..132 {
            let row = format!("{player}, 'people', 'stack', '{day}'");
            let key = rng.random_range(0..500);
            let remove =
                format!("DELETE FROM bests WHERE player_id = {player} AND board = '{day}';");
            let announce =
                format!("INSERT INTO outbox (player_id, league, game, board) VALUES ({row});");
            changes += &match rng.random_range(0..10) {
                0 => remove + &announce,
                1..8 => format!(
                    "INSERT INTO bests VALUES ({row}, {key}, {run}) ON CONFLICT DO NOTHING;{announce}"
                ),
                _ => String::new(),
            };
        }
        site.database.execute(&(changes + "COMMIT;")).await;
        board(&viewer, &format!("stack/{day}")).await;
    }

    let mut days = BTreeMap::<_, Vec<u32>>::new();
    for day in (0..7).map(|day| monday.plus(day)) {
        for row in whole_board(&viewer, &day.to_string()).await.rows {
            days.entry(row.player.id)
                .or_default()
                .push(101u32.saturating_sub(row.rank as u32).max(1));
        }
    }
    assert!(
        days.values().any(|days| days.len() > 5)
            && days.values().flatten().filter(|&&it| it == 1).count() > 7
    );
    let best_five = |mut days: Vec<u32>| {
        days.sort_unstable();
        days.iter().rev().take(5).sum::<u32>()
    };
    let mut expected: Vec<_> =
        days.into_iter().map(|(player, days)| (player, best_five(days))).collect();
    expected.sort_by_key(|&(player, points)| (u32::MAX - points, player));
    assert_eq!(points(&whole_board(&viewer, &format!("week-{monday}")).await), expected);
}

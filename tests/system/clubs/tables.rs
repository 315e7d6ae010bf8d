//! Points, champions, records and the spreadsheet.

use std::time::Duration;

use parlor_shared::protocol::{
    ClubPage, Event, Period, RunResult,
    api::{ClubSummary, HeadToHead},
};
use serde_json::{Value, json};

use super::Club;
use crate::{
    harness::{DAY, Site, await_event},
    people::win_daily,
};

on_both_back_ends!(
    points_come_from_places_within_the_club_and_are_pushed,
    a_champion_is_not_unseated_by_one_who_joins_later,
    the_spreadsheet_has_each_result_and_no_formula,
);

/// Each member's place today, and their points for the week and the month.
fn in_pour(page: &ClubPage) -> Vec<(Option<u32>, u32, u32)> {
    let game = page.games.iter().position(|game| game == "pour").unwrap();
    page.members
        .iter()
        .map(|it| (it.today[game].as_ref().map(|it| it.place), it.week[game], it.month[game]))
        .collect()
}

async fn points_come_from_places_within_the_club_and_are_pushed(site: Site) {
    let [mut ann, mut bo, mut cy, mut idle, mut stranger] = site.guests().await;
    let club = Club::of(&[&ann, &bo, &cy, &idle]).await;
    club.follow(&mut idle).await;
    for (player, seconds) in [(&mut stranger, 40), (&mut ann, 50), (&mut bo, 60), (&mut cy, 70)] {
        win_daily(&site, player, "pour", seconds).await;
    }
    let first_day = [(Some(1), 3, 3), (Some(2), 2, 2), (Some(3), 1, 1), (None, 0, 0)];
    await_event!(idle, Event::Club(page) if in_pour(&page) == first_day);
    let own: Vec<ClubSummary> = idle.api.get("/clubs").await;
    assert_eq!((own[0].played, own[0].members), (3, 4));

    site.clock.advance(Duration::from_hours(24));
    let [mut ann, mut cy] = [site.socket_for(ann.guest).await, site.socket_for(cy.guest).await];
    win_daily(&site, &mut cy, "pour", 45).await;
    win_daily(&site, &mut ann, "pour", 55).await;
    assert_eq!(
        in_pour(&club.read(&ann).await),
        [(Some(2), 4, 4), (None, 2, 2), (Some(1), 3, 3), (None, 0, 0)]
    );
    let record: Vec<HeadToHead> =
        ann.api.call(&(club.about("GET", &cy) + "/record"), Value::Null).await;
    assert_eq!(record, [HeadToHead { game: "pour".into(), won: 1, tied: 0, lost: 1 }]);

    // The first day was a Friday, so this is a new week of the same month.
    site.clock.advance(Duration::from_hours(48));
    assert_eq!(
        in_pour(&club.read(&ann).await),
        [(None, 0, 4), (None, 0, 2), (None, 0, 3), (None, 0, 0)]
    );
}

async fn a_champion_is_not_unseated_by_one_who_joins_later(site: Site) {
    let [mut ann, mut bo, mut quick] = site.guests().await;
    let club = Club::of(&[&ann, &bo]).await;
    for (player, seconds) in [(&mut quick, 40), (&mut bo, 50), (&mut ann, 60)] {
        win_daily(&site, player, "pour", seconds).await;
    }
    assert_eq!(club.read(&ann).await.champions, []);
    site.clock.advance(Duration::from_hours(32 * 24));
    club.join(&quick).await;
    let champions = club.read(&ann).await.champions.into_iter();
    let champions = Vec::from_iter(
        champions.map(|it| (it.period, it.first_day.to_string(), it.player.id, it.points)),
    );
    assert_eq!(
        champions,
        [(Period::Month, DAY.into(), bo.id(), 2), (Period::Week, "2030-02-25".into(), bo.id(), 2)]
    );
}

async fn the_spreadsheet_has_each_result_and_no_formula(site: Site) {
    let [mut ann, mut bo] = site.guests().await;
    let club = Club::of(&[&ann, &bo]).await;
    club.change(&ann, &ann, json!({ "name": "សុខា" })).await;
    club.change(&bo, &bo, json!({ "name": "=SUM(1,\"2\")" })).await;
    let figures = |RunResult { outcome, .. }| {
        format!("{:?},{}", outcome.merit.race_time_ms.unwrap() as f64 / 1000.0, outcome.moves)
    };
    let first = figures(win_daily(&site, &mut ann, "pour", 50).await);
    let second = figures(win_daily(&site, &mut bo, "pour", 61).await);
    let answer = ann.api.send(&format!("GET {}/results.csv", club.path), Value::Null).await;
    let expected = format!(
        "\u{FEFF}day,game,place,points,name,player,score,seconds,moves\n\
         {DAY},pour,1,2,សុខា,{},,{first}\n\
         {DAY},pour,2,1,\"'=SUM(1,\"\"2\"\")\",{},,{second}\n",
        ann.id(),
        bo.id()
    );
    assert_eq!(str::from_utf8(&answer.bytes().await.unwrap()), Ok(&*expected));
}

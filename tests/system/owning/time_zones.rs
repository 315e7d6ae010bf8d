//! Days that turn at the site's own midnight.

use std::time::Duration;

use parlor_server::Clock;
use parlor_shared::{
    day::{Day, Timestamp},
    protocol::{Event, RunKind, api::Dailies},
};

use crate::{
    harness::{BackEnd, Player, Site, await_event},
    people::{ranked, win_daily},
};

const LOS_ANGELES: &str = "America/Los_Angeles";
const PHNOM_PENH: &str = "Asia/Phnom_Penh";
const HOUR_MS: i64 = 3_600_000;

fn day(text: &str) -> Day {
    text.parse().unwrap()
}

fn utc(date: &str, hour: i64) -> Timestamp {
    day(date).starts_at() + hour * HOUR_MS
}

async fn site_in(back_end: BackEnd, zone: &str, now: Timestamp) -> Site {
    let clock = Clock::starting_at(now);
    let mut site = Site::configured(back_end, |config| {
        config.clock = clock.clone();
        config.site.time_zone = Some(zone.parse().unwrap());
    })
    .await;
    site.clock = clock;
    site
}

async fn today(player: &Player) -> Dailies {
    player.api.get("/dailies").await
}

async fn move_to(site: &mut Site, zone: &str, player: &mut Player) {
    site.config.site.time_zone = Some(zone.parse().unwrap());
    site.restart().await;
    *player = site.socket_for(player.guest.clone()).await;
}

/// Plays each day a few minutes before it ends. Returns when each ended.
async fn play_days(site: &Site, player: &mut Player, count: u32) -> Vec<(Day, Timestamp)> {
    let mut ends = Vec::new();
    for _ in 0..count {
        let Dailies { day, next_at, .. } = today(player).await;
        site.advance_to(next_at - 5 * 60_000);
        let result = win_daily(site, player, "stack", 30).await;
        assert_eq!(result.leaderboard, Some(day.to_string()), "each day has one ranked attempt");
        ends.push((day, next_at));
        site.advance_to(next_at);
    }
    ends
}

#[tokio::test]
async fn the_day_and_the_week_turn_in_los_angeles_as_its_clocks_go_forward() {
    let site = site_in(BackEnd::Sqlite, LOS_ANGELES, utc("2030-03-10", 2)).await;
    let mut player = site.guest().await;
    assert_eq!(today(&player).await.first_day, day("2030-03-09"));
    let ends = [
        (day("2030-03-09"), utc("2030-03-10", 8)),
        // 23 hours.
        (day("2030-03-10"), utc("2030-03-11", 7)),
    ];
    assert_eq!(play_days(&site, &mut player, 2).await, ends);
    // The last race was on Monday by UTC, and on Sunday there.
    assert_eq!(ranked(&player, "stack/week-2030-03-11").await, []);
    assert_eq!(ranked(&player, "stack/week-2030-03-04").await, [player.id()]);
    assert_eq!(today(&player).await.streak, 2);
}

#[tokio::test]
async fn the_day_and_the_month_turn_in_los_angeles_as_its_clocks_go_back() {
    let site = site_in(BackEnd::PostgresAndRedis, LOS_ANGELES, utc("2030-11-01", 2)).await;
    let mut player = site.guest().await;
    let ends = [
        (day("2030-10-31"), utc("2030-11-01", 7)),
        (day("2030-11-01"), utc("2030-11-02", 7)),
        (day("2030-11-02"), utc("2030-11-03", 7)),
        // 25 hours.
        (day("2030-11-03"), utc("2030-11-04", 8)),
    ];
    assert_eq!(play_days(&site, &mut player, 4).await, ends);
    assert_eq!(today(&player).await.streak, 4);
}

#[tokio::test]
async fn a_move_to_the_west_lengthens_today_and_repeats_no_daily() {
    // It is 2 March in Phnom Penh, and still 1 March in Los Angeles.
    let mut site = site_in(BackEnd::Sqlite, PHNOM_PENH, utc("2030-03-01", 18)).await;
    let mut player = site.guest().await;
    win_daily(&site, &mut player, "stack", 30).await;
    move_to(&mut site, LOS_ANGELES, &mut player).await;
    let Dailies { day: still, next_at, .. } = today(&player).await;
    assert_eq!((still, next_at), (day("2030-03-02"), utc("2030-03-03", 8)));
    assert_eq!(player.race(&site, "stack").await.run.kind, RunKind::Race);
    player.resign().await;

    site.advance_to(next_at);
    assert_eq!(play_days(&site, &mut player, 1).await, [(day("2030-03-03"), utc("2030-03-04", 8))]);
    assert_eq!(today(&player).await.streak, 2);
}

#[tokio::test]
async fn a_move_to_the_east_shortens_a_day_that_a_streak_may_miss() {
    // It is the evening of 1 March in Los Angeles, and already 2 March in Phnom Penh.
    let mut site = site_in(BackEnd::Sqlite, LOS_ANGELES, utc("2030-03-02", 3)).await;
    let mut player = site.guest().await;
    win_daily(&site, &mut player, "stack", 30).await;
    move_to(&mut site, PHNOM_PENH, &mut player).await;
    assert_eq!(today(&player).await.next_at, utc("2030-03-02", 8), "today ends as was promised");
    site.advance_to(utc("2030-03-02", 8));
    assert_eq!(today(&player).await.next_at, utc("2030-03-02", 17), "nine hours");

    // They come back at their usual hour.
    site.advance_to(utc("2030-03-03", 3));
    let Dailies { day: now, streak, .. } = today(&player).await;
    assert_eq!((now, streak), (day("2030-03-03"), 1));
    win_daily(&site, &mut player, "stack", 30).await;
    assert_eq!(today(&player).await.streak, 2);
    site.clock.advance(Duration::from_hours(48));
    assert_eq!(today(&player).await.streak, 0, "a whole day may not be missed");
}

#[tokio::test]
async fn a_running_node_follows_another_and_a_start_without_the_flag_keeps_the_zone() {
    let mut site = Site::start(BackEnd::PostgresAndRedis).await;
    let mut player = site.guest().await;
    win_daily(&site, &mut player, "stack", 30).await;
    site.config.site.time_zone = Some(PHNOM_PENH.parse().unwrap());
    let _other = site.another_node().await;
    let calendar = await_event!(player, Event::Site { site } => site.calendar);
    let midnight = utc("2030-03-01", 17);
    assert_eq!(calendar.start_of(day("2030-03-02")), midnight);
    assert_eq!(today(&player).await.next_at, midnight);

    site.config.site.time_zone = None;
    site.restart().await;
    assert_eq!(today(&player).await.next_at, midnight);
}

//! What a big screen is shown, and what it is not.

use std::time::Duration;

use parlor_shared::{
    games::CATALOG,
    protocol::{Audience, ErrorCode, Event, Request, View, Watched},
};
use serde_json::{Value, json};

use super::Tournament;
use crate::harness::{BackEnd, Player, Site, await_event};

on_both_back_ends!(
    a_screen_follows_a_race_to_its_end_and_takes_no_seat,
    a_screen_shows_live_boards_only_while_the_host_says_so_and_never_to_a_racer,
    a_screen_shows_no_daily_that_could_spoil,
);

async fn follow(mut screen: Player, code: &str) -> Player {
    screen.send(Request::FollowScreen { code: code.to_lowercase() }).await;
    screen
}

async fn a_screen_follows_a_race_to_its_end_and_takes_no_seat(site: Site) {
    Box::pin(whole_race(&site, site.guest().await)).await;
}

#[tokio::test]
async fn a_screen_follows_a_race_on_another_node() {
    let site = Site::start(BackEnd::PostgresAndRedis).await;
    let second = site.another_node().await;
    Box::pin(whole_race(
        &site,
        Player::connect(second.address, site.new_guest().await, CATALOG).await,
    ))
    .await;
}

async fn whole_race(site: &Site, screen: Player) {
    let mut it = Tournament::open(site, json!({})).await;
    let mut screen = follow(screen, &it.code).await;
    let door = await_event!(screen, Event::Screen(it) => it);
    assert_eq!(Vec::from_iter(door.arrivals.iter().map(|it| &*it.name)), ["Cy", "Bo", "Ann"]);
    assert_eq!((door.lobby.counts.present, site.database.count("entrants").await), (3, 4));

    it.begin(site, 1).await;
    let [ann, bo, cy] = it.ids();
    it.racers[2].play(1).await;
    await_event!(screen, Event::Screen(it) if it.runners.first().is_some_and(|it| it.player.id == cy && it.progress > 0));
    it.racers[1].win().await;
    await_event!(screen, Event::Screen(it) if it.runners.iter().map(|it| (it.player.id, it.outcome.is_some())).eq([(bo, true), (cy, false), (ann, false)]));
    let replay = format!("GET /runs/{}?code={}", it.racers[1].info().id, it.code);
    assert_eq!(
        screen.api.refusal(&replay, Value::Null).await,
        ErrorCode::NotFound,
        "others still race"
    );

    for racer in [0, 2] {
        site.clock.advance(Duration::from_secs(1));
        it.racers[racer].win().await;
    }
    let after = await_event!(screen, Event::Screen(it) if it.lobby.scored == 1 => it);
    let (game, winner) = after.winner.unwrap();
    assert_eq!(
        (&*game, winner.run, after.lobby.table.len()),
        ("stack", Some(it.racers[1].info().id), 3)
    );
    screen.api.order(&replay).await;
    it.racers[1].show_to(Audience::Nobody).await;
    assert_eq!(screen.api.refusal(&replay, Value::Null).await, ErrorCode::NotFound);
    it.racers[0].start("pour", "easy").await;
    it.racers[0].win().await;
    let outside = format!("GET /runs/{}?code={}", it.racers[0].info().id, it.code);
    assert_eq!(screen.api.refusal(&outside, Value::Null).await, ErrorCode::NotFound);
}

async fn a_screen_shows_live_boards_only_while_the_host_says_so_and_never_to_a_racer(site: Site) {
    let mut it = Tournament::open(&site, json!({})).await;
    let mut screen = follow(site.guest().await, &it.code).await;
    it.begin(&site, 1).await;
    let watch = Request::WatchPlayer {
        player: it.ids()[0],
        race: Some(it.code.clone()),
        give_up_rank: false,
    };
    screen.send(watch.clone()).await;
    assert_eq!(screen.error().await, ErrorCode::NotFound);

    let settings = it.route("PATCH", "");
    it.host.api.text(&settings, json!({ "shows_boards": true })).await;
    screen.watch_by_id(&it.racers[0], false).await;
    assert_eq!(screen.error().await, ErrorCode::NotFound, "it takes the code");
    screen.send(watch.clone()).await;
    await_event!(screen, Event::Watching(Watched { view: View::Board { .. }, .. }));
    it.racers[1].send(watch).await;
    let view = await_event!(it.racers[1], Event::Watching(it) => it.view);
    assert!(matches!(view, View::Progress { .. }));

    it.host.api.text(&settings, json!({ "shows_boards": false })).await;
    await_event!(screen, Event::WatchEnded { .. });
}

async fn a_screen_shows_no_daily_that_could_spoil(site: Site) {
    let mut it =
        Tournament::open(&site, json!({ "rounds": [{ "game": "stack", "is_daily": true }] })).await;
    let mut screen = follow(site.guest().await, &it.code).await;
    it.play(&site, 1, [0, 1, 2]).await;
    assert_eq!(
        await_event!(screen, Event::Screen(it) if it.lobby.is_over => it.winner.unwrap().1.run),
        None
    );
    it.host.api.text(&it.route("PATCH", ""), json!({ "shows_boards": true })).await;
    let run = await_event!(screen, Event::Screen(it) if it.lobby.shows_boards => it.winner.unwrap().1.run.unwrap());
    let replay = format!("GET /runs/{run}?code={}", it.code);
    assert_eq!(screen.api.refusal(&replay, Value::Null).await, ErrorCode::Spoiler);
}

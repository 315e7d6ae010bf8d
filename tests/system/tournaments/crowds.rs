//! A race with more racers than one list can show.

use futures_util::future::join_all;
use parlor_shared::protocol::{ErrorCode, Event, Lobby, Request, api::Guest};
use serde_json::json;

use super::stack_rounds;
use crate::{
    harness::{Site, await_event},
    people::{enter, join},
};

on_both_back_ends!(
    a_crowd_races_in_small_groups_and_each_is_sent_the_leaders_and_themselves,
    a_thousand_enter_and_one_more_is_refused,
);

async fn a_crowd_races_in_small_groups_and_each_is_sent_the_leaders_and_themselves(site: Site) {
    let mut racers = site.crowd(105).await;
    let Lobby { code, .. } =
        racers[0].api.call("POST /races", json!({ "rounds": stack_rounds(1) })).await;
    join_all(racers.iter_mut().map(|racer| join(racer, &code))).await;
    let mut screen = site.guest().await;
    screen.send(Request::FollowScreen { code: code.clone() }).await;
    racers[0].send(Request::StartRace).await;
    let starts = join_all(racers.iter_mut().map(|racer| enter(racer, 1))).await;
    assert!(starts.iter().all(|&start| start == starts[0]));
    site.advance_to(starts[0]);
    let shown = await_event!(screen, Event::Screen(it) if it.field.len() == 105 => it);
    assert_eq!(shown.runners.len(), 10);

    let mut sizes = join_all(racers.iter_mut().map(async |racer| {
        racer.snapshot().await;
        racer.play(1).await;
        racer.resign().await;
        let id = racer.id();
        let lobby = await_event!(racer, Event::Lobby(it) if it.is_over => it);
        assert!(lobby.table.len() <= 11 && lobby.racers.len() <= 11 && lobby.counts.ranked == 105);
        assert!(lobby.table.iter().any(|row| row.player.id == id && row.points > 0));
        await_event!(racer, Event::Lanes { lanes } if lanes.iter().all(|it| it.outcome.is_some()) => lanes.len())
    }))
    .await;
    sizes.sort_unstable();
    assert_eq!(sizes, [vec![5; 5], vec![10; 60], vec![40; 40]].concat());
}

async fn a_thousand_enter_and_one_more_is_refused(site: Site) {
    let mut bots = Vec::<Guest>::new();
    for _ in 0..2 {
        bots.extend(site.operator().call::<Vec<_>>("POST /bots", json!({ "count": 500 })).await);
    }
    let more: Vec<Guest> = site.operator().call("POST /bots", json!({ "count": 3 })).await;
    let [host, last, extra] = [0, 1, 2].map(|bot| site.api(&more[bot].token));
    let Lobby { code, .. } =
        host.call("POST /races", json!({ "game": "pour", "host_plays": false })).await;
    let first = bots[0].me.id;
    let final_bot = bots[998].me.id;
    let seat = format!(
        "INSERT INTO entrants (code, player_id, lane, is_ready, present_until)
         SELECT '{code}', id, id - {first} + 1, FALSE, 9000000000000000 FROM players WHERE id BETWEEN {first} AND {final_bot};
         UPDATE private_races SET arrivals = 1000"
    );
    site.database.execute(&seat).await;
    let door = format!("POST /races/{code}/entrants");
    last.text(&door, json!({ "name": "Last" })).await;
    assert_eq!(extra.refusal(&door, json!({ "name": "Extra" })).await, ErrorCode::Full);
    site.database
        .execute(&format!("UPDATE entrants SET present_until = 0 WHERE player_id = {first}"))
        .await;
    extra.text(&door, json!({ "name": "Extra" })).await;
    assert_eq!(extra.get::<Lobby>(&format!("/races/{code}")).await.counts.present, 1000);
}

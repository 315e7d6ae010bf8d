//! Whom a private race's round waits for, and whom it does not.

use std::time::Duration;

use parlor_shared::{
    day::Day,
    protocol::{
        ErrorCode, Event, Lobby, Request,
        api::{Attempt, Dailies},
    },
};

use super::{host, join};
use crate::harness::{DAY, Player, Site, await_event};

on_both_back_ends!(
    an_outage_does_not_start_the_round_without_the_last_to_come_back,
    one_who_leaves_is_not_ready_and_is_not_waited_for,
    an_idle_racer_or_host_holds_nobody_up_and_loses_no_attempt,
    a_racer_whom_the_maker_blocks_is_out_of_the_lobby,
    a_called_round_keeps_its_day_past_midnight,
);

const READY: Request = Request::Ready { is_ready: true };

async fn lobby_of_three(site: &Site, is_daily: bool) -> (String, [Player; 3]) {
    let mut racers = site.guests().await;
    let code = host(&mut racers[0], "pour", is_daily).await;
    for racer in &mut racers[1..] {
        join(racer, &code).await;
    }
    (code, racers)
}

async fn get_ready(racer: &mut Player) {
    racer.send(READY).await;
    let id = racer.id();
    await_event!(racer, Event::Lobby(it) if it.racers.iter().any(|it| it.player.id == id && it.is_ready));
}

async fn an_outage_does_not_start_the_round_without_the_last_to_come_back(mut site: Site) {
    let (code, [mut ann, mut bo, _third]) = lobby_of_three(&site, false).await;
    get_ready(&mut ann).await;
    site.kill().await;
    site.clock.advance(Duration::from_secs(120));
    site.revive().await;
    for racer in [&mut ann, &mut bo] {
        *racer = site.socket_for(racer.guest.clone()).await;
        join(racer, &code).await;
    }
    bo.send(READY).await;
    let are_both_ready = |it: &Lobby| it.racers.iter().map(|it| it.is_ready).eq([true, true]);
    assert_eq!(await_event!(bo, Event::Lobby(it) if are_both_ready(&it) => it.starts_at), None);

    site.clock.advance(Duration::from_secs(30));
    await_event!(bo, Event::Lobby(Lobby { starts_at: Some(_), .. }));
}

async fn one_who_leaves_is_not_ready_and_is_not_waited_for(site: Site) {
    let (code, [mut ann, mut bo, mut leaver]) = lobby_of_three(&site, false).await;
    get_ready(&mut leaver).await;
    leaver.send(Request::LeaveLobby).await;
    leaver.round_trip().await;
    let lobby: Lobby = ann.api.get(&format!("/races/{code}")).await;
    assert!(lobby.racers.iter().all(|racer| !racer.is_ready));
    get_ready(&mut ann).await;
    get_ready(&mut bo).await;
    // The first lobby without them is the call, and no wait.
    let is_without = |it: &Lobby| it.racers.iter().map(|it| it.is_ready).eq([true, true]);
    assert!(await_event!(ann, Event::Lobby(it) if is_without(&it) => it.starts_at).is_some());
}

async fn an_idle_racer_or_host_holds_nobody_up_and_loses_no_attempt(site: Site) {
    let (_, [mut idle_host, mut ann, mut bo]) = lobby_of_three(&site, true).await;
    get_ready(&mut ann).await;
    get_ready(&mut bo).await;
    ann.send(Request::StartRace).await;
    assert_eq!(ann.error().await, ErrorCode::Forbidden);
    site.clock.advance(Duration::from_secs(60));
    await_event!(ann, Event::Lobby(it) if it.is_overdue && it.racers.len() == 3);
    ann.send(Request::StartRace).await;
    await_event!(idle_host, Event::Lobby(Lobby { starts_at: Some(_), .. }));
    let dailies: Dailies = idle_host.api.get("/dailies").await;
    assert!(dailies.games.iter().all(|daily| daily.attempt == Attempt::Unused));
}

async fn a_racer_whom_the_maker_blocks_is_out_of_the_lobby(site: Site) {
    let (_, [mut ann, mut bo, mut rude]) = lobby_of_three(&site, false).await;
    ann.api.order(&format!("PUT /me/blocks/{}", rude.id())).await;
    assert_eq!(rude.error().await, ErrorCode::NotFound);
    rude.drain().await;
    get_ready(&mut ann).await;
    get_ready(&mut bo).await;
    await_event!(ann, Event::Lobby(it) if it.starts_at.is_some() && it.racers.len() == 2);
    assert!(!format!("{:?}", rude.drain().await).contains("Lobby"));
}

async fn a_called_round_keeps_its_day_past_midnight(site: Site) {
    let day: Day = DAY.parse().unwrap();
    site.advance_to(day.next().starts_at() - 60_000);
    let [mut early, mut late] = site.guests().await;
    let called = host(&mut early, "stack", true).await;
    host(&mut late, "stack", true).await;
    early.send(Request::StartRace).await;
    await_event!(early, Event::Lobby(Lobby { starts_at: Some(_), .. }));
    site.advance_to(day.next().starts_at());
    await_event!(late, Event::Lobby(it) if it.day == day.next());
    assert_eq!(late.api.get::<Lobby>(&format!("/races/{called}")).await.day, day);
}

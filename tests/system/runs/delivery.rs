//! Actions that were made without a connection, and are handed in later.

use std::time::Duration;

use futures_util::future::join_all;
use parlor_shared::{
    flat::Flat,
    protocol::{
        Delivered, ErrorCode, Event, Loss, MAX_DELIVERED_ACTIONS, Request, RunId, api::Record,
    },
    run::Action,
};

use crate::harness::{Player, Site, await_event};

on_both_back_ends!(
    a_level_won_offline_pays_once_however_many_tabs_deliver_it,
    a_delivery_leaves_the_sockets_own_run_alone,
    what_the_log_has_is_not_lost_though_another_device_played_on,
    moves_that_come_after_the_deadline_do_not_count,
    a_delivery_gets_no_further_than_play_would,
);

fn delivery(run: RunId, after: u32, actions: &[Action]) -> Request {
    Request::Deliver { run, after, actions: actions.iter().map(Flat::to_ints).collect() }
}

/// What is stored, how many actions were new, and why the others are lost.
async fn deliver(
    tab: &mut Player,
    request: Request,
) -> Result<(u32, u32, Option<Loss>), ErrorCode> {
    tab.send(request).await;
    let answer = |event: &Event| match event {
        Event::Delivered(Delivered { saved, taken, loss, .. }) => Some(Ok((*saved, *taken, *loss))),
        Event::Error { error, .. } => Some(Err(error.code)),
        _ => None,
    };
    tab.event("the answer to a delivery", answer).await
}

async fn a_level_won_offline_pays_once_however_many_tabs_deliver_it(site: Site) {
    let mut player = site.guest().await;
    let run = player.start("pour", "easy-1").await.run.id;
    let line = player.line();
    let mut tabs = join_all((0..4).map(|_| site.socket_for(player.guest.clone()))).await;
    let answers = join_all(tabs.iter_mut().map(async |tab| {
        loop {
            match deliver(tab, delivery(run, 0, &line)).await {
                Err(ErrorCode::Unavailable) => {}
                answer => return answer.map(|(saved, _, loss)| (saved, loss)),
            }
        }
    }));
    assert_eq!(answers.await, [Ok((line.len() as u32, None)); 4]);
    let record: Record = player.api.get("/me/games/pour").await;
    assert_eq!((record.coins, record.open.len()), (25, 0));
    assert_eq!(record.bests[0].outcome.moves as usize, line.len());
}

async fn a_delivery_leaves_the_sockets_own_run_alone(mut site: Site) {
    let mut player = site.guest().await;
    let run = player.start("pour", "hard").await.run.id;
    let line = player.line();
    player.act(&line[0]).await;
    player.start("blocks", "classic").await;
    let (saved, _, loss) = deliver(&mut player, delivery(run, 0, &line[..5])).await.unwrap();
    assert_eq!((saved, loss), (5, None));
    player.play(1).await;

    site.kill().await;
    site.revive().await;
    let mut later = site.socket_for(player.guest.clone()).await;
    assert_eq!(later.start("pour", "hard").await.state.tally.moves, 5);
}

async fn what_the_log_has_is_not_lost_though_another_device_played_on(site: Site) {
    let mut phone = site.guest().await;
    let run = phone.start("pour", "hard").await.run.id;
    let line = phone.line();
    phone.act(&line[0]).await;
    let mut laptop = site.socket_for(phone.guest.clone()).await;
    laptop.start("pour", "hard").await;
    laptop.act(&Action::Undo).await;
    laptop.until_saved().await;

    assert_eq!(deliver(&mut phone, delivery(run, 0, &line[..1])).await, Ok((1, 0, None)));
    let lost = Ok((1, 0, Some(Loss::PlayedOn)));
    assert_eq!(deliver(&mut phone, delivery(run, 0, &line[..3])).await, lost);
    laptop.play(1).await;
    assert_eq!(laptop.run().seq(), 3, "the laptop was not disturbed");
}

async fn moves_that_come_after_the_deadline_do_not_count(site: Site) {
    let mut racer = site.guest().await;
    let run = racer.race(&site, "pour").await.run.id;
    let line = racer.line();
    racer.send(Request::Leave).await;
    racer.round_trip().await;
    site.clock.advance(Duration::from_secs(31 * 60));
    // The node's own sweep may be closing the run in the same moment.
    let mut answer = Err(ErrorCode::Unavailable);
    while answer == Err(ErrorCode::Unavailable) {
        answer = deliver(&mut racer, delivery(run, 0, &line)).await;
    }
    assert_eq!(answer, Ok((0, 0, Some(Loss::TimeUp))));
}

async fn a_delivery_gets_no_further_than_play_would(site: Site) {
    let [mut player, mut stranger] = site.guests().await;
    let run = player.start("pour", "hard").await.run.id;
    let first = player.line().remove(0);
    let refused = [first.clone(), Action::Pause, Action::Undo];
    assert_eq!(deliver(&mut stranger, delivery(run, 0, &refused)).await, Err(ErrorCode::NotFound));
    let too_many = vec![Action::Undo; MAX_DELIVERED_ACTIONS + 1];
    assert_eq!(deliver(&mut player, delivery(run, 0, &too_many)).await, Err(ErrorCode::TooLarge));
    for after in [1, u32::MAX] {
        let gap = deliver(&mut player, delivery(run, after, &refused)).await;
        assert_eq!(gap, Ok((after, 0, Some(Loss::Refused))));
    }
    let cut_short = deliver(&mut player, delivery(run, 0, &refused)).await;
    assert_eq!(cut_short, Ok((1, 1, Some(Loss::Refused))));
    await_event!(player, Event::Superseded { .. });

    let race = player.enter_race("pour").await.id;
    assert_eq!(deliver(&mut player, delivery(race, 0, &[first])).await, Err(ErrorCode::NotReady));
}

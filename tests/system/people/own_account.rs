//! What a player's devices are told of their own account.

use std::collections::HashSet;

use parlor_shared::protocol::{
    Audience, Event, Me,
    api::{Attempt, Dailies},
};

use crate::harness::{DAY, Site, await_event};

on_both_back_ends!(
    a_change_reaches_the_players_other_sockets,
    guests_are_given_names_of_their_own,
    the_dailies_name_a_race_that_is_open_from_yesterday,
);

async fn a_change_reaches_the_players_other_sockets(site: Site) {
    let mut ann = site.guest().await;
    ann.show_to(Audience::Link).await;
    let pushed = await_event!(ann, Event::Me { me } => me);
    assert_eq!(pushed.audience, Audience::Link);
    let replaced: Me = ann.api.call("POST /me/watch-code", serde_json::Value::Null).await;
    await_event!(ann, Event::Me { me } if me == replaced);
}

async fn guests_are_given_names_of_their_own(site: Site) {
    let mut names = HashSet::new();
    for _ in 0..100 {
        let guest = site.new_guest().await;
        assert_eq!(site.api(&guest.token).get::<Me>("/me").await, guest.me);
        assert!(names.insert(guest.me.name));
    }
}

async fn the_dailies_name_a_race_that_is_open_from_yesterday(site: Site) {
    let mut ann = site.guest().await;
    let midnight = ann.api.get::<Dailies>("/dailies").await.next_at;
    site.advance_to(midnight - 60_000);
    let run = ann.race(&site, "pour").await.run.id;
    site.advance_to(midnight);
    let today = ann.api.get::<Dailies>("/dailies").await;
    assert_eq!(today.first_day.to_string(), DAY);
    for daily in today.games {
        assert_eq!(daily.attempt, Attempt::Unused);
        assert_eq!(daily.open_race, (daily.game == "pour").then_some(run));
    }
}

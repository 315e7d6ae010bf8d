//! The racers of a heat: gliding lanes during it, and places afterwards.

use std::cmp::Reverse;

use leptos::prelude::*;
use parlor_shared::protocol::Lane;

use crate::{
    games::Game,
    net::Link,
    play::Play,
    text::{format, t},
};

fn is_mine(link: Link, lane: &Lane) -> bool {
    lane.player.as_ref().is_some_and(|player| link.is_me(player.id))
}

fn racer(link: Link, lane: &Lane) -> AnyView {
    let name =
        lane.player.as_ref().map_or_else(|| t!("lane.pace_setter"), |player| player.name.clone());
    view! {
        <bdi class="name" class:machine=lane.player.is_none()>{name}</bdi>
        {is_mine(link, lane).then(|| view! { <span class="tag">{t!("you")}</span> })}
    }
    .into_any()
}

pub fn running(play: Play, game: Game) -> AnyView {
    let (link, measure) = (Link::get(), game.measure());
    // The player's own lane moves with the board, ahead of the server's word.
    let lanes = Memo::new(move |_| {
        let mut lanes = play.lanes.get();
        for lane in lanes.iter_mut().filter(|lane| is_mine(link, lane)) {
            lane.progress = play.table.with_run(|run| run.board().progress()).unwrap_or(0);
        }
        lanes
    });
    let rows = move || {
        let lanes = lanes.read();
        let leader = lanes.iter().map(|lane| lane.progress).max().unwrap_or(0);
        let row = |lane: &Lane| {
            let has_finished = lane.outcome.is_some();
            let width = format!("{}%", measure.percent(lane.progress, leader));
            view! {
                <li class="lane" class:mine=is_mine(link, lane) class:finished=has_finished>
                    <span class="racer">{racer(link, lane)}</span>
                    <span class="track"><i style:width=width /></span>
                    <span class="figure">{measure.label(lane.progress)}</span>
                </li>
            }
        };
        lanes.iter().map(row).collect_view()
    };
    view! { <ol class="lanes" aria-label=t!("lanes")>{rows}</ol> }.into_any()
}

/// Those who are still racing are placed by how far they have come.
pub fn places(play: Play, game: Game) -> AnyView {
    let link = Link::get();
    let rows = move || {
        let lanes = play.lanes.read();
        let order = |lane: &Lane| {
            let key = lane.outcome.and_then(|outcome| outcome.merit.rank_key);
            (Reverse(lane.progress), key.is_none(), key, lane.number)
        };
        let row = |ahead: usize| {
            let is_here = |lane: &&Lane| {
                lanes.iter().filter(|other| order(other) < order(lane)).count() == ahead
            };
            let lane = lanes.iter().find(is_here)?;
            let so_far = || t!("lane.racing", progress = game.measure().label(lane.progress));
            let place = (ahead + 1).to_string();
            Some(view! {
                <li class="row" class:mine=is_mine(link, lane)>
                    <span class="rank" data-rank=place.clone()>{place.clone()}</span>
                    {racer(link, lane)}
                    <span class="figure">
                        {lane.outcome.as_ref().map_or_else(so_far, format::outcome)}
                    </span>
                </li>
            })
        };
        (0..lanes.len()).filter_map(row).collect_view()
    };
    view! {
        <section class="section" hidden=move || play.lanes.read().is_empty()>
            <header><h3>{t!("lanes.places")}</h3></header>
            <ol class="rows" aria-label=t!("lanes.places")>{rows}</ol>
        </section>
    }
    .into_any()
}

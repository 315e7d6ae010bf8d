//! The places of a heat. The style sheet raises those who have earned it onto steps.

use leptos::prelude::*;
use parlor_shared::protocol::Lane;

use super::{face, is_mine, lanes::ROWS, order, racer};
use crate::{
    games::Game,
    net::Connection,
    text::{format, t},
    ui::Icon,
};

const STEPS: usize = 3;

/// Whether the racer has finished with something to show for it.
fn has_result(lane: &Lane) -> bool {
    let is_ranked = lane.outcome.is_some_and(|outcome| outcome.merit.rank_key.is_some());
    is_ranked && lane.progress > 0 && !lane.unplaced
}

/// How the player has done among others, once they have a result.
pub fn verdict(connection: Connection, lanes: &[Lane]) -> Option<String> {
    let mut ranked = order::ranked(lanes);
    ranked.retain(|lane| !lane.unplaced);
    let place = ranked.iter().position(|lane| is_mine(connection, lane) && has_result(lane))?;
    let key = |lane: &Lane| lane.outcome?.merit.rank_key;
    let is_tied = ranked.len() > 1 && key(ranked[0]) == key(ranked[1]);
    (ranked.len() > 1).then(|| match place {
        0 | 1 if is_tied => t!("lane.tied"),
        0 if ranked.iter().all(|lane| lane.outcome.is_some()) => t!("lane.won"),
        0 => t!("lane.leading"),
        _ => t!("lane.placed", place = place + 1, total = ranked.len()),
    })
}

pub fn is_first(connection: Connection, lanes: &[Lane]) -> bool {
    order::ranked(lanes).first().is_some_and(|lane| is_mine(connection, lane))
}

/// Of a crowd, it lists the leaders and the player's neighbours.
pub fn podium(lanes: Memo<Vec<Lane>>, game: Game) -> AnyView {
    let connection = Connection::get();
    let rows = move || {
        let lanes = lanes.read();
        let ranked = order::ranked(&lanes);
        let mine = ranked.iter().position(|lane| is_mine(connection, lane));
        let steps = ranked.iter().take(STEPS).take_while(|lane| has_result(lane)).count();
        let row = |place: usize| {
            let lane = ranked[place];
            let rank = if lane.unplaced { String::new() } else { (place + 1).to_string() };
            let so_far = || t!("lane.racing", progress = game.measure().label(lane.progress));
            let is_step = place < steps;
            view! {
                <li class="row" class:step=is_step class:mine=is_mine(connection, lane)>
                    <span class="rank" data-rank=is_step.then(|| rank.clone())>{rank.clone()}</span>
                    {(is_step && place == 0).then(|| Icon::Crown.view())}
                    {face(lane)}
                    {racer(connection, lane)}
                    <span class="figure">
                        {lane.outcome.as_ref().map_or_else(so_far, format::outcome)}
                    </span>
                </li>
            }
        };
        order::shown(ranked.len(), mine, ROWS).into_iter().map(row).collect_view()
    };
    view! { <ol class="rows podium" aria-label=t!("lanes.places")>{rows}</ol> }.into_any()
}

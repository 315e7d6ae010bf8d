//! The places of a heat. The style sheet raises the first three onto steps.

use leptos::prelude::*;
use parlor_shared::protocol::Lane;

use super::{is_mine, lanes::ROWS, order, racer};
use crate::{
    games::Game,
    net::Link,
    text::{format, t},
};

/// Of a crowd, it lists the leaders and the player's neighbours.
pub fn podium(lanes: Memo<Vec<Lane>>, game: Game) -> AnyView {
    let link = Link::get();
    let rows = move || {
        let lanes = lanes.read();
        let ranked = order::ranked(&lanes);
        let mine = ranked.iter().position(|lane| is_mine(link, lane));
        let row = |place: usize| {
            let (lane, rank) = (ranked[place], (place + 1).to_string());
            let so_far = || t!("lane.racing", progress = game.measure().label(lane.progress));
            view! {
                <li class="row" class:mine=is_mine(link, lane)>
                    <span class="rank" data-rank=rank.clone()>{rank.clone()}</span>
                    {racer(link, lane)}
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

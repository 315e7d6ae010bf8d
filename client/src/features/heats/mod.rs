//! The racers of a heat: lined up for the countdown, gliding along their lanes, and on the podium.

mod contest;
mod countdown;
mod lanes;
mod order;
mod podium;

use leptos::prelude::*;
use parlor_shared::protocol::Lane;

pub use self::{
    contest::Contest,
    countdown::{countdown, penalty},
    lanes::with_overtakes,
    order::ranked,
    podium::{is_first, podium, verdict},
};
use crate::{
    net::Connection,
    text::t,
    ui::{self, Icon},
};

pub fn is_mine(connection: Connection, lane: &Lane) -> bool {
    !lane.ghost && lane.player.as_ref().is_some_and(|player| connection.is_me(player.id))
}

fn name(lane: &Lane) -> AnyView {
    lane.player.as_ref().map_or_else(|| ui::span("name", t!("lane.pace_setter")), ui::player_name)
}

/// The pace-setter has a clock for one.
fn face(lane: &Lane) -> AnyView {
    lane.player.as_ref().map_or_else(|| Icon::Clock.view(), ui::avatar)
}

/// A name, and a tag on the player's own and on a ghost.
fn racer(connection: Connection, lane: &Lane) -> AnyView {
    let tag = if is_mine(connection, lane) {
        Some(t!("you"))
    } else {
        lane.ghost.then(|| t!("lane.ghost"))
    };
    let is_machine = lane.player.is_none() || lane.ghost;
    view! {
        <span class="racer" class:machine=is_machine>
            {name(lane)}
            {tag.map(|tag| view! { <span class="tag">{tag}</span> })}
        </span>
    }
    .into_any()
}

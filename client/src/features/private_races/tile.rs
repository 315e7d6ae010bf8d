//! A tournament in a list.

use leptos::prelude::*;
use parlor_shared::protocol::RaceSummary;

use crate::{
    address,
    text::{format, t},
    ui::{self, Icon},
};

pub fn tile(race: &RaceSummary) -> AnyView {
    let (icon, detail) = match race.starts_at {
        Some(at) if race.is_over => (Icon::Trophy, format::moment(at)),
        Some(_) if race.has_begun => (Icon::Race, t!("race.under_way")),
        Some(at) => (Icon::Clock, t!("race.planned", time = format::moment(at))),
        None => (Icon::Race, t!("race.open")),
    };
    let title = race.title.clone().unwrap_or_else(|| t!("race.unnamed"));
    let parts = vec![
        ui::div("tile-icon", vec![icon.view()]),
        ui::captioned(title, detail),
        Icon::Forward.view(),
    ];
    ui::link("button tile", address::lobby(&race.code), parts)
}

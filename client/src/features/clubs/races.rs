//! A club's tournaments.

use leptos::prelude::*;
use parlor_shared::protocol::{ClubRole, RaceSummary};

use super::live::LiveClub;
use crate::{
    address,
    text::{format, t},
    ui::{self, Icon},
};

/// Those that can still be entered.
pub fn coming(club: LiveClub) -> AnyView {
    tiles(club, false).into_any()
}

/// Those that are over, and a host's way to make another.
pub fn past(club: LiveClub) -> AnyView {
    let mut content = tiles(club, true);
    if club.role.get() >= ClubRole::Host {
        let planning = format!("{}?club={}", address::TOURNAMENT, club.id);
        content.push(ui::button_look("", Icon::Race, t!("club.race.make")).leads_to(planning));
    }
    ui::maybe((!content.is_empty()).then(|| ui::section(t!("club.races"), ui::nothing(), content)))
}

fn tiles(club: LiveClub, are_over: bool) -> Vec<AnyView> {
    club.page.read().races.iter().filter(|race| race.is_over == are_over).map(tile).collect()
}

fn tile(race: &RaceSummary) -> AnyView {
    let (icon, detail) = match race.starts_at {
        Some(at) if race.is_over => (Icon::Trophy, format::moment(at)),
        Some(_) if race.has_begun => (Icon::Race, t!("club.race.under_way")),
        Some(at) => (Icon::Clock, t!("club.race.planned", time = format::moment(at))),
        None => (Icon::Race, t!("club.race.open")),
    };
    let title = race.title.clone().unwrap_or_else(|| t!("club.race"));
    let parts = vec![
        ui::div("tile-icon", vec![icon.view()]),
        ui::captioned(title, detail),
        Icon::Forward.view(),
    ];
    ui::link("button tile", address::lobby(&race.code), parts)
}

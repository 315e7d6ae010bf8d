//! A club's tournaments.

use leptos::prelude::*;
use parlor_shared::protocol::ClubRole;

use super::live::LiveClub;
use crate::{
    address,
    features::private_races,
    text::t,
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
    club.page
        .read()
        .races
        .iter()
        .filter(|race| race.is_over == are_over)
        .map(private_races::tile)
        .collect()
}

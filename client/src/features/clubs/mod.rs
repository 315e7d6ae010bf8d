//! Clubs: a group's own table of the dailies.

pub mod api;
mod forms;
mod join;
mod list;
mod live;
mod member;
mod page;
mod races;
mod settings;
mod standings;
mod summary;
mod table;

use leptos::prelude::*;
use parlor_shared::protocol::{ClubRole, api::ClubSummary};

use crate::{
    address,
    text::t,
    ui::{self, Icon},
};

pub fn list_screen() -> AnyView {
    ui::with_feature_files("clubs", list::screen)
}

pub fn join_screen() -> AnyView {
    ui::with_feature_files("clubs", join::screen)
}

pub fn club_screen() -> AnyView {
    ui::with_feature_files("clubs", || live::screen(page::view, |_| address::CLUBS.into()))
}

pub fn settings_screen() -> AnyView {
    ui::with_feature_files("clubs", || live::screen(settings::view, address::club))
}

/// It is on the home screen too, so it needs none of this feature's own text or style.
pub fn tile(club: &ClubSummary) -> AnyView {
    let icon = ui::div("tile-icon", vec![Icon::Trophy.view()]);
    if club.role == Some(ClubRole::Asking) {
        return ui::div(
            "card code-card",
            vec![icon, ui::captioned(club.name.clone(), t!("clubs.waiting"))],
        );
    }
    let detail = match club.asking {
        0 => t!("clubs.played", played = club.played, members = club.members),
        count => t!("clubs.asking", count = count),
    };
    let parts = vec![icon, ui::captioned(club.name.clone(), detail), Icon::Forward.view()];
    ui::link("button tile", address::club(club.id), parts)
}

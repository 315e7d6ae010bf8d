//! Private races and tournaments: making one, its lobby, and its results.
//!
//! The callouts and the way back show on other screens, so their words are in the main catalogue.

mod api;
mod called;
mod callout;
mod door;
mod final_results;
mod hosting;
mod new;
mod parts;
mod planning;
mod readiness;
mod round_editor;
mod screen;
mod stakes;
mod state;
mod table;
mod tile;
pub mod titles;
mod waiting;
pub mod way_back;

use leptos::prelude::*;

pub use self::{callout::callout, parts::lanes_of, state::LobbyState, table::movement, tile::tile};
use crate::ui;

pub fn with_files(screen: fn() -> AnyView) -> AnyView {
    ui::with_feature_files("private_races", screen)
}

pub fn new_screen() -> AnyView {
    with_files(new::screen)
}

pub fn planning_screen() -> AnyView {
    with_files(planning::screen)
}

pub fn lobby_screen() -> AnyView {
    with_files(screen::lobby)
}

pub fn results_screen() -> AnyView {
    with_files(screen::results)
}

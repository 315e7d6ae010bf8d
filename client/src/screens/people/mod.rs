//! How other people show on screens that are about something else.

mod audience;
mod callouts;
mod identity;
pub mod merge;
mod result;
mod rows;

use leptos::prelude::*;

pub use self::{
    audience::cheer_icon,
    result::{after_run, review_note, way_back},
    rows::{friend_row, request_row},
};
use crate::{
    net::{Company, Link, Party},
    settings::Language,
    ui::{self, popup},
};

/// Follows friends, watchers and the private race, and gives what floats over every screen.
pub fn attend(link: Link, language: ReadSignal<Language>) -> AnyView {
    Company::provide(link);
    Party::provide(link);
    identity::guard(link);
    let worded = ui::each(
        move || vec![language.get().code().to_owned()],
        |_| vec![audience::strip(), callouts::stack()].into_any(),
    );
    vec![worded, popup::place()].into_any()
}

//! A result as a few lines for a chat, and the screen that its link opens.

mod challenge;
mod picture;
mod sheet;

use leptos::prelude::*;
use parlor_shared::{
    game::Outcome,
    protocol::{RunId, RunInfo, api::Dailies},
};

use crate::{
    features::analysis,
    text::t,
    ui::{self, lazy, popup},
};

#[derive(Clone)]
pub struct SharedRun {
    pub info: RunInfo,
    pub outcome: Outcome,
    /// `None` while the server lacks it, and so can give it no picture and no challenge.
    pub stored_as: Option<RunId>,
    /// Where someone else gets its own board or rules.
    pub own_link: Option<String>,
}

pub fn open_run(run: SharedRun) {
    popup::open(t!("share"), move || {
        let run = run.clone();
        lazy!(review, with_files(|| sheet::of_run(run)), run: SharedRun)
    });
}

pub fn open_day(day: Dailies) {
    popup::open(t!("share"), move || {
        let day = day.clone();
        lazy!(review, with_files(|| sheet::of_day(day)), day: Dailies)
    });
}

pub fn challenge_screen() -> AnyView {
    analysis::with_files(|| with_files(challenge::screen))
}

fn with_files(screen: impl FnOnce() -> AnyView + 'static) -> AnyView {
    ui::with_feature_files("sharing", screen)
}

//! The home screen's way back to the race that the player was last in.

use js_sys::Date;
use leptos::prelude::*;
use parlor_shared::protocol::{ErrorCode, Lobby};

use crate::{
    address,
    net::{Remote, api},
    platform::browser::{self, StorageKey},
    text::t,
    ui::{self, Icon},
};

/// Its code, and when it was last heard of or is planned to start.
const LAST_RACE: StorageKey = StorageKey::Local("parlor.last_race");
const POLL_MS: u32 = 8_000;
const OFFERED_FOR_MS: u64 = 60 * 60_000;

pub fn remember(lobby: &Lobby) {
    let at = (Date::now() as i64).max(lobby.planned_at.unwrap_or(0));
    LAST_RACE.set(&format!("{} {at}", lobby.code));
}

fn recall() -> Option<String> {
    let stored = LAST_RACE.get()?;
    let (code, at) = stored.split_once(' ')?;
    ((Date::now() as u64).saturating_sub(at.parse().ok()?) < OFFERED_FOR_MS)
        .then(|| code.to_owned())
}

/// It shows before the server has answered, so that nothing moves under a finger.
pub fn tile() -> AnyView {
    let Some(code) = recall() else { return ui::nothing() };
    let path = format!("races/{code}");
    let race = Remote::new(move || {
        let path = path.clone();
        async move { api::read::<Lobby>(api::get(&path).await?) }
    });
    browser::every(POLL_MS, move || {
        let is_awaited =
            untrack(|| race.value()).is_some_and(|it| it.is_tournament() && !it.is_over);
        if is_awaited && !document().hidden() {
            race.refetch();
        }
    });
    ui::live(move || {
        if race.reply() == Some(Err(ErrorCode::NotFound)) {
            LAST_RACE.clear();
            return ui::nothing();
        }
        let (class, detail) = match race.value().filter(|it| it.is_tournament() && !it.is_over) {
            Some(Lobby { starts_at: Some(_), .. }) => ("button tile accent", t!("race.news.begun")),
            Some(Lobby { round: round @ 2.., .. }) => {
                ("button tile accent", t!("race.news.round", round = round))
            }
            _ => ("button tile", code.clone()),
        };
        let icon = ui::div("tile-icon", vec![Icon::Race.view()]);
        let parts = vec![icon, ui::captioned(t!("race.back"), detail), Icon::Forward.view()];
        ui::link(class, address::lobby(&code), parts)
    })
}

//! The home screen's way back to the race that the player was last in.

use js_sys::Date;
use leptos::prelude::*;
use parlor_shared::protocol::{ErrorCode, Lobby};

use crate::{
    address,
    net::{Remote, api},
    platform::browser::StorageKey,
    text::t,
    ui::{self, Icon},
};

/// Its code, and when it was last heard of or is planned to start.
const LAST_RACE: StorageKey = StorageKey::Local("parlor.last_race");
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
        async move { api::get(&path).await.map(drop) }
    });
    ui::live(move || {
        if race.reply() == Some(Err(ErrorCode::NotFound)) {
            LAST_RACE.clear();
            return ui::nothing();
        }
        let icon = ui::div("tile-icon", vec![Icon::Race.view()]);
        let parts = vec![icon, ui::captioned(t!("race.back"), code.clone()), Icon::Forward.view()];
        ui::link("button tile", address::lobby(&code), parts)
    })
}

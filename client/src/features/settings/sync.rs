//! Carries the settings between a player's devices. Each setting goes its own way, so two devices
//! that change different ones lose neither.

use leptos::{prelude::*, task::spawn_local};

use super::api;
use crate::{
    net::Connection,
    platform::browser::StorageKey,
    settings::{self, Settings, from_json, owner, to_json},
};

/// What this device and the server last agreed on.
const AGREED: StorageKey = StorageKey::Local("parlor.settings.agreed");

/// Compares with the server whenever it may have news, and whenever a setting changes.
pub fn share_settings(connection: Connection) {
    let is_busy = RwSignal::new(false);
    let refetches_seen = StoredValue::new(0);
    let last_tried = StoredValue::new(Settings::new());
    Effect::new(move || {
        let refetches = connection.refetches();
        let here = settings::all();
        let is_due = refetches != refetches_seen.get_value() || here != last_tried.get_value();
        if is_busy.get() || connection.welcomes() == 0 || connection.is_lost() || !is_due {
            return;
        }
        is_busy.set(true);
        refetches_seen.set_value(refetches);
        spawn_local(async move {
            last_tried.set_value(exchange().await.unwrap_or(here));
            is_busy.set(false);
        });
    });
}

/// Returns the settings that both sides then have.
async fn exchange() -> Option<Settings> {
    let there = from_json(&api::settings().await.ok()?);
    // The cookie is already another player's.
    if owner::is_page_outdated() {
        return None;
    }
    let agreed = from_json(&AGREED.get().unwrap_or_default());
    for (key, value) in news(&agreed, &settings::all(), &there) {
        settings::set(key, value);
    }
    let merged = settings::all();
    if merged.iter().any(|setting| !there.contains(setting)) {
        api::keep_settings(to_json(&merged)).await.ok()?;
    }
    AGREED.set(&to_json(&merged));
    Some(merged)
}

/// The server's settings, less those that were changed here since the two last agreed.
fn news<'a>(agreed: &Settings, here: &Settings, there: &'a Settings) -> Vec<&'a (String, String)> {
    let is_changed_here =
        |key: &str| here.iter().any(|ours| ours.0 == key && !agreed.contains(ours));
    there.iter().filter(|theirs| !is_changed_here(&theirs.0)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_server_wins_unless_the_setting_was_changed_here() {
        let of = |pairs: &[(&str, &str)]| -> Settings {
            pairs.iter().map(|&(key, value)| (key.into(), value.into())).collect()
        };
        let agreed = of(&[("theme", "forest"), ("sound", "on")]);
        let here = of(&[("theme", "forest"), ("sound", "off")]);
        let there = of(&[("theme", "night"), ("sound", "on"), ("language", "km")]);
        assert_eq!(news(&agreed, &here, &there), [&there[0], &there[2]]);
    }
}

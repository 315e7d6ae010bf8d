//! Keeps the settings on this device, and applies them to the page.

use gloo_events::EventListener;
use js_sys::{Array, JSON, Object, Reflect};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::{
    choices::{Switch, Theme},
    owner,
    values::{self, Settings},
};
use crate::platform::{browser::StorageKey, shell};

/// A JSON object of texts. `boot.js` reads the theme and the language from it.
const KEPT: StorageKey = StorageKey::Local("parlor.settings");

pub fn start() {
    owner::start();
    recall();
    EventListener::new(&window(), "storage", |_| follow_other_tab()).forget();
    Effect::new(keep);
    Effect::new(|| shell::set_theme(Theme::current().name()));
    Effect::new(|| {
        let motion = if Switch::ReducedMotion.is_on() { "reduced" } else { "full" };
        if let Some(root) = document().document_element() {
            _ = root.set_attribute("data-motion", motion);
        }
    });
}

/// It may have changed a setting, or the player.
fn follow_other_tab() {
    if owner::is_page_outdated() {
        _ = location().replace("/");
    } else {
        recall();
    }
}

fn recall() {
    for (key, value) in from_json(&KEPT.get().unwrap_or_default()) {
        values::set(&key, &value);
    }
}

fn keep() {
    let settings = values::all();
    if !owner::is_page_outdated() {
        KEPT.set(&to_json(&settings));
    }
}

/// Leaves a new guest the choices of the settings screen, so that they can read what happened.
/// What the player before had made or learnt has a dot in its key.
pub fn keep_choices() {
    let mut choices = untrack(values::all);
    choices.retain(|(key, _)| !key.contains('.'));
    KEPT.set(&to_json(&choices));
}

/// Whatever is not a text under a key is passed over.
pub fn from_json(json: &str) -> Settings {
    let object = JSON::parse(json).ok().and_then(|value| value.dyn_into::<Object>().ok());
    let entries = object.as_ref().map(Object::entries).unwrap_or_default();
    let pair = |entry: Array| entry.get(0).as_string().zip(entry.get(1).as_string());
    entries.iter().filter_map(|entry| pair(entry.unchecked_into())).collect()
}

pub fn to_json(settings: &Settings) -> String {
    let object = Object::new();
    for (key, value) in settings {
        _ = Reflect::set(&object, &key.into(), &value.into());
    }
    JSON::stringify(&object).map(String::from).unwrap_or_default()
}

//! What the client needs from the browser, with every optional feature detected.

use gloo_timers::callback::Interval;
use js_sys::{Reflect, Uint8Array, futures::JsFuture};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue, prelude::wasm_bindgen};
use web_sys::{Blob, HtmlDocument, HtmlElement, HtmlInputElement, Storage};

/// Milliseconds on a clock that only runs forward, whatever the device's date says.
pub type Millis = f64;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> Millis;
}

/// Calls `tick` until the current component is gone.
pub fn every(period_ms: u32, tick: impl FnMut() + 'static) {
    StoredValue::new_local(Interval::new(period_ms, tick));
}

pub fn prefers_reduced_motion() -> bool {
    let query = window().match_media("(prefers-reduced-motion: reduce)");
    query.ok().flatten().is_some_and(|query| query.matches())
}

/// Sets a style to a whole number of `unit`.
pub fn set_style(element: &HtmlElement, property: &str, value: f64, unit: &str) {
    let value = format!("{}{unit}", value.round() as i32);
    _ = HtmlElement::style(element).set_property(property, &value);
}

/// Starts the animations that the style sheet gives an element under `[data-playing]` afresh.
pub fn replay(element: &HtmlElement) {
    _ = element.remove_attribute("data-playing");
    let element = element.clone();
    after_next_frame(Box::new(move || _ = element.set_attribute("data-playing", "")));
}

/// By then the browser has laid out what has changed, so measuring it costs nothing.
pub fn after_next_frame(task: Box<dyn FnOnce()>) {
    request_animation_frame(|| request_animation_frame(task));
}

/// A named text that outlives a reload. Where storage is forbidden or full, it is forgotten.
#[derive(Clone, Copy)]
pub enum StorageKey {
    Session(&'static str),
    Local(&'static str),
}

impl StorageKey {
    pub fn get(self) -> Option<String> {
        let (storage, key) = self.place()?;
        storage.get_item(key).ok()?
    }

    /// Returns whether it was stored.
    pub fn set(self, value: &str) -> bool {
        self.place().is_some_and(|(storage, key)| storage.set_item(key, value).is_ok())
    }

    pub fn clear(self) {
        if let Some((storage, key)) = self.place() {
            _ = storage.remove_item(key);
        }
    }

    fn place(self) -> Option<(Storage, &'static str)> {
        match self {
            Self::Session(key) => Some((window().session_storage().ok()??, key)),
            Self::Local(key) => Some((window().local_storage().ok()??, key)),
        }
    }
}

pub fn local_storage() -> Option<Storage> {
    window().local_storage().ok()?
}

pub fn stored_keys() -> Vec<String> {
    let Some(storage) = local_storage() else { return Vec::new() };
    (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?).collect()
}

const RELOADED: StorageKey = StorageKey::Session("parlor.reloaded");

/// Fetches the server's present client, unless that was tried and has not helped.
pub fn reload_once() {
    if RELOADED.get().is_none() && RELOADED.set("yes") {
        reload();
    }
}

pub fn reload() {
    _ = window().location().reload();
}

/// This client works with the server, so a later deploy may reload it again.
pub fn allow_reload() {
    RELOADED.clear();
}

/// Changes the address that a reload or Back would open, and leaves the screen as it is.
pub fn rename_address(address: &str) {
    if let Ok(history) = window().history() {
        _ = history.replace_state_with_url(&history.state().unwrap_or_default(), "", Some(address));
    }
}

/// Copies the text of a field, which must be selected. Returns whether it did.
pub async fn copy_selected(text: &str) -> bool {
    let navigator = window().navigator();
    // Plain http has no asynchronous clipboard.
    if property(&navigator, "clipboard").is_undefined() {
        return document().unchecked_into::<HtmlDocument>().exec_command("copy") == Ok(true);
    }
    JsFuture::from(navigator.clipboard().write_text(text)).await.is_ok()
}

/// The first `most` bytes of the file that was chosen in this field.
pub async fn take_file(field: &HtmlInputElement, most: usize) -> Option<Vec<u8>> {
    let file: Blob = property(&property(field, "files"), "0").dyn_into().ok()?;
    let start = file.slice_with_i32_and_i32(0, most as i32).ok()?;
    let bytes = JsFuture::from(start.array_buffer()).await;
    // Otherwise choosing the same file again, after mending it, would raise no event.
    field.set_value("");
    Some(Uint8Array::new(&bytes.ok()?).to_vec())
}

pub fn property(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

//! The present address, and the ways to change it without loading the page again.

use gloo_events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, History, HtmlAnchorElement, MouseEvent};

use crate::browser::property;

thread_local! {
    static MOVED: ArcTrigger = ArcTrigger::new();
}

/// Takes over Back, Forward and every link within the site.
pub fn start() {
    EventListener::new(&window(), "popstate", |_| MOVED.with(ArcTrigger::notify)).forget();
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), "click", options, |event| {
        if let Some(link) = link_followed_by(event) {
            event.prevent_default();
            let is_in_place =
                property(&link, "replace").is_truthy() || link.pathname() == untrack(path);
            if is_in_place { replace(&link.href()) } else { go(&link.href()) }
        }
    })
    .forget();
}

/// Whatever reads it runs again when it changes.
pub fn path() -> String {
    MOVED.with(ArcTrigger::track);
    location().pathname().unwrap_or_default()
}

pub fn go(address: &str) {
    if let Some(history) = history() {
        _ = history.push_state_with_url(&(depth() + 1.0).into(), "", Some(address));
        window().scroll_to_with_x_and_y(0.0, 0.0);
        MOVED.with(ArcTrigger::notify);
    }
}

/// Like [`go`], but Back will skip the screen that is left.
pub fn replace(address: &str) {
    crate::browser::rename_address(address);
    MOVED.with(ArcTrigger::notify);
}

/// Goes back if the page before is one of ours, and returns whether it did.
pub fn go_back() -> bool {
    depth() > 0.0 && history().is_some_and(|history| history.back().is_ok())
}

/// How many of our pages lie behind this one. Each entry of the history holds it.
fn depth() -> f64 {
    history().and_then(|history| history.state().ok()?.as_f64()).unwrap_or(0.0)
}

fn history() -> Option<History> {
    window().history().ok()
}

/// `None` for a click that the browser should have: one for a new tab, a file or another site.
fn link_followed_by(event: &Event) -> Option<HtmlAnchorElement> {
    let click = event.unchecked_ref::<MouseEvent>();
    let has_modifier = click.ctrl_key() || click.meta_key() || click.shift_key() || click.alt_key();
    let target = event.target()?.dyn_into::<Element>().ok()?;
    let link = target.closest("a[href^='/']:not([download], [target], [href^='/api/'])").ok()??;
    (!event.default_prevented() && click.button() == 0 && !has_modifier)
        .then(|| link.unchecked_into())
}

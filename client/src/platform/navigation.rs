//! The present address, and the ways to change it without loading the page again.

use std::cell::Cell;

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::{Function, Object, Reflect};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, History, HtmlAnchorElement, HtmlElement, MouseEvent};

use crate::platform::{
    browser::{self, property},
    shell,
    signals::follow,
};

thread_local! {
    static MOVED: ArcTrigger = ArcTrigger::new();
    static HAS_MOVED: Cell<bool> = const { Cell::new(false) };
}

/// Takes over Back, Forward and every link within the site.
pub fn start() {
    EventListener::new(&window(), "popstate", |_| {
        if shell::is_outdated() { browser::reload() } else { moved() }
    })
    .forget();
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), "click", options, |event| {
        if let Some(link) = link_followed_by(event) {
            event.prevent_default();
            let is_in_place =
                property(&link, "replace").is_truthy() || link.pathname() == untrack(path);
            // Whoever follows a link is not in the middle of a run, so a new release can come in.
            match (shell::is_outdated(), is_in_place) {
                (true, true) => _ = location().replace(&link.href()),
                (true, false) => _ = location().assign(&link.href()),
                (false, true) => replace(&link.href()),
                (false, false) => go(&link.href()),
            }
        }
    })
    .forget();
}

/// Whatever reads it runs again when it changes.
pub fn path() -> String {
    MOVED.with(follow);
    location().pathname().unwrap_or_default()
}

pub fn go(address: &str) {
    if let Some(history) = history() {
        _ = history.push_state_with_url(&(depth() + 1.0).into(), "", Some(address));
        window().scroll_to_with_x_and_y(0.0, 0.0);
        moved();
    }
}

/// Like [`go`], but Back will skip the screen that is left.
pub fn replace(address: &str) {
    browser::rename_address(address);
    moved();
}

/// Tells a screen reader that the screen has changed, unless the screen has placed the focus itself.
pub fn focus_heading() {
    let is_adrift = document().active_element().is_none_or(|active| active.tag_name() == "BODY");
    let heading = document().query_selector("main h1").ok().flatten();
    if let Some(heading) = heading.filter(|_| is_adrift && HAS_MOVED.get()) {
        let heading = heading.unchecked_into::<HtmlElement>();
        let options = Object::new();
        _ = Reflect::set(&options, &"preventScroll".into(), &true.into());
        heading.set_tab_index(-1);
        _ = property(&heading, "focus").unchecked_into::<Function>().call1(&heading, &options);
    }
}

fn moved() {
    HAS_MOVED.set(true);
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

/// The parts of the address that the route's pattern names.
pub type Parts = Vec<(&'static str, String)>;

/// A part of the present address, by its name in the route.
pub fn parameter(name: &'static str) -> Memo<String> {
    let parts: ArcRwSignal<Parts> = expect_context();
    Memo::new(move |_| {
        let part = parts.read().iter().find(|part| part.0 == name).map(|part| part.1.clone());
        let part = part.unwrap_or_default();
        js_sys::decode_uri_component(&part).map_or(part, String::from)
    })
}

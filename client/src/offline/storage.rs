//! Where the device keeps its runs. Each has a key of its own, so no tab overwrites another's.

use std::cell::RefCell;

use leptos::prelude::*;
use parlor_shared::protocol::RunId;
use wasm_bindgen::JsCast;
use web_sys::HtmlDocument;

use crate::platform::{
    browser::{self, StorageKey},
    signals,
};

/// The ids that the server gave the latest uploads, as `<device's> <server's>` on each line.
pub(super) const UPLOADED: StorageKey = StorageKey::Local("parlor.offline.uploaded");
/// While runs wait, this key and a cookie both say so. A cookie alone shows that they are lost.
const HAS_RUNS: StorageKey = StorageKey::Local("aside/has_runs");
const COOKIE: &str = "parlor_has_runs=yes";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// It is still the server's.
    Interrupted,
    Open,
    Finished,
}

thread_local! {
    /// What a full storage has refused, by key. It lasts as long as the page.
    static UNSTORED: RefCell<Vec<(String, String)>> = RefCell::default();
    static CHANGED: ArcTrigger = ArcTrigger::new();
}

impl State {
    fn prefix(self) -> &'static str {
        match self {
            Self::Interrupted => "parlor.offline.interrupted.",
            Self::Open => "parlor.offline.open.",
            Self::Finished => "parlor.offline.finished.",
        }
    }

    fn key(self, run: RunId) -> String {
        format!("{}{run}", self.prefix())
    }
}

/// Whatever calls it runs again when this tab stores or removes a run.
pub fn follow() {
    CHANGED.with(signals::follow);
}

pub(super) fn notify() {
    CHANGED.with(ArcTrigger::notify);
}

pub fn runs(state: State) -> Vec<RunId> {
    let mut keys = browser::stored_keys();
    UNSTORED.with_borrow(|unstored| keys.extend(unstored.iter().map(|(key, _)| key.clone())));
    let mut runs = Vec::new();
    for id in keys.iter().filter_map(|key| key.strip_prefix(state.prefix())?.parse().ok()) {
        if !runs.contains(&RunId(id)) {
            runs.push(RunId(id));
        }
    }
    runs
}

pub fn has_any() -> bool {
    [State::Interrupted, State::Open, State::Finished].iter().any(|&state| !runs(state).is_empty())
}

pub(super) fn read(state: State, run: RunId) -> Option<String> {
    let key = state.key(run);
    let unstored =
        UNSTORED.with_borrow(|unstored| Some(unstored.iter().find(|it| it.0 == key)?.1.clone()));
    unstored.or_else(|| browser::local_storage()?.get_item(&key).ok()?)
}

pub(super) fn write(state: State, run: RunId, text: &str) {
    let key = state.key(run);
    UNSTORED.with_borrow_mut(|unstored| unstored.retain(|it| it.0 != key));
    if browser::local_storage().is_some_and(|storage| storage.set_item(&key, text).is_ok()) {
        if state != State::Interrupted && HAS_RUNS.get().is_none() && HAS_RUNS.set("yes") {
            set_cookie(365 * 24 * 60 * 60);
        }
    } else {
        UNSTORED.with_borrow_mut(|unstored| unstored.push((key, text.to_owned())));
    }
    notify();
}

pub fn remove(state: State, run: RunId) {
    let key = state.key(run);
    UNSTORED.with_borrow_mut(|unstored| unstored.retain(|it| it.0 != key));
    if let Some(storage) = browser::local_storage() {
        _ = storage.remove_item(&key);
    }
    if HAS_RUNS.get().is_some() && !has_any() {
        forget_runs();
    }
    notify();
}

/// Whether a run would be lost with this page.
pub fn is_full() -> bool {
    follow();
    UNSTORED.with_borrow(|unstored| !unstored.is_empty())
}

pub(super) fn was_cleared() -> bool {
    let cookies = document().unchecked_into::<HtmlDocument>().cookie();
    HAS_RUNS.get().is_none() && cookies.is_ok_and(|cookies| cookies.contains(COOKIE))
}

pub(super) fn forget_runs() {
    set_cookie(0);
    HAS_RUNS.clear();
}

fn set_cookie(seconds: u32) {
    let cookie = format!("{COOKIE}; path=/; samesite=strict; max-age={seconds}");
    _ = document().unchecked_into::<HtmlDocument>().set_cookie(&cookie);
}

/// The id under which the server has a run of this device's.
pub fn uploaded_as(run: RunId) -> Option<RunId> {
    let start = format!("{run} ");
    UPLOADED.get()?.lines().find_map(|line| line.strip_prefix(&start)?.parse().ok()).map(RunId)
}

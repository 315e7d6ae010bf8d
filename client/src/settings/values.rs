//! Named texts, each with its own subscribers.

use std::cell::RefCell;

use leptos::prelude::*;

use crate::platform::signals::follow;

/// Keys and their values.
pub type Settings = Vec<(String, String)>;

struct Entry {
    key: String,
    value: Option<String>,
    changed: ArcTrigger,
}

thread_local! {
    static ENTRIES: RefCell<Vec<Entry>> = RefCell::default();
    static ANY_CHANGED: ArcTrigger = ArcTrigger::new();
}

/// A game's own keys begin with its name.
pub fn get(key: &str) -> Option<String> {
    let (value, changed) = with_entry(key, &|_| {});
    follow(&changed);
    value
}

pub fn set(key: &str, value: &str) {
    let (before, changed) = with_entry(key, &|entry| entry.value = Some(value.to_owned()));
    if before.as_deref() != Some(value) {
        changed.notify();
        ANY_CHANGED.with(ArcTrigger::notify);
    }
}

/// Every setting that has a value. It subscribes to all of them.
pub fn all() -> Settings {
    ANY_CHANGED.with(follow);
    let pair = |entry: &Entry| Some((entry.key.clone(), entry.value.clone()?));
    ENTRIES.with_borrow(|entries| entries.iter().filter_map(pair).collect())
}

/// Returns the value from before the change.
fn with_entry(key: &str, change: &dyn Fn(&mut Entry)) -> (Option<String>, ArcTrigger) {
    ENTRIES.with_borrow_mut(|entries| {
        let place = entries.iter().position(|entry| entry.key == key).unwrap_or_else(|| {
            entries.push(Entry { key: key.to_owned(), value: None, changed: ArcTrigger::new() });
            entries.len() - 1
        });
        let entry = &mut entries[place];
        let before = entry.value.clone();
        change(entry);
        (before, entry.changed.clone())
    })
}

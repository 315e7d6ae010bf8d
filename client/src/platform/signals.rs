//! Two things that Leptos's signals lack.

use leptos::{
    prelude::*,
    reactive::graph::{Observer, Source, ToAnySource},
};

/// Tracks it for as long as the present effect or memo lives. Leptos would leave that subscribed
/// for good, so every screen that had been shown would cost a little memory.
pub fn follow(signal: &(impl Track + ToAnySource)) {
    if let Some(observer) = Observer::get() {
        signal.track();
        let source = signal.to_any_source();
        on_cleanup(move || source.remove_subscriber(&observer));
    }
}

/// Unlike `set`, it wakes no reader if the value is the same.
pub fn set_if_changed(signal: RwSignal<bool>, value: bool) {
    signal.maybe_update(|held| std::mem::replace(held, value) != value);
}

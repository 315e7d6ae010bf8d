//! Following signals that outlive screens.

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

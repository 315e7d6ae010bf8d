//! The passing line that any screen can raise.

use leptos::prelude::*;

use crate::platform::{browser, navigation};

const SHOWS_FOR_MS: u32 = 4_000;

thread_local! {
    static TOAST: ArcRwSignal<Option<String>> = ArcRwSignal::new(None);
}

/// Shows a line for a few seconds.
pub fn say(line: String) {
    TOAST.with(|toast| toast.set(Some(line)));
}

fn clear() {
    TOAST.with(|toast| toast.set(None));
}

/// The line on show. Call it once for the page.
pub(super) fn start() -> impl Fn() -> Option<String> + Copy + Send + 'static {
    Effect::new(|is_later: Option<()>| {
        navigation::path();
        if is_later.is_some() {
            clear();
        }
    });
    let line = || TOAST.with(|toast| toast.get());
    Effect::new(move || {
        if line().is_some() {
            browser::every(SHOWS_FOR_MS, clear);
        }
    });
    line
}

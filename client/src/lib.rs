//! Parlor's browser client: Leptos for screens and text, a canvas for boards.
//!
//! `docs/architecture.md` explains how the parts fit.

mod address;
mod app;
mod board;
mod features;
mod games;
mod net;
mod offline;
mod platform;
mod settings;
mod sound;
mod text;
mod ui;

use self::platform::{shell, site};

/// `messages` is the catalogue of the page's language.
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn start(messages: String) {
    std::panic::set_hook(Box::new(|panic| {
        leptos::logging::error!("{panic}");
        shell::give_up("crashed");
    }));
    leptos::mount::mount_to_body(|| {
        settings::start();
        site::start();
        sound::start();
        app::app(text::start(messages))
    });
}

//! Parlor's browser client: Leptos for screens and text, a canvas for boards.
//!
//! Each module uses only those before it: `browser`, `shell`, `lasting`, `navigation`, `settings`,
//! `sound`, `text`, `address`, `setups`, `net`, `board`, `ui`, `games`, `play`, `screens`.

mod address;
mod board;
mod browser;
mod games;
mod lasting;
mod navigation;
mod net;
mod play;
mod screens;
mod settings;
mod setups;
mod shell;
mod sound;
mod text;
mod ui;

/// `messages` is the catalogue of the page's language.
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn start(messages: String) {
    std::panic::set_hook(Box::new(|panic| {
        leptos::logging::error!("{panic}");
        shell::give_up();
    }));
    leptos::mount::mount_to_body(|| {
        settings::start();
        sound::attend();
        screens::app(text::start(messages))
    });
}

//! Parlor's browser client: Leptos for screens and text, a canvas for boards.
//!
//! Each module uses only those before it: `browser`, `text`, `address`, `setups`, `net`,
//! `board`, `ui`, `games`, `play`, `screens`. The exception is that `text` collects each game's
//! messages.

mod address;
mod board;
mod browser;
mod games;
mod net;
mod play;
mod screens;
mod setups;
mod text;
mod ui;

#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| leptos::logging::error!("{panic}")));
    leptos::mount::mount_to_body(screens::App);
}

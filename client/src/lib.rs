//! Parlor's browser client.

mod games;

#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    leptos::mount::mount_to_body(|| ());
}

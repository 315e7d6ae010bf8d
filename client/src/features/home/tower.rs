//! The living tower at the top of the home screen.

use leptos::prelude::*;

use crate::{
    board::{Stage, Table},
    games::Toy,
    platform::browser,
    text::t,
};

const TICK_MS: u32 = 200;
/// Scrolled further than this, in pixels, the tower is out of sight and rests.
const OUT_OF_SIGHT: f64 = 500.0;

pub fn view() -> AnyView {
    let table = Table::aloud();
    if let Some(toy) = Toy::new() {
        table.host(Box::new(toy));
    }
    browser::every(TICK_MS, move || {
        if !document().hidden() && window().scroll_y().is_ok_and(|y| y < OUT_OF_SIGHT) {
            table.tick();
        }
    });
    view! {
        <div class="tower">
            <Stage table is_live=true />
            <small>{t!("home.tower")}</small>
        </div>
    }
    .into_any()
}

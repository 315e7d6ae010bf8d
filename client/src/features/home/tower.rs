//! The living tower at the top of the home screen.

use leptos::prelude::*;

use crate::{
    board::{BoardModel, Stage},
    games::HomeTower,
    platform::browser,
    text::t,
};

const TICK_MS: u32 = 200;
/// Scrolled further than this, in pixels, the tower is out of sight and rests.
const OUT_OF_SIGHT: f64 = 500.0;

pub fn view() -> AnyView {
    let model = BoardModel::aloud();
    if let Some(toy) = HomeTower::new() {
        model.host(Box::new(toy));
    }
    browser::every(TICK_MS, move || {
        if !document().hidden() && window().scroll_y().is_ok_and(|y| y < OUT_OF_SIGHT) {
            model.tick();
        }
    });
    view! {
        <div class="tower">
            <Stage model is_live=true />
            <small>{t!("home.tower")}</small>
        </div>
    }
    .into_any()
}

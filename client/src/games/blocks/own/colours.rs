//! Lays a player's colours over the theme's tokens. `style.css` says where they apply.

use leptos::prelude::*;
use parlor_shared::games::blocks::settings::Colours;
use web_sys::HtmlElement;

const CLASS: &str = "own-colours";
/// The opacity, in hexadecimal, at which the score's colour makes frames and mats.
const FAINT: &str = "2e";

pub fn apply_colours(element: &HtmlElement, colours: &Colours) {
    let set =
        |token: &str, value: String| _ = HtmlElement::style(element).set_property(token, &value);
    set("--own-page", colours.page.to_string());
    set("--own-score", colours.score.to_string());
    set("--own-line", colours.score.to_string() + FAINT);
    // The lines are what shows of the grid between its cells.
    set("--grid", colours.grid_lines.to_string());
    set("--grid-cell", colours.grid_background.to_string());
    for (family, colour) in colours.blocks.iter().enumerate() {
        set(&format!("--block-{family}"), colour.to_string());
    }
}

/// Until the current component is gone.
pub fn colour_page(colours: &Colours) {
    let Some(body) = document().body() else { return };
    apply_colours(&body, colours);
    _ = body.class_list().add_1(CLASS);
    on_cleanup(|| {
        if let Some(body) = document().body() {
            _ = body.class_list().remove_1(CLASS);
            _ = body.remove_attribute("style");
        }
    });
}

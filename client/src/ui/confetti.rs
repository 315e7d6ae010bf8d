//! Confetti, for a win.

use leptos::prelude::*;

const PIECES: u32 = 48;

pub fn confetti() -> AnyView {
    let piece = |number: u32| {
        // Steps that never fall into a pattern.
        let scatter = |step: u32| (number * step % 1_000 / 10).to_string();
        view! {
            <i style=("--reach", scatter(819)) style=("--height", scatter(671)) style=("--pace", scatter(549)) />
        }
    };
    view! { <div class="confetti">{(0..PIECES).map(piece).collect_view()}</div> }.into_any()
}

//! A draft's cups as part of a page that scrolls.

use leptos::prelude::*;
use parlor_shared::games::pour::{Colour, Setup};

use crate::games::pour::glass::{SYMBOLS, cup_label, shade_number};

pub fn swatch(colour: Colour) -> AnyView {
    let shade = shade_number(colour);
    view! {
        <span class="swatch" style:background=format!("var(--liquid-{shade})")>
            <svg viewBox="-5 -5 10 10" aria-hidden="true"><path d=SYMBOLS[shade] /></svg>
        </span>
    }
    .into_any()
}

/// Without `on_tap`, the cups are only to look at.
pub fn shelf(draft: RwSignal<Setup>, on_tap: Option<Callback<usize>>) -> AnyView {
    let cup = move |(index, units): (usize, &Vec<Colour>)| {
        view! {
            <button
                class="draft-cup"
                disabled=on_tap.is_none()
                aria-label=cup_label(index, units)
                on:click=move |_| if let Some(on_tap) = on_tap { on_tap.run(index) }
            >
                <span>{units.iter().copied().map(swatch).collect_view()}</span>
                <small>{(index + 1).to_string()}</small>
            </button>
        }
    };
    view! {
        <div class="card shelf" style=("--capacity", move || draft.read().capacity.to_string())>
            {move || draft.read().cups.iter().enumerate().map(cup).collect_view()}
        </div>
    }
    .into_any()
}

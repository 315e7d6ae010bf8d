//! Building a board by tapping.

use std::ops::RangeInclusive;

use leptos::prelude::*;
use parlor_shared::games::pour::{Colour, OWN_CAPACITY, OWN_CUPS, Setup};

use super::{cups, draft};
use crate::{games::pour::glass::colour_name, text::t, ui::Icon};

/// `set_aside` is called before a change that spills liquid.
pub fn pane(draft: RwSignal<Setup>, on_change: Callback<()>, set_aside: Callback<()>) -> AnyView {
    let change = move |change: &dyn Fn(&mut Setup)| {
        draft.update(change);
        on_change.run(());
    };
    // `None` is the eraser.
    let brush = RwSignal::new(Some(0));
    let tap = Callback::new(move |cup: usize| {
        change(&|draft| paint(&mut draft.cups[cup], brush.get_untracked(), draft.capacity));
    });
    let cups = stepper(
        "cups",
        OWN_CUPS,
        Signal::derive(move || draft.read().cups.len()),
        Callback::new(move |count| {
            if count < draft::filled_cups(&draft.read_untracked()) {
                set_aside.run(());
            }
            change(&|draft| draft::set_cups(draft, count));
        }),
    );
    let capacity = stepper(
        "capacity",
        OWN_CAPACITY,
        Signal::derive(move || draft.read().capacity),
        Callback::new(move |capacity| change(&|draft| draft.capacity = capacity)),
    );
    let pots = move || {
        let draft = draft.read();
        draft::palette(&draft).into_iter().map(|colour| pot(&draft, colour, brush)).collect_view()
    };
    let empty_all = move |_| {
        if draft::filled_cups(&draft.read_untracked()) > 0 {
            set_aside.run(());
        }
        change(&|draft| draft.cups.iter_mut().for_each(Vec::clear));
    };
    view! {
        <div class="counters">{cups} {capacity}</div>
        {cups::shelf(draft, Some(tap))}
        <div class="palette" role="group" aria-label=t!("pour.palette")>
            <div class="pots">{pots}</div>
            <button
                class="pot"
                aria-label=t!("pour.eraser")
                aria-pressed=move || brush.read().is_none().to_string()
                on:click=move |_| brush.set(None)
            >
                {Icon::Eraser.view()}
            </button>
            <button class="pot" aria-label=t!("pour.clear") on:click=empty_all>
                {Icon::Bin.view()}
            </button>
        </div>
    }
    .into_any()
}

/// A full cup has its top unit painted over.
fn paint(cup: &mut Vec<Colour>, brush: Option<Colour>, capacity: usize) {
    if brush.is_none() || cup.len() >= capacity {
        cup.pop();
    }
    cup.extend(brush);
}

fn pot(draft: &Setup, colour: Colour, brush: RwSignal<Option<Colour>>) -> AnyView {
    let units = draft::units_of(draft, colour);
    let is_uneven = !units.is_multiple_of(draft.capacity);
    view! {
        <button
            class="pot"
            aria-label=t!("pour.pot", name = colour_name(colour), count = units)
            aria-pressed=move || (brush.get() == Some(colour)).to_string()
            on:click=move |_| brush.set(Some(colour))
        >
            {cups::swatch(colour)}
            <span class="count" class:uneven=is_uneven hidden={units == 0}>
                {units.to_string()}
            </span>
        </button>
    }
    .into_any()
}

/// Its words are the messages under `pour.<name>`.
fn stepper(
    name: &str,
    range: RangeInclusive<usize>,
    value: Signal<usize>,
    set: Callback<usize>,
) -> AnyView {
    let button = |icon: Icon, key: &str, step: isize, limit: usize| {
        view! {
            <button
                class="button round"
                aria-label=t!(format!("pour.{name}.{key}"))
                disabled=move || value.get() == limit
                on:click=move |_| set.run(value.get_untracked().saturating_add_signed(step))
            >
                {icon.view()}
            </button>
        }
    };
    view! {
        <div class="counter">
            {button(Icon::Minus, "less", -1, *range.start())}
            <p aria-live="polite">
                <small>{t!(format!("pour.{name}"))}</small>
                <strong>{move || value.get().to_string()}</strong>
            </p>
            {button(Icon::Plus, "more", 1, *range.end())}
        </div>
    }
    .into_any()
}

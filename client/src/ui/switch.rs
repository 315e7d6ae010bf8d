//! Something that is on or off.

use leptos::prelude::*;

use crate::{settings::Switch, text::t};

pub fn switch(setting: Switch) -> AnyView {
    let label = t!(format!("settings.{}", setting.name()));
    switch_for(label, Box::new(move || setting.is_on()), Box::new(move |is_on| setting.turn(is_on)))
}

pub fn switch_for(
    label: String,
    is_on: Box<dyn Fn() -> bool + Send + Sync>,
    turn: Box<dyn Fn(bool)>,
) -> AnyView {
    let is_on = Signal::derive(is_on);
    view! {
        <button
            type="button"
            class="switch"
            role="switch"
            aria-checked=move || is_on.get().to_string()
            on:click=move |_| turn(!is_on.get_untracked())
        >
            {label}
            <i />
        </button>
    }
    .into_any()
}

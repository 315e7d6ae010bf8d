//! A setting that is on or off.

use leptos::prelude::*;

use crate::{settings::Switch, text::t};

pub fn switch(setting: Switch) -> AnyView {
    view! {
        <button
            class="switch"
            role="switch"
            aria-checked=move || setting.is_on().to_string()
            on:click=move |_| setting.turn(!setting.is_on())
        >
            {t!(format!("settings.{}", setting.name()))}
            <i />
        </button>
    }
    .into_any()
}

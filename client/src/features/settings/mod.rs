//! Language, theme, sound and the like.

pub mod api;
mod sync;

use leptos::prelude::*;
use strum::VariantArray;

pub use self::sync::share_settings;
use crate::{
    address,
    platform::shell,
    settings::{Language, Switch, Theme},
    text::t,
    ui,
};

pub fn screen() -> AnyView {
    let languages: Vec<_> = Language::VARIANTS.iter().copied().map(language_button).collect();
    let themes: Vec<_> = Theme::VARIANTS.iter().copied().map(theme_button).collect();
    let switches: Vec<_> = Switch::VARIANTS.iter().copied().map(ui::switch).collect();
    let content = view! {
        {group(t!("settings.language"), "tabs", languages)}
        {group(t!("settings.theme"), "themes", themes)}
        {group(t!("settings.play"), "card switches", switches)}
        {shell::can_install().then(install_button)}
        <small>{t!("settings.follow")}</small>
    };
    ui::page(t!("settings"), address::HOME.into(), content.into_any())
}

fn group(title: String, class: &'static str, controls: Vec<AnyView>) -> AnyView {
    let heading = title.clone();
    view! {
        <section class="section">
            <h2>{heading}</h2>
            <div class=class role="group" aria-label=title>{controls}</div>
        </section>
    }
    .into_any()
}

/// A browser's offer can be taken up once.
fn install_button() -> AnyView {
    let is_used = RwSignal::new(false);
    let install = move |_| {
        shell::install();
        is_used.set(true);
    };
    view! {
        <button class="button" hidden=move || is_used.get() on:click=install>
            {ui::Icon::Download.view()} {t!("settings.install")}
        </button>
    }
    .into_any()
}

fn language_button(language: Language) -> AnyView {
    let code = language.code();
    view! {
        <button
            lang=code
            aria-pressed=(shell::language() == code).to_string()
            on:click=move |_| language.choose()
        >
            {t!(format!("language.{code}"))}
        </button>
    }
    .into_any()
}

/// It wears its own theme.
fn theme_button(theme: Theme) -> AnyView {
    view! {
        <button
            data-theme=theme.name()
            aria-pressed=move || (Theme::current() == theme).to_string()
            on:click=move |_| theme.choose()
        >
            <span class="theme-tower"><i /><i /><i /></span>
            {t!(format!("theme.{}", theme.name()))}
            {ui::Icon::Check.view()}
        </button>
    }
    .into_any()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::tests::assert_catalogued;

    #[test]
    fn every_choice_has_a_name() {
        assert_catalogued("theme", Theme::VARIANTS.iter().map(|theme| theme.name()));
        assert_catalogued("settings", Switch::VARIANTS.iter().map(|switch| switch.name()));
        assert_catalogued("language", Language::VARIANTS.iter().map(|language| language.code()));
    }
}

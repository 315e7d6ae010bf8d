//! What surrounds a screen.

use leptos::prelude::*;

use super::icon::Icon;
use crate::platform::site;
use crate::{address, platform::navigation, text::t};

/// A scrolling screen with a title, whose back button leads to `parent`.
pub fn page(title: String, parent: String, content: AnyView) -> AnyView {
    set_title(&title);
    view! {
        <main class="page">
            <header class="page-bar">{back_button(parent)} <h1>{title}</h1></header>
            {content}
        </main>
    }
    .into_any()
}

/// Does what the browser's Back does, or leads to `parent` if that would leave the site.
pub fn back_button(parent: String) -> AnyView {
    let go_back = |event: web_sys::MouseEvent| {
        if navigation::go_back() {
            event.prevent_default();
        }
    };
    view! {
        <a
            class="button round"
            href=parent
            aria-label=t!("back")
            prop:replace=true
            on:click=go_back
        >
            {Icon::Back.view()}
        </a>
    }
    .into_any()
}

pub fn settings_button() -> AnyView {
    view! {
        <a class="button round" href=address::SETTINGS aria-label=t!("settings")>
            {Icon::Settings.view()}
        </a>
    }
    .into_any()
}

pub fn set_title(screen: &str) {
    document().set_title(&t!("title", screen = screen, site = site::name()));
    queue_microtask(navigation::focus_heading);
}

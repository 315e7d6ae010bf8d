//! What the owner has put on the site for every player: its title, notice, contact and door.

pub mod door;

use leptos::prelude::*;
use parlor_shared::protocol::DEFAULT_SITE_NAME;

use crate::{
    address,
    platform::{browser::StorageKey, site},
    settings::Language,
    text::t,
    ui::{self, Icon},
};

const CLOSED_NOTICE: StorageKey = StorageKey::Local("parlor.closed_notice");

/// The site's name, under its logo.
pub fn heading() -> AnyView {
    ui::live(|| {
        let site = site::get();
        let is_own = site.logo.is_some() || site.name != DEFAULT_SITE_NAME;
        let logo =
            site.logo.map(|path| view! { <img src=path alt="" fetchpriority="low" /> }.into_any());
        view! { <h1 class:site-name=is_own>{ui::maybe(logo)} <bdi>{site.name}</bdi></h1> }
            .into_any()
    })
}

/// Over every screen but a board, until the player closes it. A new one shows again.
pub fn notice_bar(language: ReadSignal<Language>) -> AnyView {
    let closed = RwSignal::new(CLOSED_NOTICE.get().unwrap_or_default());
    ui::live(move || {
        language.track();
        let notice = site::get().notice;
        if notice.is_empty() || *closed.read() == notice {
            return ui::nothing();
        }
        let close =
            ui::button_look("round", Icon::Close, t!("site.notice.close")).on_press(move || {
                let notice = untrack(site::get).notice;
                CLOSED_NOTICE.set(&notice);
                closed.set(notice);
            });
        view! {
            <aside class="site-notice" aria-label=t!("site.notice")>
                <p dir="auto" role="status">{notice}</p> {close}
            </aside>
        }
        .into_any()
    })
}

pub fn footer() -> AnyView {
    ui::live(|| {
        let site = site::get();
        let line = |text: &String, line| {
            ui::maybe((!text.is_empty()).then(|| ui::paragraph("caption", line)))
        };
        let lines = vec![
            line(&site.notice, t!("site.notice.text", text = site.notice)),
            line(&site.contact, t!("site.contact", contact = site.contact)),
            ui::link("aside", address::PRIVACY.into(), vec![ui::span("", t!("site.privacy"))]),
        ];
        ui::div("site-footer", lines)
    })
}

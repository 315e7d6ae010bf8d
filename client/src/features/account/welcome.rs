//! The bar over the screen that a link has opened, for a new guest who may already be a player.

use leptos::prelude::*;

use super::{keys, own_browser};
use crate::{
    address,
    net::{Connection, IS_NEW_GUEST},
    platform::navigation,
    settings::{Language, owner},
    text::t,
    ui::{self, Icon, lazy, popup},
};

/// In a chat app it is over every link until it is closed. Elsewhere it goes once the guest moves on.
pub fn welcome(connection: Connection, language: ReadSignal<Language>) -> AnyView {
    let landing = untrack(navigation::path);
    let is_first_visit = owner::is_unknown();
    let is_gone = RwSignal::new(landing == address::RECOVER);
    Effect::new(move || {
        if navigation::path() != landing {
            is_gone.set(true);
        }
    });
    // It is there before the server answers, so that the screen does not move under a finger.
    let is_due = Memo::new(move |_| {
        let is_likely = is_first_visit && connection.welcomes() == 0;
        !is_gone.get() && (is_likely || IS_NEW_GUEST.get().is_some())
    });
    Effect::new(move || {
        if is_gone.get() && connection.welcomes() > 0 && !own_browser::is_in_an_app() {
            IS_NEW_GUEST.clear();
        }
    });
    ui::live(move || {
        language.track();
        ui::maybe(is_due.get().then(|| bar(is_gone)))
    })
}

fn bar(is_gone: RwSignal<bool>) -> AnyView {
    let sign_in = ui::button_look("small", Icon::Key, t!("welcome.known"))
        .on_press(|| popup::open(t!("welcome.known"), || lazy!(menus, ways_in())));
    let close = ui::button_look("round", Icon::Close, t!("welcome.close")).on_press(move || {
        IS_NEW_GUEST.clear();
        is_gone.set(true);
    });
    view! {
        <aside class="welcome" aria-label=t!("welcome")>
            {ui::span("caption", t!("welcome"))} {sign_in} {close}
        </aside>
    }
    .into_any()
}

fn ways_in() -> AnyView {
    let sign_in = ui::button_look("accent", Icon::Key, t!("recover"));
    let sign_in = sign_in.leads_to(address::recover_then(&address::here()));
    let mut parts = vec![ui::paragraph("caption", t!("welcome.code")), sign_in];
    if own_browser::is_on_phone() {
        let open = ui::button_look("", Icon::Devices, t!("welcome.open")).on_press(|| {
            popup::open(t!("welcome.open"), || {
                let why = ui::paragraph("", t!("welcome.open.detail"));
                ui::div("stacked", vec![why, own_browser::ways_to_open(&address::here())])
            });
        });
        parts.extend([
            ui::paragraph("caption", t!("welcome.chat")),
            open,
            ui::paragraph("caption", t!("welcome.move")),
            keys::move_button(),
        ]);
    }
    ui::div("stacked", parts)
}

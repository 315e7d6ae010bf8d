//! The bar over the screen that a link has opened, for a new guest who may already be a player.

use leptos::prelude::*;

use super::{keys, own_browser};
use crate::platform::site;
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
    let is_gone =
        RwSignal::new([address::RECOVER, address::ADMIN, address::PRIVACY].contains(&&*landing));
    Effect::new(move || {
        if navigation::path() != landing {
            is_gone.set(true);
        }
    });
    // It is there before the server answers, so that the screen does not move under a finger.
    let is_due = Memo::new(move |_| {
        let is_likely =
            connection.refetches() == 0 && is_first_visit && !site::get().is_members_only;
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

/// Some chat apps cannot be told from a browser, so every phone is offered the way out of one.
fn ways_in() -> AnyView {
    let way = |why: String, button| vec![ui::paragraph("caption", why), button].into_any();
    let is_in_an_app = own_browser::is_in_an_app();
    let sign_in =
        ui::button_look(if is_in_an_app { "" } else { "accent" }, Icon::Key, t!("recover"));
    let sign_in =
        way(t!("welcome.code"), sign_in.leads_to(address::recover_then(&address::here())));
    let open = ui::button_look(
        if is_in_an_app { "accent" } else { "" },
        Icon::Devices,
        t!("welcome.open"),
    );
    let open = way(t!("welcome.chat"), open.on_press(open_elsewhere));
    let ways = if is_in_an_app {
        vec![open, sign_in, way(t!("welcome.move"), keys::move_button())]
    } else {
        vec![sign_in, ui::maybe(own_browser::is_on_phone().then_some(open))]
    };
    ui::div("stacked", ways)
}

fn open_elsewhere() {
    let link = address::here();
    // The others in a lobby would wait for the guest who is left behind.
    if address::race_code(&link).is_some() {
        navigation::go(address::HOME);
    }
    // A change of address closes any sheet.
    request_animation_frame(move || {
        popup::open(t!("welcome.open"), move || {
            let why = ui::paragraph("", t!("welcome.open.detail"));
            ui::div("stacked", vec![why, own_browser::ways_to_open(&link)])
        });
    });
}

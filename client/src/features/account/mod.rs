//! The player's name, audience, devices and data.

mod api;
mod devices;
mod guests;
mod identity;
mod keys;
mod merge;
mod privacy;
pub mod recover;

use std::sync::Arc;

use leptos::{html, prelude::*, task::spawn_local};
use web_sys::SubmitEvent;

pub use self::identity::guard;
use crate::{
    address,
    net::{Connection, Remote},
    text::{self, t},
    ui::{self, Icon, popup},
};

pub fn screen() -> AnyView {
    let devices = Remote::new(api::devices);
    let content = vec![
        name_form(),
        guests::section(),
        privacy::section(),
        keys::section(devices),
        devices::section(devices),
        data(),
    ];
    ui::page(t!("account"), address::HOME.into(), content.into_any())
}

fn name_form() -> AnyView {
    let connection = Connection::get();
    let field = NodeRef::<html::Input>::new();
    // What the line under the field says, and whether it is bad news.
    let note = RwSignal::new((t!("name.purpose"), false));
    // A memo, so that a reconnect does not overwrite what is being typed.
    let name = Memo::new(move |_| connection.me.get().map(|me| me.name).unwrap_or_default());
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(field) = field.get_untracked() else { return };
        spawn_local(async move {
            note.try_set(match api::rename(field.value()).await {
                Ok(me) => {
                    field.set_value(&me.name);
                    connection.me.set(Some(me));
                    _ = field.blur();
                    (t!("name.saved"), false)
                }
                Err(code) => (text::error(code), true),
            });
        });
    };
    view! {
        <form class="card field" on:submit=save>
            <label for="name">{Icon::Pencil.view()} {t!("name.label")}</label>
            <input id="name" node_ref=field prop:value=name autocomplete="nickname" />
            <button class="button">{Icon::Check.view()} {t!("name.save")}</button>
            <small aria-live="polite" class:bad=move || note.read().1>{move || note.get().0}</small>
        </form>
    }
    .into_any()
}

fn data() -> AnyView {
    let download =
        ui::button_look("", Icon::Download, t!("data.download")).downloads(api::EXPORT.into());
    let erase = || popup::attempt(api::erase());
    let delete = ui::button_look("danger", Icon::Bin, t!("data.delete")).on_press(move || {
        let question = t!("data.delete.question");
        let detail = t!("data.delete.detail");
        popup::confirm(question, detail, t!("data.delete.yes"), Arc::new(erase));
    });
    ui::section(t!("data"), ui::nothing(), vec![download, delete])
}

//! The form for the player's name.

use js_sys::JsString;
use leptos::{html, prelude::*};
use web_sys::SubmitEvent;

use super::api;
use crate::{
    net::Connection,
    text::{self, t},
    ui::{Icon, pending},
};

pub fn form() -> AnyView {
    let connection = Connection::get();
    let field = NodeRef::<html::Input>::new();
    // What the line under the field says. An error is bad news.
    let note = RwSignal::new(Ok(t!("name.purpose")));
    // A memo, so that a reconnect does not overwrite what is being typed.
    let name = Memo::new(move |_| connection.me.get().map(|me| me.name).unwrap_or_default());
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(field) = field.get_untracked() else { return };
        pending::run("rename", async move {
            let typed = field.value();
            note.try_set(match api::rename(typed.clone()).await {
                Ok(me) => {
                    let was_cut = was_cut(&typed, &me.name);
                    field.set_value(&me.name);
                    connection.me.set(Some(me));
                    _ = field.blur();
                    if was_cut { Err(t!("name.cut")) } else { Ok(t!("name.saved")) }
                }
                Err(code) => Err(text::error(code)),
            });
            Ok(())
        });
    };
    view! {
        <form class="card field" on:submit=save>
            <label for="name">{Icon::Pencil.view()} {t!("name.label")}</label>
            <input id="name" node_ref=field prop:value=name autocomplete="nickname" />
            <button class="button" aria-busy=|| pending::busy("rename")>
                {Icon::Check.view()} {t!("name.save")}
            </button>
            <small aria-live="polite" class:bad=move || note.read().is_err()>
                {move || note.get().unwrap_or_else(|bad_news| bad_news)}
            </small>
        </form>
    }
    .into_any()
}

pub fn was_cut(typed: &str, kept: &str) -> bool {
    length(kept) < length(typed)
}

/// Without what the server tidies away: spaces, and the other spellings of a letter.
fn length(name: &str) -> usize {
    let composed = String::from(JsString::from(name).normalize("NFC"));
    composed.chars().filter(|&c| !c.is_whitespace() && c != '\u{200B}').count()
}

//! The player's name, watch link and past runs.

use leptos::{html, prelude::*, task::spawn_local};
use web_sys::SubmitEvent;

use crate::{
    address, browser,
    net::{Link, api},
    text::{self, t},
    ui::Icon,
};

pub fn section() -> AnyView {
    view! {
        <section class="section">
            <header>
                <h2>{t!("you")}</h2>
                <a class="aside" href=address::HISTORY>
                    {t!("history.title")} {Icon::Forward.view()}
                </a>
            </header>
            <div class="cards">{name_form()} {watch_link()}</div>
        </section>
    }
    .into_any()
}

/// What the line under a field says, and whether it is bad news.
type Note = RwSignal<(String, bool)>;

fn note_line(note: Note) -> AnyView {
    view! {
        <small aria-live="polite" class:bad=move || note.read().1>{move || note.get().0}</small>
    }
    .into_any()
}

fn name_form() -> AnyView {
    let link = Link::get();
    let field = NodeRef::<html::Input>::new();
    let note = RwSignal::new((t!("name.purpose"), false));
    // A memo, so that a reconnect does not overwrite what is being typed.
    let name = Memo::new(move |_| link.me.get().map(|me| me.name).unwrap_or_default());
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(field) = field.get_untracked() else { return };
        spawn_local(async move {
            note.try_set(match api::rename(field.value()).await {
                Ok(me) => {
                    link.me.set(Some(me));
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
            {note_line(note)}
        </form>
    }
    .into_any()
}

fn watch_link() -> AnyView {
    let link = Link::get();
    let field = NodeRef::<html::Input>::new();
    let note = RwSignal::new((t!("share.purpose"), false));
    let origin = location().origin().unwrap_or_default();
    let url = move || {
        link.me.get().map(|me| origin.clone() + &address::watch(&me.watch_code)).unwrap_or_default()
    };
    let copy = move |_| {
        let Some(field) = field.get_untracked() else { return };
        spawn_local(async move {
            let is_copied = browser::copy(&field).await;
            note.try_set((if is_copied { t!("share.copied") } else { t!("share.by_hand") }, false));
        });
    };
    view! {
        <div class="card field">
            <label for="watch-link">{Icon::Eye.view()} {t!("share.label")}</label>
            <input id="watch-link" node_ref=field readonly prop:value=url />
            <button class="button" on:click=copy>{Icon::Copy.view()} {t!("share.copy")}</button>
            {note_line(note)}
        </div>
    }
    .into_any()
}

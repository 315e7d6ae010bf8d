//! The player's name, watch link and past runs.

use leptos::{html, prelude::*, task::spawn_local};
use web_sys::SubmitEvent;

use crate::{
    address,
    net::{Link, api},
    text::{self, t},
    ui::{CopyField, Icon},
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

fn name_form() -> AnyView {
    let link = Link::get();
    let field = NodeRef::<html::Input>::new();
    // What the line under the field says, and whether it is bad news.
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
            <small aria-live="polite" class:bad=move || note.read().1>{move || note.get().0}</small>
        </form>
    }
    .into_any()
}

fn watch_link() -> AnyView {
    let link = Link::get();
    let text = Signal::derive(move || {
        let watch = link.me.get().map(|me| address::watch(&me.watch_code));
        watch.as_deref().map(address::in_full).unwrap_or_default()
    });
    let (label, purpose) = (t!("share.label"), t!("share.purpose"));
    view! { <CopyField id="watch-link" icon=Icon::Eye label purpose text /> }.into_any()
}

//! A link or a text to take away.

use leptos::{html, prelude::*, task::spawn_local};

use super::icon::Icon;
use crate::{platform::browser, text::t};

/// If the browser will not copy it, it is left selected.
#[component]
pub fn CopyField(
    id: &'static str,
    icon: Icon,
    label: String,
    purpose: String,
    text: Signal<String>,
    /// Shows a text of several lines in place of a link.
    #[prop(optional)]
    has_lines: bool,
) -> impl IntoView {
    let line = NodeRef::<html::Input>::new();
    let lines = NodeRef::<html::Textarea>::new();
    let field = if has_lines {
        view! { <textarea id=id node_ref=lines rows="6" readonly prop:value=text /> }.into_any()
    } else {
        view! { <input id=id node_ref=line readonly prop:value=text /> }.into_any()
    };
    // The text that was last copied, and how that went.
    let attempt = RwSignal::new(None);
    let copy = move |_| {
        if let Some(field) = &line.get_untracked() {
            field.select();
        }
        if let Some(field) = &lines.get_untracked() {
            field.select();
        }
        let text = text.get_untracked();
        spawn_local(async move {
            let is_copied = browser::copy_selected(&text).await;
            attempt.try_set(Some((text, is_copied)));
        });
    };
    let note = move || match attempt.get().filter(|(copied, _)| *copied == text.get()) {
        Some((_, true)) if has_lines => t!("copy.text"),
        Some((_, true)) => t!("copy.link"),
        Some((_, false)) => t!("copy.by_hand"),
        None => purpose.clone(),
    };
    view! {
        <div class="card field">
            <label for=id>{icon.view()} {label}</label>
            {field}
            <button class="button" on:click=copy>{Icon::Copy.view()} {t!("copy")}</button>
            <small aria-live="polite">{note}</small>
        </div>
    }
    .into_any()
}

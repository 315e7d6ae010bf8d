//! A question before something that cannot be taken back.

use leptos::{html, prelude::*};

use crate::text::t;

#[component]
pub fn Confirm(
    is_open: RwSignal<bool>,
    #[prop(into)] question: Signal<String>,
    #[prop(into)] consequence: Signal<String>,
    #[prop(into)] yes: Signal<String>,
    #[prop(into)] on_yes: Callback<()>,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move || match dialog.get() {
        Some(dialog) if is_open.get() => _ = dialog.show_modal(),
        Some(dialog) => dialog.close(),
        None => {}
    });
    let agree = move |_| {
        is_open.set(false);
        on_yes.run(());
    };
    view! {
        <dialog
            class="sheet"
            node_ref=dialog
            aria-label=question
            on:close=move |_| is_open.set(false)
        >
            <h2>{question}</h2>
            <p>{consequence}</p>
            <div class="actions">
                <button class="button" on:click=move |_| is_open.set(false)>{t!("cancel")}</button>
                <button class="button accent" on:click=agree>{yes}</button>
            </div>
        </dialog>
    }
    .into_any()
}

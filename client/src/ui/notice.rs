//! Empty, loading and error states.

use leptos::prelude::*;
use parlor_shared::protocol::ErrorCode;

use super::Icon;
use crate::{
    net::Remote,
    text::{self, t},
};

/// Says why there is nothing to show. `actions` are the ways on.
pub fn notice(icon: Icon, title: String, detail: String, actions: AnyView) -> AnyView {
    view! {
        <div class="notice">
            <span class="notice-icon">{icon.view()}</span>
            <h2>{title}</h2>
            <p>{detail}</p>
            {actions}
        </div>
    }
    .into_any()
}

pub fn loading() -> AnyView {
    view! {
        <div class="loading" role="img" aria-label=t!("loading")>
            <i />
            <i />
            <i />
        </div>
    }
    .into_any()
}

pub fn failure(code: ErrorCode, retry: Callback<()>) -> AnyView {
    let retry =
        view! { <button class="button" on:click=move |_| retry.run(())>{t!("retry")}</button> };
    notice(Icon::Alert, t!("failed"), text::error(code), retry.into_any())
}

pub fn when_loaded<T: Clone + Send + Sync + 'static>(
    remote: Remote<T>,
    show: impl Fn(T) -> AnyView + Send + 'static,
) -> AnyView {
    (move || match remote.reply() {
        None => loading(),
        Some(Ok(value)) => show(value),
        Some(Err(code)) => failure(code, Callback::new(move |()| remote.refetch())),
    })
    .into_any()
}

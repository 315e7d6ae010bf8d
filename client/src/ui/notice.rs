//! Empty, loading and error states.

use leptos::prelude::*;
use parlor_shared::protocol::ErrorCode;

use super::{frame::set_title, icon::Icon};
use crate::platform::site;
use crate::{
    address,
    net::{Connection, Remote},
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

/// A notice as a whole screen.
pub fn alone(notice: AnyView) -> AnyView {
    view! { <main class="page centred"><h1 class="unseen">{site::name()}</h1> {notice}</main> }
        .into_any()
}

/// A screen whose only way on is home.
pub fn dead_end(title: String, detail: String) -> AnyView {
    set_title(&title);
    alone(notice(Icon::Alert, title, detail, home_button()))
}

pub fn not_found() -> AnyView {
    dead_end(t!("missing.title"), t!("missing.detail"))
}

pub fn home_button() -> AnyView {
    view! { <a class="button" href=address::HOME>{Icon::Home.view()} {t!("home")}</a> }.into_any()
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

/// Until the server has said who is looking.
pub fn connecting() -> AnyView {
    let connection = Connection::get();
    super::parts::live(move || match connection.is_lost() {
        true => alone(failure(ErrorCode::Unavailable, Callback::new(|()| {}))),
        false => loading(),
    })
}

pub fn failure(code: ErrorCode, retry: Callback<()>) -> AnyView {
    let connection = Connection::get();
    let retry = move |_| {
        connection.retry_now();
        retry.run(());
    };
    let retry = view! { <button class="button" on:click=retry>{t!("retry")}</button> }.into_any();
    match untrack(|| connection.is_offline()) {
        true => notice(Icon::Offline, t!("offline.title"), t!("offline.detail"), retry),
        false if untrack(|| connection.is_turned_away()) => {
            notice(Icon::Friends, t!("busy.title"), t!("busy.detail"), retry)
        }
        false => notice(Icon::Alert, t!("failed"), text::error(code), retry),
    }
}

pub fn when_loaded<T: Clone + PartialEq + Send + Sync + 'static>(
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

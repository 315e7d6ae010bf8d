//! Bringing a player to this device with a recovery or pairing code.

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use parlor_shared::protocol::ErrorCode;

use super::api;
use crate::{
    address,
    net::Connection,
    platform::browser,
    text::{self, t},
    ui::{self, Icon, pending},
};

const SESSION_POLL_MS: u32 = 50;

pub fn screen() -> AnyView {
    let connection = Connection::get();
    let scanned = untrack(address::fragment_code).unwrap_or_default();
    let next = address::after_recovery();
    // The code must not stay in the browser's history.
    browser::rename_address(&address::here());
    let note = RwSignal::new(None);
    let take = move |code: String| {
        let next = next.clone();
        pending::run("sign in", async move {
            note.try_set(None);
            note.try_set(Some(sign_in(connection, code, &next).await));
            Ok(())
        });
    };
    let problem = ui::live(move || ui::maybe(note.get().map(|note| ui::paragraph("note", note))));
    let (title, detail) = if scanned.is_empty() {
        (t!("recover.title"), t!("recover.detail"))
    } else {
        (t!("recover.ready"), t!("recover.ready.detail"))
    };
    let form = ui::code_form(t!("recover.code"), t!("recover.go"), scanned, Box::new(take));
    let content = vec![
        ui::notice(Icon::Devices, title, detail, ui::nothing()),
        view! { <div aria-busy=|| pending::busy("sign in")>{form}</div> }.into_any(),
        view! { <div role="alert">{problem}</div> }.into_any(),
        ui::paragraph("caption", t!("recover.keeps")),
    ];
    ui::page(t!("recover"), address::ACCOUNT.into(), content.into_any())
}

/// Returns only if it fails, with what to tell the player. A pairing code works only once, so a
/// call that has worked stays under way until the page is gone.
async fn sign_in(connection: Connection, code: String, next: &str) -> String {
    let me = || connection.me.get_untracked().map(|me| me.id);
    // The session that is still being opened would overwrite the cookie.
    while me().is_none() && !untrack(|| connection.is_banned() || connection.is_uninvited()) {
        if untrack(|| connection.is_lost()) {
            return text::error(ErrorCode::Unavailable);
        }
        TimeoutFuture::new(SESSION_POLL_MS).await;
    }
    match api::sign_in(code, me(), next).await {
        Ok(true) => std::future::pending().await,
        Ok(false) => t!("recover.own"),
        Err(ErrorCode::NotFound | ErrorCode::Unauthorized | ErrorCode::BadRequest) => {
            t!("recover.wrong")
        }
        Err(code) => text::error(code),
    }
}

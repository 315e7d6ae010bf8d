//! Bringing a player to this device with a recovery or pairing code.

use leptos::{prelude::*, task::spawn_local};
use parlor_shared::protocol::ErrorCode;

use super::api;
use crate::{
    address,
    net::Connection,
    platform::browser,
    text::{self, t},
    ui::{self, Icon},
};

pub fn screen() -> AnyView {
    let connection = Connection::get();
    let scanned = address::code_in(&location().hash().unwrap_or_default()).unwrap_or_default();
    // The code must not stay in the browser's history.
    browser::rename_address(address::RECOVER);
    let note = RwSignal::new(None);
    // It stays set once the player has changed, since a pairing code works only once.
    let is_busy = StoredValue::new(false);
    let take = move |code: String| {
        if is_busy.get_value() {
            return;
        }
        is_busy.set_value(true);
        note.set(None);
        spawn_local(async move {
            if let Err(why) = sign_in(connection, code).await {
                note.try_set(Some(why));
                is_busy.try_set_value(false);
            }
        });
    };
    let problem = ui::live(move || ui::maybe(note.get().map(|note| ui::paragraph("note", note))));
    let content = vec![
        ui::notice(Icon::Devices, t!("recover.title"), t!("recover.detail"), ui::nothing()),
        ui::code_form(t!("recover.code"), t!("recover.go"), scanned, Box::new(take)),
        view! { <div role="alert">{problem}</div> }.into_any(),
        ui::paragraph("caption", t!("recover.keeps")),
    ];
    ui::page(t!("recover"), address::ACCOUNT.into(), content.into_any())
}

/// Fails with what to tell the player.
async fn sign_in(connection: Connection, code: String) -> Result<(), String> {
    let me = connection.me.get_untracked().map(|me| me.id);
    // The session that is still being opened would overwrite the cookie.
    if me.is_none() && !untrack(|| connection.is_banned()) {
        return Err(text::error(ErrorCode::Unavailable));
    }
    match api::sign_in(code, me).await {
        Ok(true) => Ok(()),
        Ok(false) => Err(t!("recover.own")),
        Err(ErrorCode::NotFound | ErrorCode::Unauthorized | ErrorCode::BadRequest) => {
            Err(t!("recover.wrong"))
        }
        Err(code) => Err(text::error(code)),
    }
}

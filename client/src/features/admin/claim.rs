//! Opening an owner's link.

use leptos::{prelude::*, task::spawn_local};
use parlor_shared::protocol::{ErrorCode, Role};

use crate::{
    address,
    net::{self, Connection},
    platform::{browser, navigation},
    text::t,
    ui,
};

pub fn screen(code: String) -> AnyView {
    let connection = Connection::get();
    let failure = RwSignal::new(None);
    let again = Trigger::new();
    // The session that is still being opened would overwrite the cookie.
    let has_session = Memo::new(move |_| {
        connection.welcomes() > 0 || connection.is_uninvited() || connection.is_banned()
    });
    Effect::new(move || {
        again.track();
        if has_session.get() {
            failure.set(None);
            let code = code.clone();
            spawn_local(async move {
                failure.try_set(claim(connection, code).await.err());
            });
        }
    });
    ui::live(move || match failure.get() {
        None => ui::connecting(),
        Some(ErrorCode::NotFound) => {
            ui::dead_end(t!("admin.link_used"), t!("admin.link_used.detail"))
        }
        Some(code) => ui::alone(ui::failure(code, Callback::new(move |()| again.notify()))),
    })
}

async fn claim(connection: Connection, code: String) -> Result<(), ErrorCode> {
    let is_owner = || connection.me.get_untracked().is_some_and(|me| me.role == Some(Role::Owner));
    match net::redeem("owner", code).await {
        // They have opened it before, or the first answer was lost.
        Err(ErrorCode::NotFound) if is_owner() => navigation::replace(address::ADMIN),
        Err(code) => return Err(code),
        Ok(()) => {
            browser::rename_address(address::ADMIN);
            browser::reload();
        }
    }
    Ok(())
}

//! What a stranger sees of a members-only site.

use leptos::prelude::*;
use parlor_shared::protocol::ErrorCode;

use crate::{
    address,
    net::{self, Connection},
    platform::{browser, navigation, site},
    settings::owner,
    text::{self, t},
    ui::{self, Icon, pending},
};

/// Whether the door stands in place of the present screen. It does so on a first visit before the
/// server has answered, so that a stranger gets no glimpse of what is behind it.
pub fn is_shown(connection: Connection) -> bool {
    let is_unknown =
        connection.welcomes() == 0 && site::get().is_members_only && owner::is_unknown();
    let path = navigation::path();
    let is_for_all = [address::PRIVACY, address::RECOVER, address::SETTINGS].contains(&&*path)
        || (path == address::ADMIN && address::fragment_code().is_some());
    (connection.is_uninvited() || is_unknown) && !is_for_all
}

pub fn screen() -> AnyView {
    let connection = Connection::get();
    Effect::new(move || {
        if connection.welcomes() > 0 && navigation::path() == address::JOIN {
            navigation::replace(address::HOME);
        }
    });
    // A lost network must not take the form, and what is typed in it, away.
    let is_stranger =
        Memo::new(move |was: Option<&bool>| was == Some(&true) || connection.is_uninvited());
    ui::live(move || match is_stranger.get() {
        true => door(address::fragment_code().or_else(|| address::club_code(&navigation::path()))),
        false if connection.is_lost() => {
            ui::alone(ui::failure(ErrorCode::Unavailable, Callback::new(|()| {})))
        }
        false => ui::loading(),
    })
}

/// An invitation is taken up by a press, since a link may open in a browser that is not the right one.
fn door(code: Option<String>) -> AnyView {
    document().set_title(&site::name());
    let note = RwSignal::new(None);
    let take = move |code: String| {
        pending::run("join", async move {
            note.try_set(None);
            note.try_set(Some(join(code).await));
            Ok(())
        });
    };
    let has_code = code.is_some();
    let greeting = ui::live(move || match has_code && note.read().is_none() {
        true => {
            ui::notice(Icon::Heart, t!("door.invited"), t!("door.invited.detail"), ui::nothing())
        }
        false => ui::notice(Icon::Lock, t!("door"), t!("door.detail"), ui::nothing()),
    });
    let form =
        ui::code_form(t!("door.code"), t!("door.join"), code.unwrap_or_default(), Box::new(take));
    let problem = ui::live(move || ui::maybe(note.get().map(|note| ui::paragraph("note", note))));
    let sign_in = ui::button_look("", Icon::Key, t!("welcome.known"));
    view! {
        <main class="page door">
            <header class="hero">{ui::settings_button()} {super::heading()}</header>
            {greeting}
            <div class="stacked" aria-busy=|| pending::busy("join")>
                {form}
                <div role="alert">{problem}</div>
                {sign_in.leads_to(address::recover_then(&destination()))}
            </div>
            {super::footer()}
        </main>
    }
    .into_any()
}

/// The link that the stranger came by.
fn destination() -> String {
    if untrack(navigation::path) == address::JOIN { address::HOME.into() } else { address::here() }
}

/// Returns only if it fails, with what to tell the stranger.
async fn join(code: String) -> String {
    match net::redeem("invited", code).await {
        Ok(()) => {
            browser::rename_address(&address::on_this_origin(&destination()));
            browser::reload();
            std::future::pending().await
        }
        Err(ErrorCode::NotFound) => t!("door.wrong"),
        Err(code) => text::error(code),
    }
}

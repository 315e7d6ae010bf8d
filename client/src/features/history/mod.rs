//! What a player has played: their profile, their runs, and the dailies of past days.

pub mod api;
pub mod archive;
mod calendar;
mod chart;
pub mod profile;
pub mod runs;
mod trend;

use leptos::prelude::*;
use parlor_shared::protocol::{ErrorCode, PlayerId};

use crate::{
    net::Connection,
    platform::navigation::parameter,
    text::t,
    ui::{self, Icon, home_button},
};

/// Shows the player whom the address names, or else the player themselves.
fn for_player(show: fn(PlayerId) -> AnyView) -> AnyView {
    let connection = Connection::get();
    let named = parameter("player");
    let id = move || match named.get() {
        named if named.is_empty() => {
            connection.me.get().map(|me| me.id.to_string()).unwrap_or_default()
        }
        named => named,
    };
    let view = move |id: String| match id.parse() {
        Ok(id) => show(PlayerId(id)),
        Err(_) if id.is_empty() => ui::connecting(),
        Err(_) => private(),
    };
    ui::each(move || vec![id()], view)
}

/// Why a player's past is not on show.
fn failure_view(code: ErrorCode, retry: Callback<()>) -> AnyView {
    match code {
        ErrorCode::Forbidden | ErrorCode::NotFound => private(),
        _ => ui::failure(code, retry),
    }
}

fn private() -> AnyView {
    ui::notice(Icon::Lock, t!("profile.private"), t!("profile.private.detail"), home_button())
}

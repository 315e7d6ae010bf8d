//! Finds out whom this browser plays as, before its socket opens.

use std::cell::RefCell;

use gloo_net::http::Request;
use leptos::prelude::*;
use parlor_shared::{
    day::Timestamp,
    protocol::{ErrorCode, Me, PlayerId, api::Code},
};
use serde::Deserialize;

use super::api::{Reply, get, json, read, send};
use crate::{
    address,
    platform::{
        browser::{self, StorageKey},
        shell,
    },
    settings::{self, owner},
};

/// Carries the reason for a new start across its reload.
const REASON: StorageKey = StorageKey::Session("aside/farewell");

/// Set for a guest who was made here, and who may be someone's second.
pub const IS_NEW_GUEST: StorageKey = StorageKey::Local("parlor.new_guest");

thread_local! {
    /// The link that the page was opened by, until it has had a player.
    static LINK: RefCell<Option<String>> = RefCell::new(location().href().ok());
}

/// Why the page was loaded again.
#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ReloadReason {
    Recovered,
    Merged,
    /// The player has signed this device out.
    Left,
    /// Another device has, or the server no longer knows the player.
    SignedOut,
    Erased,
}

impl ReloadReason {
    /// It is given once.
    pub fn take() -> Option<Self> {
        let reason = REASON.get()?;
        REASON.clear();
        reason.parse().ok()
    }
}

/// What is needed of the API's `Session`.
#[derive(Deserialize)]
pub struct Session {
    pub id: PlayerId,
    pub created_at: Timestamp,
    pub is_new: bool,
}

pub fn reload_for(reason: ReloadReason) {
    reload_at(address::HOME, reason);
}

pub fn reload_at(address: &str, reason: ReloadReason) {
    REASON.set(reason.into());
    _ = location().replace(&address::on_this_origin(address));
}

/// Trades an invitation's or an owner's code at `session/<route>`, which makes a guest if it must.
pub async fn redeem(route: &str, code: String) -> Reply<()> {
    let request = Request::post(&format!("/api/v1/session/{route}"));
    let request = request.header("Accept-Language", &shell::language());
    let session: Session = read(send(request, json(&Code { code })).await?)?;
    owner::hand_over(session.id, session.created_at, session.is_new);
    if session.is_new && owner::is_page_outdated() {
        settings::keep_choices();
    }
    Ok(())
}

pub async fn fetch_me() -> Reply<Me> {
    read(get("me").await?)
}

/// Makes a guest unless this browser has a player. It never returns if that is another player
/// than the page began with. It is `Unauthorized` if the browser does not keep the cookie.
pub async fn open_session() -> Reply<()> {
    // Read before any screen has changed the address.
    let link = LINK.with_borrow(Clone::clone);
    // A guest is named in the page's language, which may not be the browser's.
    let request = Request::post("/api/v1/session").header("Accept-Language", &shell::language());
    let session: Session = read(send(request, None).await?)?;
    // Before the next wait, since after a reload the server no longer calls this guest new.
    if session.is_new {
        IS_NEW_GUEST.set("yes");
    }
    // Without its cookie, every attempt would make another guest.
    if session.is_new && matches!(fetch_me().await, Err(ErrorCode::Unauthorized)) {
        return Err(ErrorCode::Unauthorized);
    }
    // This tab or another has changed the player meanwhile.
    if owner::is_page_outdated() {
        _ = location().replace(address::HOME);
        return std::future::pending().await;
    }
    let has_come_back = owner::is_awaited(session.id, session.created_at);
    owner::hand_over(session.id, session.created_at, session.is_new);
    if !owner::is_page_outdated() {
        LINK.set(None);
        return Ok(());
    }
    owner::await_return();
    if session.is_new {
        settings::keep_choices();
    }
    let by_itself = if has_come_back { ReloadReason::Recovered } else { ReloadReason::SignedOut };
    let reason = ReloadReason::take().unwrap_or(by_itself);
    match link {
        // A link that was just opened is still worth following as the other player.
        Some(link) => {
            REASON.set(reason.into());
            browser::rename_address(&link);
            browser::reload();
        }
        None => reload_for(reason),
    }
    std::future::pending().await
}

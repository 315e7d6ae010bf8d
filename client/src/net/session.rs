//! Finds out whom this browser plays as, before its socket opens.

use std::cell::RefCell;

use gloo_net::http::Method;
use leptos::prelude::*;
use parlor_shared::{day::Timestamp, protocol::PlayerId};
use serde::Deserialize;

use super::api::{Reply, call, read};
use crate::{
    address,
    platform::browser::{self, StorageKey},
    settings::{self, owner},
};

/// Carries the reason for a new start across its reload.
const REASON: StorageKey = StorageKey::Session("aside/farewell");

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
    REASON.set(reason.into());
    _ = location().replace(address::HOME);
}

/// Makes a guest unless this browser has a player. It never returns if that is another player
/// than the page began with.
pub async fn open_session() -> Reply<()> {
    // Read before any screen has changed the address.
    let link = LINK.with_borrow(Clone::clone);
    let session: Session = read(call(Method::POST, "session", None).await?)?;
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

//! Calls that change whom this browser plays as. Each makes the device's storage follow, and
//! then loads the page again, so that nothing of the player before stays in memory.

use std::cell::RefCell;

use gloo_net::http::Method;
use leptos::prelude::*;
use parlor_shared::{
    day::Timestamp,
    protocol::{
        PlayerId,
        api::{Code, MergeOffer},
    },
};
use serde::Deserialize;

use super::api::{Reply, call, get, json, read, tell};
use crate::{
    address,
    platform::browser::{self, Memory},
    settings::{self, owner},
};

/// Carries the reason for a new start across its reload.
const REASON: Memory = Memory::OfTab("aside/farewell");

thread_local! {
    /// The link that the page was opened by, until it has had a player.
    static LINK: RefCell<Option<String>> = RefCell::new(location().href().ok());
}

/// Why the page was loaded again.
#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Farewell {
    Recovered,
    Merged,
    /// The player has signed this device out.
    Left,
    /// Another device has, or the server no longer knows the player.
    SignedOut,
    Erased,
}

impl Farewell {
    /// It is given once.
    pub fn take() -> Option<Self> {
        let reason = REASON.get()?;
        REASON.clear();
        reason.parse().ok()
    }
}

/// What is needed of the API's `Session`.
#[derive(Deserialize)]
struct Session {
    id: PlayerId,
    created_at: Timestamp,
    is_new: bool,
}

fn start_anew(reason: Farewell) {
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
    let by_itself = if has_come_back { Farewell::Recovered } else { Farewell::SignedOut };
    let reason = Farewell::take().unwrap_or(by_itself);
    match link {
        // A link that was just opened is still worth following as the other player.
        Some(link) => {
            REASON.set(reason.into());
            browser::rename_address(&link);
            browser::reload();
        }
        None => start_anew(reason),
    }
    std::future::pending().await
}

/// Returns whether the browser was another player than the code's.
pub async fn sign_in(code: String, me: Option<PlayerId>) -> Reply<bool> {
    let session: Session = read(call(Method::PUT, "session", json(&Code { code })).await?)?;
    let is_another = Some(session.id) != me;
    if is_another {
        owner::hand_over(session.id, session.created_at, false);
        start_anew(Farewell::Recovered);
    }
    Ok(is_another)
}

/// With `unless_last`, it is `Forbidden` if the player could never get back in.
pub async fn close_session(unless_last: bool) -> Reply<()> {
    tell(Method::DELETE, &format!("session?unless_last={unless_last}"), None).await?;
    leave(Farewell::Left);
    Ok(())
}

pub async fn erase() -> Reply<()> {
    tell(Method::DELETE, "me", None).await?;
    leave(Farewell::Erased);
    Ok(())
}

fn leave(reason: Farewell) {
    let is_present = !owner::is_page_outdated();
    owner::forget();
    if is_present {
        settings::keep_choices();
    }
    start_anew(reason);
}

pub async fn merge_offers() -> Reply<Vec<MergeOffer>> {
    read(get("session/guests").await?)
}

pub async fn merge(offer: &MergeOffer) -> Reply<()> {
    let guest = offer.guest.id;
    // Also beforehand, in case the merge is made and its answer is lost.
    owner::copy_from(guest, offer.created_at);
    tell(Method::POST, &format!("session/guests/{guest}/merge"), None).await?;
    owner::copy_from(guest, offer.created_at);
    owner::forget_aside(guest, offer.created_at);
    start_anew(Farewell::Merged);
    Ok(())
}

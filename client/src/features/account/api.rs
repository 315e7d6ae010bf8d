//! Calls about the player's name, devices and data.
//!
//! One that changes whom the browser plays as makes the device's storage follow and loads the page
//! again, so that nothing of the player before stays in memory.

use gloo_net::http::{Method, Request};
use parlor_shared::protocol::{
    Audience, Me, PlayerId,
    api::{Code, Devices, Key, MergeOffer, Privacy, Rename},
};

use crate::{
    address,
    net::{
        ReloadReason, Session,
        api::{Reply, call, execute, get, json, read, send},
        reload_at, reload_for,
    },
    settings::{self, owner},
};

pub const EXPORT: &str = "/api/v1/me/export";

pub async fn rename(name: String) -> Reply<Me> {
    read(send(Request::patch("/api/v1/me"), serde_json::to_string(&Rename { name }).ok()).await?)
}

pub async fn set_audience(audience: Audience) -> Reply<Me> {
    read(call(Method::PUT, "me/privacy", json(&Privacy { audience })).await?)
}

pub async fn replace_watch_code() -> Reply<Me> {
    read(call(Method::POST, "me/watch-code", None).await?)
}

pub async fn unconfirmed_recovery_code() -> Reply<Key> {
    read(call(Method::POST, "me/recovery-code?unconfirmed=true", None).await?)
}

pub async fn confirm_recovery_code(code: String) -> Reply<()> {
    execute(Method::PUT, "me/recovery-code", json(&Code { code })).await
}

pub async fn pairing_code() -> Reply<Key> {
    read(call(Method::POST, "me/pairing-code", None).await?)
}

pub async fn devices() -> Reply<Devices> {
    read(get("me/devices").await?)
}

pub async fn sign_out(device: &str, unless_last: bool) -> Reply<()> {
    execute(Method::DELETE, &format!("me/devices/{device}?unless_last={unless_last}"), None).await
}

/// Returns whether the browser was another player than the code's. If so, it goes on to `next`.
pub async fn sign_in(code: String, me: Option<PlayerId>, next: &str) -> Reply<bool> {
    let session: Session = read(call(Method::PUT, "session", json(&Code { code })).await?)?;
    let is_another = Some(session.id) != me;
    if is_another {
        owner::hand_over(session.id, session.created_at, false);
        reload_at(next, ReloadReason::Recovered);
    }
    Ok(is_another)
}

/// With `unless_last`, it is `Forbidden` if the player could never get back in.
pub async fn close_session(unless_last: bool) -> Reply<()> {
    execute(Method::DELETE, &format!("session?unless_last={unless_last}"), None).await?;
    leave(ReloadReason::Left);
    Ok(())
}

pub async fn erase() -> Reply<()> {
    execute(Method::DELETE, "me", None).await?;
    leave(ReloadReason::Erased);
    Ok(())
}

fn leave(reason: ReloadReason) {
    let is_present = !owner::is_page_outdated();
    owner::forget();
    if is_present {
        settings::keep_choices();
    }
    reload_for(reason);
}

pub async fn merge_offers() -> Reply<Vec<MergeOffer>> {
    read(get("session/guests").await?)
}

pub async fn merge(offer: &MergeOffer) -> Reply<()> {
    let guest = offer.guest.id;
    // Also beforehand, in case the merge is made and its answer is lost.
    owner::copy_from(guest, offer.created_at);
    execute(Method::POST, &format!("session/guests/{guest}/merge"), None).await?;
    owner::copy_from(guest, offer.created_at);
    owner::forget_aside(guest, offer.created_at);
    reload_at(&address::here(), ReloadReason::Merged);
    Ok(())
}

//! What happens when this browser stops being the player that it was.

use leptos::prelude::*;
use parlor_shared::protocol::PlayerId;

use crate::{
    address,
    browser::Memory,
    net::Link,
    settings,
    text::t,
    ui::{self, Icon, popup},
};

/// Whose the rest of this device's storage is.
const OWNER: Memory = Memory::OfDevice("parlor.player");
/// Carries the reason for a new start across its reload.
const REASON: Memory = Memory::OfTab("parlor.farewell");

#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Farewell {
    Recovered,
    SignedOut,
    Erased,
    Banned,
}

/// Drops all that the device knows of the old player, and loads `address` or this page anew.
pub fn start_anew(reason: Farewell, address: Option<&str>) {
    // The server hangs up on the old player, which must not overwrite the reason.
    if REASON.get().is_some() {
        return;
    }
    for storage in [window().local_storage(), window().session_storage()] {
        _ = storage.ok().flatten().map(|storage| storage.clear());
    }
    // A recovered player brings settings of their own. A new guest must be able to read the reason.
    if reason != Farewell::Recovered {
        untrack(settings::keep);
    }
    REASON.set(reason.into());
    _ = address.map_or_else(|| location().reload(), |address| location().replace(address));
}

pub fn guard(link: Link) {
    if let Some(reason) = REASON.get().and_then(|reason| reason.parse().ok()) {
        REASON.clear();
        explain(reason);
    }
    Effect::new(move || _ = link.is_banned().then(|| explain(Farewell::Banned)));
    let me = Memo::new(move |_| link.me.get().map(|me| me.id));
    Effect::new(move |before: Option<Option<PlayerId>>| {
        let id = me.get()?;
        let was_another = before.flatten().is_some();
        match OWNER.get() {
            // A link that was just opened is still worth following as a new guest.
            Some(owner) if owner != id.to_string() => {
                start_anew(Farewell::SignedOut, was_another.then_some(address::HOME));
            }
            // Another tab has already made the change.
            _ if was_another => _ = location().replace(address::HOME),
            _ => _ = OWNER.set(&id.to_string()),
        }
        Some(id)
    });
}

fn explain(reason: Farewell) {
    let text = move |part| t!(format!("farewell.{}{part}", <&str>::from(reason)));
    if reason == Farewell::Recovered {
        return popup::say(text(""));
    }
    popup::open(text(""), move || {
        let recover = (reason == Farewell::SignedOut).then(|| {
            ui::face("primary", Icon::Key, t!("recover")).leads_to(address::RECOVER.into())
        });
        ui::div("stacked", vec![ui::paragraph("", text(".detail")), ui::maybe(recover)])
    });
}

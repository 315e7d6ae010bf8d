//! The codes that bring the player to another device.

use leptos::prelude::*;
use parlor_shared::protocol::api::{Device, Devices, Key};

use super::{api, own_browser};
use crate::{
    address,
    net::{Connection, IS_NEW_GUEST, Remote, api::Reply},
    platform::browser,
    text::{self, format, t},
    ui::{self, CopyField, Icon, popup},
};

/// While a pairing code is on show, the list is asked this often whether it was used.
const PAIRING_POLL_MS: u32 = 3_000;

pub fn section(devices: Remote<Devices>) -> AnyView {
    let advice = ui::live(move || {
        let has_code = devices.value().is_some_and(|devices| devices.has_recovery_code);
        ui::paragraph("caption", if has_code { t!("keys.have") } else { t!("keys.need") })
    });
    let recover =
        ui::button_look("", Icon::Devices, t!("recover")).leads_to(address::RECOVER.into());
    ui::section(t!("keys"), ui::nothing(), vec![advice, buttons(), recover])
}

/// The ways to have the player in more than this one browser.
pub fn buttons() -> AnyView {
    let pair = ui::button_look("", Icon::Qr, t!("keys.pair"));
    let pair = pair.calls("pair", || open_pairing(t!("keys.pair"), to_scan));
    vec![recovery_button(), pair, ui::maybe(own_browser::is_on_phone().then(move_button))]
        .into_any()
}

pub fn recovery_button() -> AnyView {
    ui::button_look("accent", Icon::Key, t!("keys.recovery")).calls("recovery code", || async {
        let code = api::unconfirmed_recovery_code().await?.code;
        let replaces = api::devices().await?.has_recovery_code;
        popup::open(t!("keys.recovery.title"), move || recovery(code.clone(), replaces));
        Ok(())
    })
}

/// Carries the player from a chat app to the phone's own browser, and to this screen there.
pub fn move_button() -> AnyView {
    let to_open = |code: &str| {
        let link = format!("{}#{code}", address::recover_then(&address::here()));
        vec![ui::paragraph("", t!("keys.move.detail")), own_browser::ways_to_open(&link)]
    };
    ui::button_look("", Icon::Share, t!("keys.move"))
        .calls("pair", move || open_pairing(t!("keys.move"), to_open))
}

/// The code counts as the player's only once they say that they have saved it.
fn recovery(code: String, replaces: bool) -> AnyView {
    let connection = Connection::get();
    let text = Signal::stored(code.clone());
    let label = t!("keys.recovery.label");
    let purpose = t!("keys.recovery.once");
    let field =
        view! { <CopyField id="recovery-code" icon=Icon::Key label purpose text has_lines=true /> };
    let failure = RwSignal::new(None);
    let confirm = move || {
        let code = code.clone();
        async move {
            match api::confirm_recovery_code(code).await {
                Ok(()) => {
                    connection.refetch();
                    popup::close();
                    popup::say(t!("keys.recovery.kept"));
                }
                Err(code) => _ = failure.try_set(Some(code)),
            }
            Ok(())
        }
    };
    let problem = ui::live(move || {
        ui::maybe(failure.get().map(|code| ui::paragraph("note", text::error(code))))
    });
    let saved = ui::button_look("primary", Icon::Check, t!("keys.recovery.saved"));
    let parts = vec![
        ui::paragraph("", t!("keys.recovery.detail")),
        field.into_any(),
        problem,
        saved.calls("confirm recovery code", confirm),
        ui::maybe(replaces.then(|| ui::paragraph("caption", t!("keys.replace.detail")))),
    ];
    ui::div("stacked secret", parts)
}

/// Shows a pairing code, in the way that `present` makes of it.
async fn open_pairing(title: String, present: fn(&str) -> Vec<AnyView>) -> Reply<()> {
    let before = api::devices().await?.devices;
    let key = api::pairing_code().await?;
    popup::open(title, move || pairing(&key, before.clone(), present));
    Ok(())
}

fn to_scan(code: &str) -> Vec<AnyView> {
    let place = address::in_full(address::RECOVER);
    vec![
        ui::paragraph("", t!("keys.pair.detail", address = place)),
        // In the fragment, which no request carries and so no log holds.
        ui::qr(format!("{place}#{code}")),
        ui::span("code", code.to_owned()),
    ]
}

fn pairing(key: &Key, before: Vec<Device>, present: fn(&str) -> Vec<AnyView>) -> AnyView {
    let connection = Connection::get();
    let expires_at = key.expires_at.unwrap_or_default();
    let devices = Remote::new(api::devices);
    browser::every(PAIRING_POLL_MS, move || devices.refetch());
    Effect::new(move || {
        let is_new = |device: &Device| before.iter().all(|known| known.id != device.id);
        if devices.value().is_some_and(|now| now.devices.iter().any(is_new)) {
            IS_NEW_GUEST.clear();
            connection.refetch();
            popup::close();
            popup::say(t!("keys.paired"));
        }
    });
    let mut parts = present(&key.code);
    parts.push(ui::live(move || match connection.time_until(expires_at) {
        0 => ui::paragraph("note", t!("keys.expired")),
        left => ui::paragraph("", t!("keys.expires", time = format::time_left(left))),
    }));
    ui::div("stacked", parts)
}

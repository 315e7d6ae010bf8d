//! The codes that bring the player to another device.

use leptos::prelude::*;
use parlor_shared::protocol::api::{Devices, Key};

use super::api;
use crate::{
    address,
    net::{Connection, Remote},
    platform::browser,
    text::{self, format, t},
    ui::{self, CopyField, Icon, popup},
};

/// While a pairing code is on show, the list is asked this often whether it was used.
const PAIRING_POLL_MS: u32 = 3_000;

pub fn section(devices: Remote<Devices>) -> AnyView {
    let advice = ui::live(move || {
        ui::paragraph("caption", if has_code(devices) { t!("keys.have") } else { t!("keys.need") })
    });
    let pair = ui::button_look("", Icon::Qr, t!("keys.pair")).on_press(popup::one_at_a_time(
        move || async move {
            let key = api::pairing_code().await?;
            popup::open(t!("keys.pair"), move || pairing(&key, devices));
            Ok(())
        },
    ));
    let recover =
        ui::button_look("", Icon::Devices, t!("recover")).leads_to(address::RECOVER.into());
    ui::section(t!("keys"), ui::nothing(), vec![advice, recovery_button(devices), pair, recover])
}

pub fn recovery_button(devices: Remote<Devices>) -> AnyView {
    let show = move || async move {
        let code = api::unconfirmed_recovery_code().await?.code;
        let replaces = api::devices().await?.has_recovery_code;
        popup::open(t!("keys.recovery.title"), move || recovery(code.clone(), replaces, devices));
        Ok(())
    };
    ui::button_look("accent", Icon::Key, t!("keys.recovery")).on_press(popup::one_at_a_time(show))
}

fn has_code(devices: Remote<Devices>) -> bool {
    devices.value().is_some_and(|devices| devices.has_recovery_code)
}

/// The code counts as the player's only once they say that they have saved it.
fn recovery(code: String, replaces: bool, devices: Remote<Devices>) -> AnyView {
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
                    devices.refetch();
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
        saved.on_press(popup::one_at_a_time(confirm)),
        ui::maybe(replaces.then(|| ui::paragraph("caption", t!("keys.replace.detail")))),
    ];
    ui::div("stacked secret", parts)
}

fn pairing(Key { code, expires_at }: &Key, devices: Remote<Devices>) -> AnyView {
    let connection = Connection::get();
    let expires_at = expires_at.unwrap_or_default();
    let newest = move || Some(devices.value()?.devices.first()?.id.clone());
    let before = untrack(newest);
    browser::every(PAIRING_POLL_MS, move || devices.refetch());
    Effect::new(move || {
        if before.is_some() && newest() != before {
            popup::close();
            popup::say(t!("keys.paired"));
        }
    });
    let life = ui::live(move || match connection.time_until(expires_at) {
        0 => ui::paragraph("note", t!("keys.expired")),
        left => ui::paragraph("", t!("keys.expires", time = format::time_left(left))),
    });
    let place = address::in_full(address::RECOVER);
    let parts = vec![
        ui::paragraph("", t!("keys.pair.detail", address = place)),
        // In the fragment, which no request carries and so no log holds.
        ui::qr(format!("{place}#{code}")),
        ui::span("code", code.clone()),
        life,
    ];
    ui::div("stacked", parts)
}

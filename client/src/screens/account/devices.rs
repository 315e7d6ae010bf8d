//! The ways to bring the player to another device, and the devices that they are on.

use std::sync::Arc;

use leptos::prelude::*;
use parlor_shared::{
    day::Day,
    protocol::api::{Device, Devices, Key},
};

use crate::{
    address, browser,
    net::{Link, Remote, api},
    screens::people::{self, Farewell},
    text::{format, t},
    ui::{self, CopyField, Icon, popup},
};

/// While a pairing code is on show, the list is asked this often whether it was used.
const PAIRING_POLL_MS: u32 = 3_000;

pub fn sections() -> AnyView {
    let devices = Remote::new(api::devices);
    let has_code = move || devices.value().is_some_and(|devices| devices.has_recovery_code);
    let advice = ui::live(move || {
        ui::paragraph("caption", if has_code() { t!("keys.have") } else { t!("keys.need") })
    });
    let recovery = ui::face("accent", Icon::Key, t!("keys.recovery")).on_press(move || {
        let make = move || popup::attempt(show_recovery_code(devices));
        if !untrack(has_code) {
            return make();
        }
        let (question, detail) = (t!("keys.replace.question"), t!("keys.replace.detail"));
        popup::confirm(question, detail, t!("keys.replace"), Arc::new(make));
    });
    let pair = ui::face("", Icon::Qr, t!("keys.pair")).on_press(move || {
        popup::attempt(async move {
            let key = api::pairing_code().await?;
            popup::open(t!("keys.pair"), move || pairing(&key, devices));
            Ok(())
        });
    });
    let recover = ui::face("", Icon::Devices, t!("recover")).leads_to(address::RECOVER.into());
    let list = ui::when_loaded(devices, move |known| {
        ui::div("rows", known.devices.iter().map(|device| row(device, &known, devices)).collect())
    });
    vec![
        ui::section(t!("keys"), ui::nothing(), vec![advice, recovery, pair, recover]),
        ui::section(t!("devices"), ui::nothing(), vec![list]),
    ]
    .into_any()
}

async fn show_recovery_code(devices: Remote<Devices>) -> api::Reply<()> {
    let code = api::recovery_code().await?.code;
    devices.refetch();
    popup::open(t!("keys.recovery.title"), move || {
        let (label, purpose) = (t!("keys.recovery.label"), t!("keys.recovery.once"));
        let text = Signal::stored(code.clone());
        let field = view! { <CopyField id="recovery-code" icon=Icon::Key label purpose text has_lines=true /> };
        ui::div(
            "stacked secret",
            vec![ui::paragraph("", t!("keys.recovery.detail")), field.into_any()],
        )
    });
    Ok(())
}

fn pairing(Key { code, expires_at }: &Key, devices: Remote<Devices>) -> AnyView {
    let (link, expires_at) = (Link::get(), expires_at.unwrap_or_default());
    let newest = move || Some(devices.value()?.devices.first()?.id.clone());
    let before = untrack(newest);
    browser::every(PAIRING_POLL_MS, move || devices.refetch());
    Effect::new(move || {
        if before.is_some() && newest() != before {
            popup::close();
            popup::say(t!("keys.paired"));
        }
    });
    let life = ui::live(move || match link.time_until(expires_at) {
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

fn row(device: &Device, known: &Devices, devices: Remote<Devices>) -> AnyView {
    let Device { id, label, created_at, is_this } = device.clone();
    let label = if label.is_empty() { t!("devices.unknown") } else { label };
    let detail = match is_this {
        true => t!("devices.this"),
        false => t!("devices.since", day = format::day(Day::containing(created_at))),
    };
    let is_last_way_in = known.devices.len() == 1 && !known.has_recovery_code;
    let sign_out = Arc::new(move || {
        let id = id.clone();
        popup::attempt(async move {
            api::sign_out(&id).await?;
            match is_this {
                true => people::start_anew(Farewell::SignedOut, Some(address::HOME)),
                false => devices.refetch(),
            }
            Ok(())
        });
    });
    let ask = ui::face("small", Icon::Close, t!("devices.sign_out")).on_press(move || {
        let detail = if is_last_way_in { t!("devices.last") } else { t!("devices.detail") };
        popup::confirm(t!("devices.question"), detail, t!("devices.sign_out"), sign_out.clone());
    });
    ui::div("row friend device", vec![ui::captioned(label, detail), ask])
}

//! The devices that the player is on, and signing one out.

use std::sync::Arc;

use leptos::prelude::*;
use parlor_shared::protocol::{
    ErrorCode,
    api::{Device, Devices},
};

use super::{api, keys};
use crate::{
    net::{Remote, api::Reply},
    text::{format, t},
    ui::{self, Icon, pending, popup},
};

pub fn section(devices: Remote<Devices>) -> AnyView {
    let list = ui::when_loaded(devices, move |known| {
        ui::div("rows", known.devices.into_iter().map(|device| row(device, devices)).collect())
    });
    ui::section(t!("devices"), ui::nothing(), vec![list])
}

fn row(device: Device, devices: Remote<Devices>) -> AnyView {
    let Device { id, label, created_at, is_this, .. } = device;
    let label = if label.is_empty() { t!("devices.unknown") } else { label };
    let detail = if is_this {
        t!("devices.this")
    } else {
        t!("devices.since", day = format::moment(created_at))
    };
    let ask = ui::button_look("small", Icon::Close, t!("devices.sign_out"))
        .calls(&format!("ask about {id}"), move || ask(id.clone(), devices));
    ui::div("row friend device", vec![ui::captioned(label, detail), ask])
}

/// The list on show may be old, so the server is asked which question is the true one.
async fn ask(id: String, devices: Remote<Devices>) -> Reply<()> {
    let present = api::devices().await?.devices.into_iter().find(|device| device.id == id);
    devices.refetch();
    match present {
        Some(device) if device.is_last => warn_of_last(device, devices),
        Some(device) => {
            let go = Arc::new(move || sign_out(device.clone(), true, devices));
            popup::confirm(
                t!("devices.question"),
                t!("devices.detail"),
                t!("devices.sign_out"),
                go,
            );
        }
        None => {}
    }
    Ok(())
}

fn warn_of_last(device: Device, devices: Remote<Devices>) {
    popup::open(t!("devices.question"), move || {
        let device = device.clone();
        let retry_now =
            ui::button_look("danger", Icon::Close, t!("devices.last.yes")).on_press(move || {
                popup::close();
                sign_out(device.clone(), false, devices);
            });
        let warning = ui::paragraph("note", t!("devices.last"));
        ui::div("stacked", vec![warning, keys::recovery_button(), retry_now])
    });
}

fn sign_out(device: Device, unless_last: bool, devices: Remote<Devices>) {
    pending::run(&format!("sign out {}", device.id), async move {
        let signed_out = if device.is_this {
            api::close_session(unless_last).await
        } else {
            api::sign_out(&device.id, unless_last).await.inspect(|()| devices.refetch())
        };
        match signed_out {
            // It became the last while the question was open.
            Err(ErrorCode::Forbidden) if unless_last => {
                devices.refetch();
                warn_of_last(device, devices);
                Ok(())
            }
            other => other,
        }
    });
}

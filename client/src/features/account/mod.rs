//! The player's name, audience, devices and data.

mod api;
mod devices;
mod guests;
mod identity;
mod keys;
mod merge;
mod name;
mod own_browser;
mod privacy;
pub mod recover;
mod reminder;
mod welcome;

use std::sync::Arc;

use leptos::prelude::*;

pub use self::{
    identity::guard,
    name::was_cut,
    reminder::{remind_again, reminder},
    welcome::welcome,
};
use crate::{
    address,
    net::Remote,
    text::t,
    ui::{self, Icon, pending, popup},
};

pub fn screen() -> AnyView {
    let devices = Remote::new(api::devices);
    let content = vec![
        name::form(),
        guests::section(),
        privacy::section(),
        keys::section(devices),
        devices::section(devices),
        data(),
    ];
    ui::page(t!("account"), address::HOME.into(), content.into_any())
}

fn data() -> AnyView {
    let download =
        ui::button_look("", Icon::Download, t!("data.download")).downloads(api::EXPORT.into());
    let erase = || pending::run("erase", api::erase());
    let delete = ui::button_look("danger", Icon::Bin, t!("data.delete")).on_press(move || {
        let question = t!("data.delete.question");
        let detail = t!("data.delete.detail");
        popup::confirm(question, detail, t!("data.delete.yes"), Arc::new(erase));
    });
    ui::section(t!("data"), ui::nothing(), vec![download, delete])
}

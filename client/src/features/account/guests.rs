//! The guests whom this browser has set aside, and who can still be merged.

use leptos::prelude::*;
use parlor_shared::protocol::api::MergeOffer;

use super::{api, merge};
use crate::{
    net::Remote,
    text::t,
    ui::{self, Icon},
};

pub fn section() -> AnyView {
    let offers = Remote::new(api::merge_offers);
    ui::live(move || {
        ui::maybe(offers.value().filter(|offers| !offers.is_empty()).map(|offers| {
            let rows = ui::div("rows", offers.into_iter().map(row).collect());
            let detail = ui::paragraph("caption", t!("merge.waiting.detail"));
            ui::section(t!("merge.waiting"), ui::nothing(), vec![detail, rows])
        }))
    })
}

fn row(offer: MergeOffer) -> AnyView {
    let mut parts = merge::guest(&offer);
    let ask = ui::button_look("small", Icon::Plus, t!("merge"));
    parts.push(ask.on_press(move || merge::ask(offer.clone())));
    ui::div("row friend guest", parts)
}

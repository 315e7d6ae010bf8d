//! The question whether a guest who was on this device is the player too.

use leptos::prelude::*;
use parlor_shared::protocol::{ErrorCode, api::MergeOffer};

use super::api;
use crate::{
    text::{self, t},
    ui::{self, Icon, lazy, popup},
};

/// Closing the sheet is a no, and the question can be asked again under Account.
pub fn ask(offer: MergeOffer) {
    popup::open(t!("merge.question"), move || {
        let offer = offer.clone();
        lazy!(menus, question(offer), offer: MergeOffer)
    });
}

/// The guest's face and name, over what they have.
pub fn guest(offer: &MergeOffer) -> Vec<AnyView> {
    let counts = [
        ("merge.games", offer.runs.into()),
        ("merge.coins", offer.coins),
        ("friends.count", offer.friends.into()),
        ("merge.presets", offer.presets.into()),
    ];
    let had = counts.into_iter().filter(|&(_, count)| count > 0);
    let had: Vec<_> = had.map(|(key, count)| t!(key, count = count)).collect();
    vec![ui::avatar(&offer.guest), ui::captioned(offer.guest.name.clone(), had.join(" · "))]
}

fn question(offer: MergeOffer) -> AnyView {
    let who = ui::div("row friend guest", guest(&offer));
    let failure = RwSignal::new(None);
    let merge = ui::button_look("accent", Icon::Check, t!("merge.yes")).calls("merge", move || {
        let offer = offer.clone();
        async move {
            failure.try_set(api::merge(&offer).await.err());
            Ok(())
        }
    });
    let detail = ui::live(move || match failure.get() {
        None => ui::paragraph("", t!("merge.detail")),
        Some(ErrorCode::NotFound) => ui::paragraph("note", t!("merge.gone")),
        Some(ErrorCode::Forbidden) => ui::paragraph("note", t!("merge.refused")),
        Some(ErrorCode::Full | ErrorCode::TooLarge) => ui::paragraph("note", t!("merge.full")),
        Some(code) => ui::paragraph("note", text::error(code)),
    });
    let parts = vec![
        who,
        view! { <div aria-live="polite">{detail}</div> }.into_any(),
        merge,
        ui::button_look("", Icon::Close, t!("merge.no")).on_press(popup::close),
        ui::paragraph("caption", t!("merge.no.detail")),
    ];
    ui::div("stacked", parts)
}

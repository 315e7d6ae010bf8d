//! Tells the player what waits on the device, and what has become of it.

use leptos::prelude::*;

use super::{
    storage::{self, State},
    uploads,
};
use crate::{
    net::Connection,
    text::t,
    ui::{self, Icon, form},
};

pub fn view() -> AnyView {
    let connection = Connection::get();
    ui::live(move || {
        storage::follow();
        let (refused, waiting): (Vec<_>, Vec<_>) =
            storage::runs(State::Finished).into_iter().partition(|&run| uploads::is_refused(run));
        let mut cards = Vec::new();
        if connection.is_lost() || !waiting.is_empty() {
            let title = match waiting.len() {
                0 => t!("offline.works"),
                count => t!("offline.waiting", count = count),
            };
            let detail = if connection.is_lost() { t!("offline.needs") } else { t!("saving") };
            cards.push(card(Icon::Offline, title, detail, ui::nothing()));
        }
        if storage::is_full() {
            cards.push(card(
                Icon::Alert,
                t!("offline.full"),
                t!("offline.full.detail"),
                ui::nothing(),
            ));
        }
        if !refused.is_empty() {
            let title = t!("offline.refused", count = refused.len());
            let discard =
                move || refused.iter().for_each(|&run| storage::remove(State::Finished, run));
            let discard = form::after_asking(Icon::Bin, "offline.discard", "", discard);
            cards.push(card(Icon::Alert, title, t!("offline.refused.detail"), discard));
        }
        if storage::was_cleared() {
            let close = ui::button_look("round", Icon::Close, t!("close")).on_press(|| {
                storage::forget_runs();
                storage::notify();
            });
            cards.push(card(
                Icon::Alert,
                t!("offline.cleared"),
                t!("offline.cleared.detail"),
                close,
            ));
        }
        cards.into_any()
    })
}

fn card(icon: Icon, title: String, detail: String, action: AnyView) -> AnyView {
    view! { <div class="card offline-notice" role="status">{icon.view()} {ui::captioned(title, detail)} {action}</div> }
        .into_any()
}

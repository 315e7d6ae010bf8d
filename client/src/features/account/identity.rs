//! Tells the player why this browser has stopped being the one that it was.

use leptos::prelude::*;
use parlor_shared::protocol::{Me, PlayerId};

use super::{api, merge};
use crate::{
    address,
    net::{Connection, ReloadReason},
    platform::site,
    text::t,
    ui::{self, Icon, pending, popup},
};

pub fn guard(connection: Connection) {
    Effect::new(move || {
        if connection.is_banned() {
            let mut detail = t!("farewell.banned.detail");
            let contact = untrack(site::get).contact;
            if !contact.is_empty() {
                detail = format!("{detail} {}", t!("site.contact", contact = contact));
            }
            show(t!("farewell.banned"), detail, false);
        }
    });
    let id = Memo::new(move |_| connection.me.get().map(|me| me.id));
    Effect::new(move |before: Option<Option<PlayerId>>| {
        let id = id.get()?;
        if before.flatten().is_some() {
            // Another tab has changed the cookie.
            _ = location().replace(address::HOME);
        } else if let Some(reason) = ReloadReason::take() {
            explain(reason, connection.me.get_untracked()?);
        }
        Some(id)
    });
}

fn explain(reason: ReloadReason, me: Me) {
    match reason {
        ReloadReason::Recovered => pending::run("find guests", async move {
            match api::merge_offers().await?.into_iter().next() {
                Some(offer) => merge::ask(offer),
                None => popup::say(t!("farewell.recovered", name = me.name)),
            }
            Ok(())
        }),
        ReloadReason::Merged => popup::say(t!("merge.done")),
        ReloadReason::Left => popup::say(t!("farewell.left", name = me.name)),
        ReloadReason::SignedOut => {
            let detail = t!("farewell.signed_out.detail", name = me.name);
            show(t!("farewell.signed_out"), detail, true);
        }
        ReloadReason::Erased => {
            show(t!("farewell.erased"), t!("farewell.erased.detail", name = me.name), false);
        }
    }
}

fn show(title: String, detail: String, offers_sign_in: bool) {
    popup::open(title, move || {
        let sign_in = offers_sign_in.then(|| {
            ui::button_look("primary", Icon::Key, t!("recover")).leads_to(address::RECOVER.into())
        });
        ui::div("stacked", vec![ui::paragraph("", detail.clone()), ui::maybe(sign_in)])
    });
}

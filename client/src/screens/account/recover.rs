//! Bringing a player to this device with a recovery or pairing code.

use std::sync::Arc;

use leptos::prelude::*;
use parlor_shared::protocol::{ErrorCode, Me};

use crate::{
    address, browser,
    net::{Company, Link, api},
    screens::people::{self, Farewell},
    text::{self, t},
    ui::{self, Icon, popup},
};

pub fn screen() -> AnyView {
    let (link, company) = (Link::get(), Company::get());
    let scanned = address::code_in(&location().hash().unwrap_or_default()).unwrap_or_default();
    // The code must not stay in the browser's history.
    browser::rename_address(address::RECOVER);
    let failure = RwSignal::new(None);
    let take = move |code: String| {
        failure.set(None);
        let recover = move || {
            let code = code.clone();
            popup::attempt(async move {
                match api::recover(code).await {
                    Ok(_) => people::start_anew(Farewell::Recovered, Some(address::HOME)),
                    Err(code) => _ = failure.try_set(Some(code)),
                }
                Ok(())
            });
        };
        let has_friends = !untrack(|| company.friends()).is_empty();
        popup::attempt(async move {
            match link.me.get_untracked() {
                Some(me) if has_friends || has_played(&me).await? => {
                    let question = t!("recover.question", name = me.name);
                    popup::confirm(
                        question,
                        t!("recover.loss"),
                        t!("recover.yes"),
                        Arc::new(recover),
                    );
                }
                Some(_) => recover(),
                None if untrack(|| link.is_banned()) => recover(),
                None => return Err(ErrorCode::Unavailable),
            }
            Ok(())
        });
    };
    let problem = ui::live(move || {
        ui::maybe(failure.get().map(|code| match code {
            ErrorCode::NotFound | ErrorCode::Unauthorized | ErrorCode::BadRequest => {
                ui::paragraph("note", t!("recover.wrong"))
            }
            code => ui::paragraph("note", text::error(code)),
        }))
    });
    let content = vec![
        ui::notice(Icon::Devices, t!("recover.title"), t!("recover.detail"), ui::nothing()),
        ui::code_form(t!("recover.code"), t!("recover.go"), scanned, Box::new(take)),
        view! { <div role="alert">{problem}</div> }.into_any(),
    ];
    ui::page(t!("recover"), address::ACCOUNT.into(), content.into_any())
}

async fn has_played(me: &Me) -> api::Reply<bool> {
    Ok(!api::finished_runs(me.id, None).await?.runs.is_empty())
}

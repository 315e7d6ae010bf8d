//! Where a club's link leads.

use leptos::prelude::*;
use parlor_shared::protocol::{ClubRole, ErrorCode, api::ClubSummary};

use super::{
    api::{self, Change},
    forms::{self, JoiningFields},
};
use crate::{
    address,
    net::{Connection, Remote},
    platform::{
        browser,
        navigation::{self, parameter},
    },
    text::t,
    ui::{self, Icon},
};

/// Someone who waits outside gets no pushes.
const POLL_MS: u32 = 4000;

pub fn screen() -> AnyView {
    let code = parameter("code");
    let club = Remote::new(move || api::look_up(code.get()));
    let role = Memo::new(move |_| club.value().map(|club| club.role));
    Effect::new(move || {
        if let Some(club) = club.value().filter(|club| club.role >= Some(ClubRole::Member)) {
            navigation::replace(&address::club(club.id));
        }
    });
    browser::every(POLL_MS, move || {
        if role.get_untracked() == Some(Some(ClubRole::Asking)) && !document().hidden() {
            club.refetch();
        }
    });
    let heading = ui::live(move || match club.reply() {
        None => ui::loading(),
        Some(Ok(club)) => heading(club),
        Some(Err(ErrorCode::NotFound)) => {
            let list =
                ui::button_look("", Icon::Trophy, t!("clubs")).turns_to(address::CLUBS.into());
            ui::notice(Icon::Alert, t!("club.unknown"), t!("club.unknown.detail"), list)
        }
        Some(Err(code)) => ui::failure(code, Callback::new(move |()| club.refetch())),
    });
    // Apart from the heading, so that a new count of members does not clear what is typed.
    let action = ui::live(move || match role.get() {
        Some(None) => untrack(|| form(club, code)),
        Some(Some(ClubRole::Asking)) => untrack(|| withdraw_button(club)),
        _ => ui::nothing(),
    });
    ui::page(t!("club.join"), address::HOME.into(), ui::div("stacked", vec![heading, action]))
}

fn heading(club: ClubSummary) -> AnyView {
    let detail = match club.role {
        Some(ClubRole::Asking) => t!("clubs.waiting"),
        Some(ClubRole::Barred) => t!("club.barred.you"),
        _ => t!("club.invitation", count = club.members),
    };
    let icon = if club.role == Some(ClubRole::Barred) { Icon::Lock } else { Icon::Trophy };
    ui::notice(icon, club.name, detail, ui::nothing())
}

fn form(club: Remote<ClubSummary>, code: Memo<String>) -> AnyView {
    let fields = JoiningFields::new();
    let needs_approval = club.value().is_some_and(|club| club.needs_approval);
    let action = if needs_approval { t!("club.ask") } else { t!("club.join.yes") };
    let connection = Connection::get();
    forms::CALLS.form(vec![fields.view()], action, move || {
        let call = api::join(code.get_untracked(), fields.value());
        async move { call.await.map(|_| connection.refetch()) }
    })
}

fn withdraw_button(club: Remote<ClubSummary>) -> AnyView {
    let connection = Connection::get();
    let (Some(club), Some(me)) = (club.value(), connection.me.get()) else { return ui::nothing() };
    ui::form::after_asking(Icon::Undo, "club.withdraw", &club.name, move || {
        forms::send(async move {
            api::apply(club.id, Change::Remove(me.id)).await.map(|()| connection.refetch())
        });
    })
}

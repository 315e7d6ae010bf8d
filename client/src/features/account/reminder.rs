//! Suggests keeping an account that has something to lose, and lives in this browser alone.

use leptos::prelude::*;
use parlor_shared::day::Day;

use super::{api, keys};
use crate::platform::site;
use crate::{
    net::{Connection, Remote},
    platform::browser::StorageKey,
    text::t,
    ui::{self, Icon, lazy, popup},
};

/// The day from which to ask again.
const NEXT: StorageKey = StorageKey::Local("parlor.keep_reminder");
const DAYS_OF_REST: i32 = 7;

pub fn reminder(has_progress: Memo<bool>) -> AnyView {
    let connection = Connection::get();
    ui::live(move || {
        if !has_progress.get() {
            return ui::nothing();
        }
        let today = site::day_at(untrack(|| connection.time()));
        let is_resting =
            NEXT.get().and_then(|day| day.parse().ok()).is_some_and(|next| today < next);
        ui::maybe((!is_resting).then(|| untrack(|| unless_kept(today))))
    })
}

/// For when the player has come to have more to lose.
pub fn remind_again() {
    NEXT.clear();
}

fn unless_kept(today: Day) -> AnyView {
    let devices = Remote::new(api::devices);
    let is_closed = RwSignal::new(false);
    let is_due = Memo::new(move |_| {
        let is_kept = devices.value().map(|it| it.has_recovery_code || it.devices.len() > 1)?;
        Some(!is_kept && !is_closed.get())
    });
    Effect::new(move || {
        if is_due.get() == Some(false) {
            NEXT.set(&today.plus(DAYS_OF_REST).to_string());
        }
    });
    ui::live(move || ui::maybe((is_due.get() == Some(true)).then(|| card(is_closed))))
}

fn card(is_closed: RwSignal<bool>) -> AnyView {
    let keep = ui::button_look("accent", Icon::Key, t!("reminder.yes"))
        .on_press(|| popup::open(t!("keys"), || lazy!(menus, ways_to_keep())));
    let later =
        ui::button_look("", Icon::Clock, t!("callout.later")).on_press(move || is_closed.set(true));
    let words = ui::captioned(t!("keys"), t!("reminder"));
    ui::div("card stacked reminder", vec![words, ui::div("actions", vec![later, keep])])
}

fn ways_to_keep() -> AnyView {
    ui::div("stacked", vec![ui::paragraph("", t!("keys.need")), keys::buttons()])
}

//! The player's face and streak, and the week behind it.

use leptos::prelude::*;
use parlor_shared::protocol::{
    Player,
    api::{Attempt, Dailies},
};

use crate::{
    address,
    features::sharing,
    net::{Connection, Remote},
    text::{format, t},
    ui::{self, Icon},
};

const WEEK: i32 = 7;

pub fn in_words(today: Option<&Dailies>) -> String {
    match today.map_or(0, |today| today.streak) {
        0 => t!("streak.start"),
        days => t!("streak.days", count = days),
    }
}

/// For the corner of the header.
pub fn badge(today: Remote<Dailies>) -> AnyView {
    let connection = Connection::get();
    ui::live(move || {
        ui::maybe(today.value().map(|Dailies { streak, .. }| {
            let face =
                connection.me.get().map(|me| ui::avatar(&Player { id: me.id, name: me.name }));
            let label = t!("streak.yours", count = streak);
            view! {
                <a class="button me" class:lit={streak > 0} href=address::PROFILE aria-label=label>
                    {ui::maybe(face)} {Icon::Fire.view()} {format::number(streak.into())}
                </a>
            }
            .into_any()
        }))
    })
}

/// A flame for each of the last seven days, lit where a daily was finished.
pub fn week(today: Remote<Dailies>) -> AnyView {
    ui::live(move || {
        let today = today.value();
        let day = |ago: i32| today.as_ref().map(|today| (today, today.day.plus(-ago)));
        let is_lit = |ago| day(ago).is_some_and(|(today, day)| today.recent_days.contains(&day));
        let flame = |ago| {
            let weekday = day(ago).map(|(_, day)| day.number() - day.monday().number() + 1);
            let letter = weekday.map(|weekday| t!(format!("weekday.{weekday}")));
            let parts = vec![Icon::Fire.view(), ui::span("caption", letter.unwrap_or_default())];
            ui::div(if is_lit(ago) { "lit" } else { "" }, parts)
        };
        let label = t!("streak.week", count = (0..WEEK).filter(|&ago| is_lit(ago)).count());
        let flames: Vec<_> = (0..WEEK).rev().map(flame).collect();
        let share = today.clone().filter(|today| {
            today.games.iter().any(|it| matches!(it.attempt, Attempt::Finished { .. }))
        });
        let share = share.map(|today| {
            ui::button_look("accent", Icon::Share, t!("home.share"))
                .on_press(move || sharing::open_day(today.clone()))
        });
        view! {
            <div class="card week">
                {ui::captioned(in_words(today.as_ref()), t!("streak.rule"))}
                <div class="flames" role="img" aria-label=label>{flames}</div>
                {ui::maybe(share)}
            </div>
        }
        .into_any()
    })
}

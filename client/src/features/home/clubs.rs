//! How the day stands in the player's clubs.

use leptos::prelude::*;

use crate::{
    features::clubs,
    net::{Connection, Remote},
    text::t,
    ui::{self, lazy},
};

/// Nothing is asked of the server for a player who has never joined one.
pub fn section() -> AnyView {
    let connection = Connection::get();
    let has_clubs = Memo::new(move |_| connection.me.get().is_some_and(|me| me.has_clubs));
    ui::live(move || {
        ui::maybe(has_clubs.get().then(|| untrack(|| ui::when_ready(lazy!(extras, tiles())))))
    })
}

fn tiles() -> AnyView {
    let own = Remote::new(clubs::api::own_clubs);
    ui::live(move || {
        ui::maybe(own.value().filter(|own| !own.is_empty()).map(|own| {
            let tiles = ui::div("cards", own.iter().map(clubs::tile).collect());
            ui::section(t!("clubs.yours"), ui::nothing(), vec![tiles])
        }))
    })
}

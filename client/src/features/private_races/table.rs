//! A race's table, and the player's own place in it.

use leptos::prelude::*;
use parlor_shared::protocol::{Lobby, TableRow};

use crate::{
    address,
    features::friends,
    net::Connection,
    text::t,
    ui::{self, Icon},
};

const LEADERS: usize = 5;

/// How many places the row has risen or fallen by.
pub fn movement(row: &TableRow) -> AnyView {
    let (class, key, places) = match row.last_place {
        Some(last) if last > row.place => ("movement up", "race.rose", last - row.place),
        Some(last) if last < row.place => ("movement down", "race.fell", row.place - last),
        _ => return ui::nothing(),
    };
    view! {
        <span class=class role="img" aria-label=t!(key, count = places)>{Icon::Forward.view()} {places.to_string()}</span>
    }
    .into_any()
}

pub fn own_row(lobby: &Lobby) -> Option<&TableRow> {
    lobby.table.iter().find(|row| Connection::get().is_me(row.player.id))
}

/// The player's place in large type.
pub fn standing(lobby: &Lobby) -> AnyView {
    let Some(row) = own_row(lobby) else { return ui::nothing() };
    let place = t!("race.place_of", place = row.place, total = lobby.counts.ranked);
    let points =
        t!("race.standing", points = t!("race.points", count = row.points), gained = row.gained);
    view! {
        <div class="card standing" role="status">
            <strong>{place} " " {movement(row)}</strong>
            <span class="caption">{points}</span>
        </div>
    }
    .into_any()
}

/// The leaders and the player, with a way to the rest.
pub fn leaders(lobby: &Lobby) -> AnyView {
    let own = own_row(lobby).filter(|own| !lobby.table.iter().take(LEADERS).any(|row| row == *own));
    let all = ui::button_look("small", Icon::Trophy, t!("race.all_results"))
        .leads_to(address::lobby(&lobby.code) + "/results");
    let title = t!("race.table_after", count = lobby.scored);
    ui::section(title, all, vec![rows(lobby.table.iter().take(LEADERS).chain(own))])
}

pub fn rows<'a>(rows: impl IntoIterator<Item = &'a TableRow>) -> AnyView {
    let row = |row: &TableRow| {
        let is_mine = Connection::get().is_me(row.player.id);
        view! {
            <li class="row" class:mine=is_mine>
                {rank(Some(row.place))}
                {friends::person_button(&row.player, None, None)}
                {movement(row)}
                <span class="figure">{row.points.to_string()}</span>
            </li>
        }
        .into_any()
    };
    let rows: Vec<_> = rows.into_iter().map(row).collect();
    view! { <ol class="rows">{rows}</ol> }.into_any()
}

pub fn rank(place: Option<u32>) -> AnyView {
    let place = place.map(|place| place.to_string());
    view! { <span class="rank" data-rank=place.clone()>{place.clone()}</span> }.into_any()
}

//! The player, their friends, and the ways to both.

use leptos::prelude::*;
use parlor_shared::protocol::api::Dailies;

use super::streak;
use crate::{
    address,
    features::friends::{self, Friends},
    net::{Connection, Remote},
    text::t,
    ui::{self, Icon},
};

const MOST_FRIENDS: usize = 3;

pub fn friends() -> AnyView {
    let friends = Friends::get();
    let online = ui::live(move || {
        let friends = friends.in_order();
        let online = friends.iter().filter(|friend| friend.is_online).take(MOST_FRIENDS);
        match online.map(friends::friend_row).collect::<Vec<_>>() {
            rows if rows.is_empty() => ui::nothing(),
            rows => ui::div("cards", rows),
        }
    });
    let list = ui::live(move || {
        let list = friends.known();
        let detail = match (list.asking.len(), list.friends.len()) {
            (0, 0) => t!("friends.purpose"),
            (0, count) => t!("friends.count", count = count),
            (count, _) => t!("friends.waiting", count = count),
        };
        tile(Icon::Friends, t!("friends"), detail, address::FRIENDS)
    });
    let race = tile(Icon::Race, t!("race"), t!("race.purpose"), address::RACES);
    let clubs = tile(Icon::Trophy, t!("home.clubs"), t!("clubs.purpose"), address::CLUBS);
    ui::section(
        t!("home.together"),
        ui::nothing(),
        vec![online, ui::div("cards", vec![list, race, clubs])],
    )
}

pub fn you(today: Remote<Dailies>) -> AnyView {
    let connection = Connection::get();
    let profile = ui::live(move || {
        let detail = streak::in_words(today.value().as_ref());
        tile(Icon::Fire, t!("profile"), detail, address::PROFILE)
    });
    let account = ui::live(move || {
        let name = connection.me.get().map(|me| me.name).unwrap_or_default();
        tile(Icon::Person, t!("account"), name, address::ACCOUNT)
    });
    let tiles = vec![
        profile,
        tile(Icon::Clock, t!("history.title"), t!("history.replays"), address::HISTORY),
        tile(Icon::Calendar, t!("archive"), t!("archive.purpose"), address::ARCHIVE),
        account,
    ];
    ui::section(t!("you"), ui::nothing(), vec![ui::div("cards pairs", tiles)])
}

fn tile(icon: Icon, title: String, detail: String, address: &str) -> AnyView {
    let parts = vec![ui::div("tile-icon", vec![icon.view()]), ui::captioned(title, detail)];
    ui::link("button tile", address.into(), parts)
}

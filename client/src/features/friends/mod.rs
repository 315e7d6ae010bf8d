//! The player's friends, live, and the ways to more of them.

pub mod api;
mod callouts;
pub mod link;
mod person;
mod rows;
mod state;

use leptos::prelude::*;
use parlor_shared::protocol::Player;

use self::api::FriendAction;
pub use self::{
    callouts::callouts,
    person::{menu, open_menu, person_button},
    rows::friend_row,
    state::Friends,
};
use crate::{
    address,
    features::audience::Audience,
    platform::navigation,
    text::t,
    ui::{self, Icon},
};

pub fn screen() -> AnyView {
    let friends = Friends::get();
    let audience = Audience::get();
    let code = Memo::new(move |_| friends.known().friend_code);
    let own_code = ui::live(move || match code.get() {
        code if code.is_empty() => ui::nothing(),
        code => ui::code_card(t!("friends.code"), code.clone(), &address::friend(&code)),
    });
    let open = |code: String| navigation::go(&address::friend(&code));
    let form =
        ui::code_form(t!("friends.their_code"), t!("friends.find"), String::new(), Box::new(open));
    let content = vec![
        list(t!("friends.asking"), move || friends.known().asking, rows::request_row),
        ui::live(move || friend_rows(friends)),
        ui::section(t!("friends.add"), ui::nothing(), vec![own_code, form]),
        list(t!("friends.watching"), move || audience.watchers.get().1, watcher_row),
        list(t!("friends.asked"), move || friends.known().asked, asked_row),
        list(t!("friends.blocked"), move || friends.known().blocked, blocked_row),
    ];
    ui::page(t!("friends"), address::HOME.into(), content.into_any())
}

fn friend_rows(state: Friends) -> AnyView {
    let friends = state.in_order();
    if let Some(code) = state.failure() {
        return ui::failure(code, Callback::new(move |()| state.ask()));
    } else if state.list.read().is_none() {
        return ui::loading();
    } else if friends.is_empty() {
        return ui::notice(
            Icon::Friends,
            t!("friends.none"),
            t!("friends.none.detail"),
            ui::nothing(),
        );
    }
    let wall = friends.iter().any(|friend| friend.playing.is_some()).then(|| {
        ui::link(
            "aside",
            address::WALL.into(),
            vec![ui::span("", t!("wall.all")), Icon::Forward.view()],
        )
    });
    let rows = ui::div("rows", friends.iter().map(rows::friend_row).collect());
    ui::section(t!("friends.count", count = friends.len()), ui::maybe(wall), vec![rows])
}

/// A section that shows only while someone is in it.
fn list(
    title: String,
    players: impl Fn() -> Vec<Player> + Send + 'static,
    row: fn(&Player) -> AnyView,
) -> AnyView {
    ui::live(move || match players() {
        players if players.is_empty() => ui::nothing(),
        players => {
            let rows = ui::div("rows", players.iter().map(row).collect());
            ui::section(title.clone(), ui::nothing(), vec![rows])
        }
    })
}

fn watcher_row(player: &Player) -> AnyView {
    ui::div("row friend", vec![person::person_button(player, None, None)])
}

fn asked_row(player: &Player) -> AnyView {
    undo_row(player, t!("friends.withdraw"), FriendAction::Remove)
}

fn blocked_row(player: &Player) -> AnyView {
    let mut player = player.clone();
    // A program can block an id without giving a name.
    if player.name.is_empty() {
        player.name = t!("person.unnamed", id = player.id);
    }
    undo_row(&player, t!("person.unblock"), FriendAction::Unblock)
}

fn undo_row(player: &Player, label: String, action: FriendAction) -> AnyView {
    let person = person::person_button(player, None, None);
    let undo = person::action_button(ui::button_look("small", Icon::Undo, label), player, action);
    ui::div("row friend", vec![person, undo])
}

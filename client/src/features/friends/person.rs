//! Another player: how they are shown, and what can be done about them.

use std::sync::Arc;

use leptos::prelude::*;
use parlor_shared::protocol::{Player, RunId, api::Relationship};

use super::{
    api::{self, FriendAction},
    state::Friends,
};
use crate::{
    address,
    net::{Connection, api::Reply},
    text::t,
    ui::{
        ButtonLook, Icon, avatar, button_look, div, lazy, live, maybe, pending, player_name, popup,
        span,
    },
};

/// A face, a name and what stands under it, as a button that opens the player's menu. `run` is
/// the one that the row is about.
pub fn person_button(player: &Player, detail: Option<AnyView>, run: Option<RunId>) -> AnyView {
    let mark = Connection::get().is_me(player.id).then(|| span("tag", t!("you")));
    let avatar = avatar(player);
    let name = player_name(player);
    let player = player.clone();
    view! {
        <button type="button" class="person" on:click=move |_| open_menu(&player, run)>
            {avatar}
            <span class="tile-text">
                <span class="person-name">{name} " " {maybe(mark)}</span>
                {maybe(detail)}
            </span>
        </button>
    }
    .into_any()
}

pub fn open_menu(player: &Player, run: Option<RunId>) {
    let player = player.clone();
    popup::open(player.name.clone(), move || {
        let player = player.clone();
        lazy!(menus, menu(player, run), player: Player, run: Option<RunId>)
    });
}

pub fn menu(player: Player, run: Option<RunId>) -> AnyView {
    let friends = Friends::get();
    live(move || div("stacked", choices(friends, &player, run)))
}

/// A button that does it at once.
pub fn action_button(look: ButtonLook, player: &Player, action: FriendAction) -> AnyView {
    let player = player.clone();
    look.calls(&call_name(&player), move || act_on(player.clone(), action))
}

/// A double tap must not both accept a player and decline them.
fn call_name(player: &Player) -> String {
    format!("act on {}", player.id)
}

/// Does it, and says so.
async fn act_on(player: Player, action: FriendAction) -> Reply<()> {
    let name = player.name.clone();
    popup::close();
    api::act_on(player, action).await?;
    popup::say(match action {
        FriendAction::Ask => t!("offer.asked"),
        FriendAction::Accept => t!("person.accepted", name = name),
        FriendAction::Remove => t!("person.parted", name = name),
        FriendAction::Block => t!("person.blocked", name = name),
        FriendAction::Unblock => t!("person.unblocked", name = name),
        FriendAction::Report(_) => t!("person.reported"),
    });
    Ok(())
}

fn choices(friends: Friends, player: &Player, run: Option<RunId>) -> Vec<AnyView> {
    let relationship = friends.relationship(player.id);
    let id = player.id;
    let at_once =
        |class, icon, label, action| action_button(button_look(class, icon, label), player, action);
    let after_asking = |icon, key: &'static str, action| {
        let player = player.clone();
        let text = move |part| t!(format!("person.{key}{part}"));
        button_look("", icon, text("")).on_press(move || {
            let question = t!(format!("person.{key}.question"), name = player.name);
            let player = player.clone();
            // It may follow another action that is still under way, and must not be dropped.
            let name = format!("{key} {}", player.id);
            let go = move || pending::run(&name, act_on(player.clone(), action));
            popup::confirm(question, text(".detail"), text(""), Arc::new(go));
        })
    };
    let can_watch = friends.friend(id).is_some_and(|friend| friend.can_watch);
    let mut choices = Vec::new();
    if can_watch {
        let watch = address::in_race(&address::watch_player(id));
        choices.push(button_look("primary", Icon::Eye, t!("watch")).leads_to(watch));
    }
    if let Some(run) = run.filter(|_| can_watch || relationship == Relationship::Own) {
        let replay = address::in_race(&address::replay(run));
        choices.push(button_look("", Icon::Play, t!("replay")).leads_to(replay));
    }
    if matches!(relationship, Relationship::Own | Relationship::Friend) {
        choices.push(button_look("", Icon::Person, t!("profile")).leads_to(address::player(id)));
    }
    choices.extend(match relationship {
        Relationship::Own => return choices,
        Relationship::Friend => Some(after_asking(Icon::Minus, "remove", FriendAction::Remove)),
        Relationship::Asking => {
            Some(at_once("primary", Icon::Check, t!("friends.accept"), FriendAction::Accept))
        }
        Relationship::Stranger => {
            Some(at_once("", Icon::Plus, t!("person.add"), FriendAction::Ask))
        }
        Relationship::Asked | Relationship::Blocked => None,
    });
    choices.push(match relationship {
        Relationship::Blocked => {
            at_once("", Icon::Block, t!("person.unblock"), FriendAction::Unblock)
        }
        _ => after_asking(Icon::Block, "block", FriendAction::Block),
    });
    choices.push(after_asking(Icon::Flag, "report", FriendAction::Report(None)));
    // A private race's results are on no leaderboard.
    if run.is_some() && address::race_code(&address::here()).is_none() {
        choices.push(after_asking(Icon::Flag, "report_result", FriendAction::Report(run)));
    }
    choices
}

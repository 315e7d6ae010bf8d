//! Another player: how they are shown, and what can be done about them.

use std::sync::Arc;

use leptos::prelude::*;
use parlor_shared::protocol::{Player, RunId, api::Tie};

use super::{
    api::{self, Deed},
    state::Company,
};
use crate::{
    address,
    net::Link,
    text::t,
    ui::{Icon, avatar, div, face, lazy, live, maybe, popup, span},
};

/// A face, a name and what stands under it, as a button that opens the player's menu. `run` is
/// the one that the row is about.
pub fn person_button(player: &Player, detail: Option<AnyView>, run: Option<RunId>) -> AnyView {
    let mark = Link::get().is_me(player.id).then(|| span("tag", t!("you")));
    let (avatar, name, player) = (avatar(player), player.name.clone(), player.clone());
    view! {
        <button type="button" class="person" on:click=move |_| open_menu(&player, run)>
            {avatar}
            <span class="tile-text">
                <span class="person-name"><bdi class="name">{name}</bdi> " " {maybe(mark)}</span>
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

fn menu(player: Player, run: Option<RunId>) -> AnyView {
    let company = Company::get();
    live(move || div("stacked", choices(company, &player, run)))
}

/// Does it, and says so.
pub fn treat(player: &Player, deed: Deed) {
    let player = player.clone();
    let name = player.name.clone();
    popup::close();
    popup::attempt(async move {
        api::treat(player, deed).await?;
        popup::say(match deed {
            Deed::Accept => t!("person.accepted", name = name),
            Deed::Part => t!("person.parted", name = name),
            Deed::Block => t!("person.blocked", name = name),
            Deed::Unblock => t!("person.unblocked", name = name),
            Deed::Report => t!("person.reported"),
        });
        Ok(())
    });
}

fn choices(company: Company, player: &Player, run: Option<RunId>) -> Vec<AnyView> {
    let (tie, id) = (company.tie(player.id), player.id);
    let at_once = |class, icon, label, deed| {
        let player = player.clone();
        face(class, icon, label).on_press(move || treat(&player, deed))
    };
    let after_asking = |icon, key: &'static str, deed| {
        let (player, text) = (player.clone(), move |part| t!(format!("person.{key}{part}")));
        face("", icon, text("")).on_press(move || {
            let question = t!(format!("person.{key}.question"), name = player.name);
            let player = player.clone();
            popup::confirm(
                question,
                text(".detail"),
                text(""),
                Arc::new(move || treat(&player, deed)),
            );
        })
    };
    let can_watch = company.friend(id).is_some_and(|friend| friend.can_watch);
    let mut choices = Vec::new();
    if can_watch {
        let watch = address::in_race(&address::watch_player(id));
        choices.push(face("primary", Icon::Eye, t!("watch")).leads_to(watch));
    }
    if let Some(run) = run.filter(|_| can_watch || tie == Tie::Own) {
        let replay = address::in_race(&address::replay(run));
        choices.push(face("", Icon::Play, t!("replay")).leads_to(replay));
    }
    if matches!(tie, Tie::Own | Tie::Friend) {
        choices.push(face("", Icon::Person, t!("profile")).leads_to(address::player(id)));
    }
    choices.extend(match tie {
        Tie::Own => return choices,
        Tie::Friend => Some(after_asking(Icon::Minus, "remove", Deed::Part)),
        Tie::Asking => Some(at_once("primary", Icon::Check, t!("friends.accept"), Deed::Accept)),
        Tie::Asked | Tie::Blocked | Tie::Stranger => None,
    });
    choices.push(match tie {
        Tie::Blocked => at_once("", Icon::Block, t!("person.unblock"), Deed::Unblock),
        _ => after_asking(Icon::Block, "block", Deed::Block),
    });
    choices.push(after_asking(Icon::Flag, "report", Deed::Report));
    choices
}

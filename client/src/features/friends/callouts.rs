//! Invitations and requests, wherever the player is. During play they shrink to a line of text.

use leptos::prelude::*;
use parlor_shared::protocol::{Invitation, Player};

use super::{
    api::{self, FriendAction},
    person,
    state::Friends,
};
use crate::{
    address, games,
    platform::navigation,
    text::t,
    ui::{self, Icon},
};

pub fn callouts() -> AnyView {
    let friends = Friends::get();
    // Requests that were put off. They still wait on the friends' screen.
    let postponed = RwSignal::new(Vec::new());
    let first = move || {
        let list = friends.known();
        let path = navigation::path();
        let is_elsewhere = |call: &&Invitation| {
            !address::race_code(&path).is_some_and(|code| address::is_same_code(code, &call.code))
        };
        if let Some(call) = list.invitations.iter().find(is_elsewhere) {
            return invitation(call);
        }
        let is_new = |player: &&Player| !postponed.read().contains(&player.id);
        let asking = list.asking.iter().find(is_new).filter(|_| !path.starts_with("/friend"));
        let Some(player) = asking.cloned() else { return ui::nothing() };
        let id = player.id;
        let accept = ui::button_look("primary", Icon::Check, t!("friends.accept"));
        let accept = person::action_button(accept, &player, FriendAction::Accept);
        let later = ui::button_look("round", Icon::Close, t!("callout.later"))
            .on_press(move || postponed.write().push(id));
        callout(&player, t!("callout.request", name = player.name), accept, later)
    };
    view! { <div class="callouts" role="status">{ui::live(first)}</div> }.into_any()
}

fn invitation(Invitation { code, game, from }: &Invitation) -> AnyView {
    let game = games::find(game).map(|game| game.text("title")).unwrap_or_default();
    let join =
        ui::button_look("accent", Icon::Race, t!("race.join")).leads_to(address::lobby(code));
    let code = code.clone();
    let decline = ui::button_look("round", Icon::Close, t!("friends.decline"));
    let decline =
        decline.calls("decline invitation", move || api::decline_invitation(code.clone()));
    callout(from, t!("callout.invitation", name = from.name, game = game), join, decline)
}

fn callout(from: &Player, line: String, yes: AnyView, no: AnyView) -> AnyView {
    ui::div("callout", vec![ui::avatar(from), ui::span("callout-text", line), yes, no])
}

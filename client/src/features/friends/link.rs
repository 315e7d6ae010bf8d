//! Where a friend's link leads: whose it is, and the button that asks them.

use leptos::prelude::*;
use parlor_shared::protocol::{ErrorCode, Player, api::Relationship};

use super::{
    api::{self, FriendAction},
    person,
    state::Friends,
};
use crate::{
    address,
    net::Remote,
    platform::navigation::parameter,
    text::t,
    ui::{self, Icon},
};

pub fn screen() -> AnyView {
    let friends = Friends::get();
    let code = parameter("code");
    let owner = Remote::new(move || api::owner_of(code.get()));
    let content = ui::live(move || match owner.reply() {
        None => ui::loading(),
        Some(Ok(known)) => {
            let is_live = matches!(*friends.list.read(), Some(Ok(_)));
            let relationship =
                if is_live { friends.relationship(known.player.id) } else { known.tie };
            card(known.player, relationship, code)
        }
        Some(Err(ErrorCode::NotFound | ErrorCode::Forbidden)) => {
            ui::notice(Icon::Alert, t!("offer.unknown"), t!("code.check"), to_friends(""))
        }
        Some(Err(code)) => ui::failure(code, Callback::new(move |()| owner.refetch())),
    });
    ui::page(t!("friends.add"), address::FRIENDS.into(), content)
}

fn card(player: Player, relationship: Relationship, code: Memo<String>) -> AnyView {
    let ask = |label| {
        ui::button_look("primary", Icon::Plus, label)
            .calls("befriend", move || api::befriend(code.get_untracked()))
    };
    let (line, action) = match relationship {
        Relationship::Stranger => (t!("offer.stranger"), ask(t!("offer.ask"))),
        Relationship::Asking => (t!("offer.asking"), ask(t!("friends.accept"))),
        Relationship::Asked => (t!("offer.asked"), to_friends("")),
        Relationship::Friend => (t!("offer.friend"), to_friends("primary")),
        Relationship::Own => (t!("offer.own"), to_friends("")),
        Relationship::Blocked => {
            let unblock = ui::button_look("", Icon::Block, t!("person.unblock"));
            (t!("offer.blocked"), person::action_button(unblock, &player, FriendAction::Unblock))
        }
    };
    view! {
        <div class="notice portrait">
            {ui::avatar(&player)}
            <h2><bdi>{player.name}</bdi></h2>
            <p aria-live="polite">{line}</p>
            {action}
        </div>
    }
    .into_any()
}

fn to_friends(class: &'static str) -> AnyView {
    ui::button_look(class, Icon::Friends, t!("offer.to_friends")).turns_to(address::FRIENDS.into())
}

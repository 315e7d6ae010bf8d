//! Friends and their requests, as rows of a list.

use leptos::prelude::*;
use parlor_shared::{
    game::dealt_mode,
    protocol::{Activity, Friend, Player, RunKind},
};

use super::{
    api::{self, FriendAction},
    person,
};
use crate::{
    address,
    games::{self, GAMES},
    platform::navigation,
    text::t,
    ui::{self, Icon},
};

/// What the friend is doing, with one tap to watch them or to call them to a race.
pub fn friend_row(friend: &Friend) -> AnyView {
    let Friend { player, is_online, playing, .. } = friend.clone();
    let status = match playing.as_ref().and_then(describe) {
        Some(activity) => ui::span("caption live", activity),
        None if is_online => ui::span("caption live", t!("friends.online")),
        None => ui::span("caption", t!("friends.offline")),
    };
    let watch = playing.is_some().then(|| {
        ui::button_look("primary round", Icon::Eye, t!("friends.watch", name = player.name))
            .leads_to(address::watch_player(player.id))
    });
    let game = playing.and_then(|playing| games::find(&playing.game)).unwrap_or(GAMES[0]);
    let class = if is_online { "accent round" } else { "round" };
    let invite = ui::button_look(class, Icon::Race, t!("friends.invite", name = player.name));
    let invite = invite.calls("create race", move || async move {
        let code = api::create_race(game.name(), false).await?.code;
        navigation::go(&address::lobby(&code));
        api::invite(&code, player.id).await
    });
    let person = person::person_button(&friend.player, Some(status), None);
    ui::div("row friend", vec![person, ui::maybe(watch), invite])
}

pub fn request_row(player: &Player) -> AnyView {
    let answer = |class, icon, label, action| {
        person::action_button(ui::button_look(class, icon, label), player, action)
    };
    let accept = answer("primary round", Icon::Check, t!("friends.accept"), FriendAction::Accept);
    let decline = answer("round", Icon::Close, t!("friends.decline"), FriendAction::Remove);
    ui::div("row friend", vec![person::person_button(player, None, None), accept, decline])
}

fn describe(Activity { game, mode, kind }: &Activity) -> Option<String> {
    let game = games::find(game)?;
    let mode = match kind {
        RunKind::Practice => t!("friends.practising"),
        _ if dealt_mode(mode).is_some() => t!("kind.race"),
        _ => game.mode_title(mode),
    };
    Some(t!("game_and_mode", game = game.text("title"), mode = mode))
}

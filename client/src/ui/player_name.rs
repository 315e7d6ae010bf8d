//! A player's name. Where two players on a screen share one, each has their number beside it.

use leptos::prelude::*;
use parlor_shared::protocol::{Player, PlayerId};

use super::parts::{live, maybe, span};
use crate::platform::signals::follow;

thread_local! {
    /// Each name that is on the page, as it looks, and whose it is.
    static ON_SHOW: ArcRwSignal<Vec<(String, PlayerId)>> = ArcRwSignal::default();
}

pub fn player_name(player: &Player) -> AnyView {
    let id = player.id;
    let look = player.name.replace(|c| matches!(c, '\u{200C}'..='\u{200F}' | '\u{61C}'), "");
    let entry = (look.clone(), id);
    ON_SHOW.with(|all| all.write().push(entry.clone()));
    on_cleanup(move || {
        ON_SHOW.with(|all| {
            let mut all = all.write();
            if let Some(place) = all.iter().position(|other| *other == entry) {
                all.swap_remove(place);
            }
        });
    });
    let number = live(move || {
        let is_shared = ON_SHOW.with(|all| {
            follow(all);
            all.read_untracked().iter().any(|other| other.1 != id && other.0 == look)
        });
        maybe(is_shared.then(|| span("player-number", format!("#{id}"))))
    });
    view! { <bdi class="name">{player.name.clone()}</bdi> {number} }.into_any()
}

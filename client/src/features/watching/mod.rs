//! Watching other players, move by move.

mod feed;
mod one;
mod tile;
mod wall;

use std::sync::Arc;

use leptos::prelude::*;
use parlor_shared::protocol::PlayerId;

pub use self::{
    feed::Feed,
    wall::{friends, heat, lobby},
};
use crate::{
    net::Subject,
    platform::navigation::parameter,
    text::t,
    ui::{self, Icon, not_found, popup},
};

pub fn by_code() -> AnyView {
    let code = parameter("code");
    ui::each(move || vec![code.get()], |code| one::screen(Subject::Code(code)))
}

pub fn by_player() -> AnyView {
    let player = parameter("player");
    let open = |id: String| {
        id.parse().map_or_else(|_| not_found(), |id| one::screen(Subject::Id(PlayerId(id))))
    };
    ui::each(move || vec![player.get()], open)
}

/// Warns, and then trades the watcher's rank on the first feed's daily for its boards.
fn give_up_button(feeds: impl Fn() -> Vec<Feed> + Send + Sync + 'static) -> AnyView {
    let feeds = Arc::new(move || untrack(&feeds));
    ui::button_look("", Icon::Eye, t!("watch.boards")).on_press(move || {
        let feeds = feeds.clone();
        let daily = |feed: &Feed| untrack(|| feed.daily());
        let Some(meant) = feeds().first().and_then(daily) else { return };
        // A player may go on to another daily while the question is open.
        let give_up = move || {
            let on_it = feeds().into_iter().filter(|feed| daily(feed) == Some(meant));
            on_it.for_each(|feed| feed.ask(true));
        };
        let question = t!("watch.give_up");
        let detail = t!("watch.give_up_detail");
        popup::confirm(question, detail, t!("watch.boards"), Arc::new(give_up));
    })
}

fn track(percent: u64) -> AnyView {
    view! { <span class="track"><i style:width=format!("{percent}%") /></span> }.into_any()
}

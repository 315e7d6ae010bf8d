//! Who watches the player, and their cheers.

use leptos::prelude::*;
use parlor_shared::protocol::{Cheer, Event, Player, ServerMessage};

use crate::{
    net::{Connection, SocketUpdate, Topic},
    platform::browser,
    text::t,
    ui::{self, Icon},
};

const CHEER_MS: u32 = 2_500;
const MOST_FLOATING: usize = 4;

#[derive(Clone, Copy)]
pub struct Audience {
    /// How many watch the player, and the first few of them.
    pub watchers: RwSignal<(u32, Vec<Player>)>,
    /// The latest cheer.
    cheered: RwSignal<Option<(Player, Cheer)>>,
}

impl Audience {
    pub fn provide(connection: Connection) {
        let audience = Self { watchers: RwSignal::default(), cheered: RwSignal::new(None) };
        connection.subscribe(Topic::Watchers, move |update| match update {
            SocketUpdate::Connected => audience.watchers.set((0, Vec::new())),
            SocketUpdate::Message(ServerMessage::Event(event)) => audience.handle_message(event),
            SocketUpdate::Message(_) => {}
        });
        provide_context(audience);
    }

    pub fn get() -> Self {
        expect_context()
    }

    fn handle_message(self, event: &Event) {
        match event {
            Event::Watchers { count, players } => self.watchers.set((*count, players.clone())),
            Event::Cheered { from, cheer } => self.cheered.set(Some((from.clone(), *cheer))),
            _ => {}
        }
    }
}

pub fn cheer_icon(cheer: Cheer) -> Icon {
    match cheer {
        Cheer::Clap => Icon::Clap,
        Cheer::Fire => Icon::Fire,
        Cheer::Heart => Icon::Heart,
        Cheer::Wow => Icon::Wow,
        Cheer::Star | Cheer::Other => Icon::Star,
    }
}

/// A line along the top of a run. It takes no touch, and keeps off the board.
pub fn strip() -> AnyView {
    let audience = Audience::get();
    // The number of each cheer that is on show. They all end with the last.
    let floating = RwSignal::new(0..0_usize);
    Effect::new(move || {
        if audience.cheered.read().is_some() {
            floating.update(|floating| floating.end += 1);
            browser::every(CHEER_MS, move || {
                floating.update(|floating| floating.start = floating.end);
                audience.cheered.set(None);
            });
        }
    });
    let line = move || {
        let (count, players) = audience.watchers.get();
        let (icon, line) = match (audience.cheered.get(), players.first()) {
            (Some((from, cheer)), _) => {
                (cheer_icon(cheer), t!("audience.cheers", name = from.name))
            }
            (None, Some(first)) if count == 1 => (Icon::Eye, t!("audience.one", name = first.name)),
            (None, Some(first)) => {
                (Icon::Eye, t!("audience.many", name = first.name, count = count.max(1) - 1))
            }
            (None, None) => return ui::nothing(),
        };
        ui::div("strip", vec![icon.view(), ui::span("name", line)])
    };
    let keys =
        move || floating.get().rev().take(MOST_FLOATING).rev().map(|n| n.to_string()).collect();
    let balloon = move |_| {
        let cheer = audience.cheered.get().map_or(Cheer::Other, |(_, cheer)| cheer);
        let name = <&str>::from(cheer);
        view! { <span data-cheer=name>{cheer_icon(cheer).view()}</span> }.into_any()
    };
    let balloons = ui::div("balloons", vec![ui::each(keys, balloon)]);
    view! { <div class="audience" role="status">{ui::live(line)} {balloons}</div> }.into_any()
}

//! The hand that points the way for a learner. The style sheet moves it, so the canvas can rest.

use leptos::{html, prelude::*};

use super::model::BoardModel;
use crate::platform::browser;

pub const HAND: &str = "<svg viewBox='0 0 48 56'><path d='M13 7a4.5 4.5 0 0 1 9 0v13q7-3 9 2 7-2 8 4 \
    7-1 7 7 0 12-6 20H19L3 32c-2-6 5-8 10 0zM22 20v8m9-6v7m8-3v5'/></svg>";

pub fn hand(model: BoardModel, is_live: Signal<bool>) -> AnyView {
    let hand = NodeRef::<html::Div>::new();
    Effect::new(move || {
        let Some(hand) = hand.get() else { return };
        let gesture = model.gesture().filter(|_| is_live.get());
        hand.set_hidden(gesture.is_none());
        if let Some(gesture) = gesture {
            let way = gesture.dragged_to.unwrap_or(gesture.at) - gesture.at;
            hand.set_class_name(if gesture.dragged_to.is_some() { "hand drags" } else { "hand" });
            for (name, length) in
                [("--x", gesture.at.x), ("--y", gesture.at.y), ("--dx", way.x), ("--dy", way.y)]
            {
                browser::set_style(&hand, name, length, "px");
            }
        }
    });
    view! { <div node_ref=hand aria-hidden="true" inner_html=HAND /> }.into_any()
}

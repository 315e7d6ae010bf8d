//! A player's face.

use leptos::prelude::*;
use parlor_shared::protocol::Player;

const COLOURS: i64 = 12;
const EXPRESSIONS: [&str; 5] = [
    "M8.5 9v2M15.5 9v2M8.5 15q3.5 3 7 0",
    "M7 10.5q1.5-2 3 0M14 10.5q1.5-2 3 0M9 14.5h6a3 3 0 0 1-6 0z",
    "M8.5 9v2M14 10.5h3M9 15.5q4 2 6.5-1",
    "M8.5 9v2M15.5 9v2M12 14.5a1.3 1.3 0 1 0 .01 0z",
    "M8.5 9.5v1.5M15.5 9.5v1.5M8 15q2 2 4 0 2 2 4 0",
];

/// A face that follows from the id, so that a new name does not make a stranger look like a friend.
pub fn avatar(player: &Player) -> AnyView {
    let colour = format!("var(--block-{})", player.id.0.rem_euclid(COLOURS));
    let expression = EXPRESSIONS[player.id.0.rem_euclid(EXPRESSIONS.len() as i64) as usize];
    view! {
        <svg class="avatar" viewBox="0 0 24 24" aria-hidden="true" style:background-color=colour>
            <path d=expression />
        </svg>
    }
    .into_any()
}

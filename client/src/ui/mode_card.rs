//! One way to play, on a game's front screen.

use leptos::prelude::*;
use parlor_shared::{game::Outcome, protocol::api::Record};

use super::icon::Icon;
use crate::{address, text::t};

#[component]
pub fn ModeCard(
    game: &'static str,
    #[prop(into)] mode: String,
    title: String,
    detail: String,
    record: Signal<Option<Record>>,
    /// Shows the player's best in this mode.
    best: fn(Option<Outcome>) -> AnyView,
) -> impl IntoView {
    let href = address::start(game, &mode);
    let open_mode = mode.clone();
    let best = move || {
        let record = record.get()?;
        Some(best(record.bests.iter().find(|best| best.mode == mode).map(|best| best.outcome)))
    };
    let is_open =
        move || record.get().is_some_and(|r| r.open.iter().any(|run| run.mode == open_mode));
    view! {
        <a class="button tile" href=href>
            <span class="tile-text">
                <strong>{title}</strong>
                <small>
                    {move || if is_open() { t!("mode.continue") } else { detail.clone() }}
                </small>
            </span>
            {best}
            <span class="tile-go">{Icon::Play.view()}</span>
        </a>
    }
    .into_any()
}

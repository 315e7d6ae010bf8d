//! Tells the player of moves that can no longer count, on any screen, until they have seen it.

use leptos::prelude::*;
use parlor_shared::protocol::Loss;

use super::outbox::{Lost, Outbox};
use crate::{
    games,
    settings::Language,
    text::t,
    ui::{self, Icon},
};

pub fn notice(outbox: Outbox, language: ReadSignal<Language>) -> AnyView {
    let first = move || {
        language.track();
        let lost = outbox.lost.read().first().cloned();
        ui::maybe(lost.map(|lost| card(outbox, lost)))
    };
    view! { <div class="lost-moves" aria-live="assertive">{ui::live(first)}</div> }.into_any()
}

fn card(outbox: Outbox, Lost { key, run, count, loss }: Lost) -> AnyView {
    let title = run.and_then(|run| Some(games::find(&run.game)?.full_title(&run)));
    let sentence = match loss {
        Loss::TimeUp => t!("unsaved.time_up", count = count),
        Loss::PlayedOn => t!("unsaved.played_on", count = count),
        Loss::Refused => t!("unsaved.refused", count = count),
    };
    let words = ui::captioned(title.unwrap_or_else(|| t!("unsaved.some_game")), sentence);
    let close =
        ui::button_look("round", Icon::Close, t!("close")).on_press(move || outbox.dismiss(&key));
    ui::div("card", vec![words, close])
}

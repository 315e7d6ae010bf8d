//! The last free play, which the home screen's big button starts.

use leptos::prelude::*;
use parlor_shared::{
    game::Ending,
    games::is_custom,
    protocol::{RunInfo, RunKind},
};

use crate::{
    board::BoardModel,
    games::{self, Game},
    platform::browser::StorageKey,
};

/// `<game>/<mode>` of what the big button starts.
const FAVOURITE: StorageKey = StorageKey::Local("parlor.favourite");

const HAS_PLAYED: StorageKey = StorageKey::Local("parlor.has_played");

pub fn has_played() -> bool {
    HAS_PLAYED.get().or_else(|| FAVOURITE.get()).is_some()
}

pub fn note_played() {
    HAS_PLAYED.set("yes");
}

/// A mode becomes the favourite by a move and not by a look, and a won level gives way to the next.
pub fn follow(game: Game, run: &RunInfo, model: BoardModel) {
    let is_free = matches!(run.kind, RunKind::Free | RunKind::Offline)
        && !is_custom(&run.mode)
        && run.day.is_none();
    let mode = run.mode.clone();
    let ending = Memo::new(move |_| {
        model.with_run(|run| (run.tally().moves > 0).then_some(run.tally().ending)).flatten()
    });
    Effect::new(move || {
        let Some(ending) = ending.get() else { return };
        let next = game.next_mode(&mode).filter(|_| ending == Some(Ending::Won));
        note_played();
        if is_free {
            FAVOURITE.set(&format!("{}/{}", game.name(), next.as_ref().unwrap_or(&mode)));
        }
    });
}

pub fn recall_favourite() -> Option<(Game, String)> {
    let stored = FAVOURITE.get()?;
    let (game, mode) = stored.split_once('/')?;
    Some((games::find(game)?, mode.to_owned()))
}

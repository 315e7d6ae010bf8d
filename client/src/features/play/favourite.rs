//! The last free play, which the home screen's big button starts.

use parlor_shared::{
    games::is_custom,
    protocol::{RunInfo, RunKind},
};

use crate::{
    games::{self, Game},
    platform::browser::StorageKey,
};

/// `<game>/<mode>` of the last free play, which the big button starts.
const FAVOURITE: StorageKey = StorageKey::Local("parlor.favourite");

pub fn remember_favourite(run: &RunInfo) {
    if run.kind == RunKind::Free && !is_custom(&run.mode) {
        FAVOURITE.set(&format!("{}/{}", run.game, run.mode));
    }
}

pub fn recall_favourite() -> Option<(Game, String)> {
    let stored = FAVOURITE.get()?;
    let (game, mode) = stored.split_once('/')?;
    Some((games::find(game)?, mode.to_owned()))
}
